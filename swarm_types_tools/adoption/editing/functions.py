"""One `def`, rewritten as a group method."""

import ast
import re

import libcst as cst
import libcst.matchers as m

from ..plan import Heading, Move
from ..program import syntax
from .expressions import in_place_of, replaced
from .layout import IMPORT, statements, without

_KIND = m.Decorator(m.Name("staticmethod") | m.Name("classmethod") | m.Name("property"))
_OVERLOAD = m.Decorator(m.Name("overload") | m.Attribute(attr=m.Name("overload")))
_OUTER = _OVERLOAD | m.Decorator(m.Name("final") | m.Attribute(attr=m.Name("final")))
"""These stay above the mark of a group method. Any other decorator wraps the bare function."""


def as_extension(function: cst.FunctionDef, move: Move) -> cst.FunctionDef:
    new = [cst.Decorator(cst.parse_expression(text)) for text in move.heading.decorators]
    return function.with_changes(decorators=[*new, *function.decorators])


def as_group_method(parts: list[cst.FunctionDef], move: Move) -> list[cst.FunctionDef]:
    """Return the defs of a method, which are several if it has overloads."""
    return [_marked(part, move.heading) for part in _with_new_parameters(parts, move)]


def as_forwarder(
    parts: list[cst.FunctionDef], move: Move, alias: Heading, line: cst.SimpleStatementLine
) -> list[cst.FunctionDef]:
    """Return the group method that replaces `line`, which says `alias = method`."""
    call = cst.parse_statement(f"return {move.cls}.{move.heading.attribute}({_arguments(move)})")
    body = cst.IndentedBlock([call.with_changes(trailing_whitespace=line.trailing_whitespace)])
    copies = [_marked(part, alias) for part in _with_new_parameters(parts, move)]
    copies[0] = copies[0].with_changes(leading_lines=line.leading_lines)
    copies[-1] = copies[-1].with_changes(body=body)
    return copies


def with_newline(function: cst.FunctionDef, newline: str) -> cst.FunctionDef:
    """Return `function` with the line ends of another file, which libcst misses in a token."""

    def convert(node: cst.CSTNode, _: object) -> cst.CSTNode:
        return node.with_changes(value=re.sub(r"\r\n?|\n", newline, getattr(node, "value", "")))

    tokens = m.SimpleString() | m.FormattedStringText() | m.SimpleWhitespace()
    return cst.ensure_type(m.replace(function, tokens, convert), cst.FunctionDef)


def _arguments(move: Move) -> str:
    written = move.routine.written
    keywords = {parameter.arg for parameter in written.args.kwonlyargs}
    others = syntax.starred_names(written)[1:]
    return ", ".join(
        [move.receiver, *(f"{one}={one}" if one in keywords else one for one in others)]
    )


def _marked(function: cst.FunctionDef, heading: Heading) -> cst.FunctionDef:
    outer = [one for one in function.decorators if m.matches(one, _OUTER)]
    inner = [one for one in function.decorators if not m.matches(one, _OUTER | _KIND)]
    # Python drops the overloads, so the implementation's options are the ones that count.
    is_overload = any(m.matches(one, _OVERLOAD) for one in outer)
    texts = heading.decorators[-1:] if is_overload else heading.decorators
    marks = [cst.Decorator(cst.parse_expression(text)) for text in texts]
    for old in function.decorators:
        if m.matches(old, _KIND):  # The marks take over its comments.
            marks[0] = marks[0].with_changes(leading_lines=old.leading_lines)
            marks[-1] = marks[-1].with_changes(trailing_whitespace=old.trailing_whitespace)
    name = cst.Name(heading.attribute)
    return function.with_changes(name=name, decorators=[*outer, *marks, *inner])


def _with_new_parameters(parts: list[cst.FunctionDef], move: Move) -> list[cst.FunctionDef]:
    if move.target:
        pairs = zip(parts, move.routine.parts, strict=True)
        parts = [_with_receiver(part, written, move) for part, written in pairs]
    if move.routine.running.is_class:
        return parts
    return [_with_cls(part, move) for part in parts]


def _with_receiver(function: cst.FunctionDef, written: syntax.Def, move: Move) -> cst.FunctionDef:
    """Put the receiver in the place of `self`, and change the annotations that need it."""
    own = syntax.positional(written)[0].arg
    annotations = move.annotations[written].copy()
    if move.receiver_annotation:
        annotations[own] = move.receiver_annotation

    def annotate(node: cst.CSTNode, _: object) -> cst.CSTNode:
        parameter = cst.ensure_type(node, cst.Param)
        text = annotations.get(parameter.name.value)
        if text is None:
            return parameter
        return parameter.with_changes(annotation=_annotation(parameter.annotation, text))

    function = function.with_changes(params=m.replace(function.params, m.Param(), annotate))
    if "return" in annotations:
        function = function.with_changes(
            returns=_annotation(function.returns, annotations["return"])
        )
    function = _without_imports(function, move.needless_imports)
    return replaced(function, dict.fromkeys([ast.Name(own), *move.stand_ins], move.receiver))


def _without_imports(function: cst.FunctionDef, needless: list[ast.ImportFrom]) -> cst.FunctionDef:
    texts = {ast.unparse(line) for line in needless}
    body = statements(function.body)
    imports = [line for line in body if m.matches(line, IMPORT)]
    gone = [line for line in imports if ast.unparse(ast.parse(cst.Module([line]).code)) in texts]
    if not gone:
        return function
    return function.with_changes(body=function.body.with_changes(body=without(body, gone)))


def _annotation(old: cst.Annotation | None, text: str) -> cst.Annotation:
    if old is None:
        return cst.Annotation(cst.parse_expression(text))
    return old.with_changes(annotation=in_place_of(old.annotation, text))


def _with_cls(function: cst.FunctionDef, move: Move) -> cst.FunctionDef:
    only, others = list(function.params.posonly_params), list(function.params.params)
    first = only or others
    separator = _separator(function, first[0])
    first.insert(0, cst.Param(cst.Name(move.cls), comma=separator))
    parameters = function.params.with_changes(posonly_params=only, params=others)
    if function.params.star_kwarg and not only:  # A keyword may be named like a new parameter.
        count = 2 if move.target else 1
        parameters = parameters.with_changes(
            posonly_params=others[:count],
            posonly_ind=cst.ParamSlash(comma=separator),
            params=others[count:],
        )
    return function.with_changes(params=parameters)


def _separator(function: cst.FunctionDef, first: cst.Param) -> cst.Comma:
    """Return the comma for a new parameter. It ends the line, if the first has one to itself."""
    before = function.whitespace_before_params
    ends_its_line = m.matches(first.comma, m.Comma(whitespace_after=m.ParenthesizedWhitespace()))
    if isinstance(before, cst.ParenthesizedWhitespace) and ends_its_line:
        line_break = cst.ParenthesizedWhitespace(indent=before.indent, last_line=before.last_line)
        return cst.Comma(whitespace_after=line_break)
    return cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))
