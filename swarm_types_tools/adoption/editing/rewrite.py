"""One `def`, rewritten as a group method."""

import builtins
import re
from dataclasses import replace

import libcst as cst
import libcst.matchers as m

from ..findings import Move
from ..program import syntax

_KIND = m.Decorator(m.Name("staticmethod") | m.Name("classmethod") | m.Name("property"))
_OVERLOAD = m.Decorator(m.Name("overload") | m.Attribute(attr=m.Name("overload")))


def as_group_method(function: cst.FunctionDef, move: Move) -> cst.FunctionDef:
    function = _with_receiver(function, move) if move.target else function
    function = function if move.routine.running.is_class else _with_cls(function, move)
    others = [decorator for decorator in function.decorators if not m.matches(decorator, _KIND)]
    group = cst.Decorator(cst.parse_expression(move.decorator))
    old = next((decorator for decorator in function.decorators if decorator not in others), group)
    new = [group, old.with_changes(decorator=cst.Name("classmethod"), leading_lines=())]
    # Python drops the overloads, so the implementation's decorator is the one that counts.
    first, *rest = new[1:] if any(m.matches(other, _OVERLOAD) for other in others) else new
    decorators = [*others, first.with_changes(leading_lines=old.leading_lines), *rest]
    return function.with_changes(name=cst.Name(move.attribute), decorators=decorators)


def as_forwarder(
    parts: list[cst.FunctionDef], move: Move, alias: str, line: cst.SimpleStatementLine
) -> list[cst.FunctionDef]:
    """Return the group method that replaces `line`, which says `alias = method`."""
    given = move.routine.written.args
    arguments = [move.receiver, *(node.arg for node in syntax.positional(move.routine.written)[1:])]
    arguments += [f"*{given.vararg.arg}"] if given.vararg else []
    arguments += [f"{node.arg}={node.arg}" for node in given.kwonlyargs]
    arguments += [f"**{given.kwarg.arg}"] if given.kwarg else []
    call = cst.parse_statement(f"return {move.cls}.{move.attribute}({', '.join(arguments)})")
    body = cst.IndentedBlock([call.with_changes(trailing_whitespace=line.trailing_whitespace)])
    renamed = replace(move, name=alias, attribute=move.aliases[alias])
    copies = [as_group_method(part, renamed) for part in parts]
    copies[0] = copies[0].with_changes(leading_lines=line.leading_lines)
    return [*copies[:-1], copies[-1].with_changes(body=body)]


def with_newline(function: cst.FunctionDef, newline: str) -> cst.FunctionDef:
    """Return `function` with the line ends of another file, which libcst misses in a token."""

    def convert(node: cst.CSTNode, _: object) -> cst.CSTNode:
        return node.with_changes(value=re.sub(r"\r\n?|\n", newline, getattr(node, "value", "")))

    tokens = m.SimpleString() | m.FormattedStringText() | m.SimpleWhitespace()
    return cst.ensure_type(m.replace(function, tokens, convert), cst.FunctionDef)


def _with_cls(function: cst.FunctionDef, move: Move) -> cst.FunctionDef:
    only, others = list(function.params.posonly_params), list(function.params.params)
    (only or others).insert(0, cst.Param(cst.Name(move.cls)))
    if function.params.star_kwarg and not only:  # A keyword may be named like a new parameter.
        count = 2 if move.target else 1
        only, others = others[:count], others[count:]
    parameters = function.params.with_changes(posonly_params=only, params=others)
    return function.with_changes(params=parameters)


def _with_receiver(function: cst.FunctionDef, move: Move) -> cst.FunctionDef:
    """Rename and annotate `self`, and quote each annotation that names more than builtins."""
    own = [*function.params.posonly_params, *function.params.params][0]
    labels = m.findall(function, m.Attribute() | m.Arg())
    not_variables = {getattr(node, "attr", None) or getattr(node, "keyword", 0) for node in labels}
    annotations = {*m.findall(function.params, m.Annotation()), function.returns}
    is_evaluated = move.target and not move.target.source.postpones_annotations

    class Receiver(cst.CSTTransformer):
        def on_leave(self, old: cst.CSTNodeT, new: cst.CSTNodeT) -> cst.CSTNodeT:
            if m.matches(old, m.Name(own.name.value)) and old not in not_variables:
                return new.with_changes(value=move.receiver)
            if old is own and move.annotation:
                annotation = cst.Annotation(cst.parse_expression(move.annotation))
                return new.with_changes(annotation=annotation)
            if isinstance(old, cst.Annotation) and old in annotations and is_evaluated:
                text = cst.Module([]).code_for_node(old.annotation)
                if text[0] not in "'\"" and {*re.findall(r"\w+", text)} - {*dir(builtins)}:
                    literal = repr(text) if '"' in text or "\\" in text else f'"{text}"'
                    return new.with_changes(annotation=cst.SimpleString(literal))
            return new

    return cst.ensure_type(function.visit(Receiver()), cst.FunctionDef)
