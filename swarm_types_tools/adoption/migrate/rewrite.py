"""One `def`, rewritten as a group method."""

import ast
import re
from dataclasses import replace

import libcst as cst
import libcst.matchers as m
from libcst.helpers import get_full_name_for_node

from . import syntax
from .moves import ListMove, Move


def as_group_method(function: cst.FunctionDef, move: Move) -> cst.FunctionDef:
    if isinstance(move, ListMove):
        function = _with_receiver(function, move)
    if move.cls:
        function = _with_cls(function, move.cls, isinstance(move, ListMove))
    return function.with_changes(
        name=cst.Name(move.attribute), decorators=_decorators(function, move)
    )


def as_forwarder(
    parts: list[cst.FunctionDef], move: ListMove, alias: str, line: cst.SimpleStatementLine
) -> list[cst.FunctionDef]:
    """Return the group method that replaces `line`, which says `alias = method`."""
    function = move.owner.methods[move.name][-1]
    given = function.args
    arguments = [move.receiver, *(each.arg for each in syntax.positional(function)[1:])]
    arguments += [f"*{given.vararg.arg}"] if given.vararg else []
    arguments += [f"{each.arg}={each.arg}" for each in given.kwonlyargs]
    arguments += [f"**{given.kwarg.arg}"] if given.kwarg else []
    call = cst.parse_statement(f"return {move.cls}.{move.attribute}({', '.join(arguments)})")
    body = cst.IndentedBlock([call.with_changes(trailing_whitespace=line.trailing_whitespace)])
    renamed = replace(move, name=alias, attribute=move.aliases[alias])
    copies = [as_group_method(part, renamed) for part in parts]
    copies[0] = copies[0].with_changes(leading_lines=line.leading_lines)
    copies[-1] = copies[-1].with_changes(body=body)
    return copies


def with_newline(function: cst.FunctionDef, newline: str) -> cst.FunctionDef:
    """Return `function` with the line ends of another file, which libcst misses in a token."""

    def convert(node: cst.CSTNode, _: object) -> cst.CSTNode:
        return node.with_changes(value=re.sub(r"\r\n?|\n", newline, getattr(node, "value", "")))

    tokens = m.SimpleString() | m.FormattedStringText() | m.SimpleWhitespace()
    return cst.ensure_type(m.replace(function, tokens, convert), cst.FunctionDef)


def _decorators(function: cst.FunctionDef, move: Move) -> list[cst.Decorator]:
    def name(decorator: cst.Decorator) -> str:
        return (get_full_name_for_node(decorator.decorator) or "").rpartition(".")[2]

    names = list(map(name, function.decorators))
    options = [f'name="{move.name}"'] if move.name != move.attribute else []
    options += ["property=True"] if "property" in names else []
    group = cst.parse_expression(f"{move.group}({', '.join(options)})" if options else move.group)
    decorators = list(function.decorators)
    kinds = [each for each in names if each in ("staticmethod", "classmethod", "property")]
    index = names.index(kinds[0]) if kinds else len(names)
    old = decorators[index] if kinds else cst.Decorator(group)
    new = [old.with_changes(decorator=cst.Name("classmethod"), leading_lines=())]
    # Python drops the overloads, so the implementation's decorator is the one that counts.
    if "overload" not in names:
        new.insert(0, cst.Decorator(group))
    new[0] = new[0].with_changes(leading_lines=old.leading_lines)
    decorators[index : index + 1] = new
    return decorators


def _with_cls(function: cst.FunctionDef, name: str, has_receiver: bool) -> cst.FunctionDef:
    parameters = function.params
    only, others = list(parameters.posonly_params), list(parameters.params)
    # Where each parameter has a line of its own, so has the new one.
    space = function.whitespace_before_params
    is_tall = isinstance(space, cst.ParenthesizedWhitespace) and m.matches(
        (only or others)[0], m.Param(comma=m.Comma(whitespace_after=m.ParenthesizedWhitespace()))
    )
    comma = cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))
    if is_tall:
        line = space.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=())
        comma = cst.Comma(whitespace_after=line)
    cls = cst.Param(cst.Name(name), comma=comma)
    if only:
        parameters = parameters.with_changes(posonly_params=[cls, *only])
    elif parameters.star_kwarg:  # A caller may pass a keyword that is named like a new parameter.
        slash = cst.ParamSlash(comma=comma)
        only = [cls]
        if has_receiver:
            slash = cst.ParamSlash(comma=others[0].comma)
            only.append(others.pop(0).with_changes(comma=comma))
        parameters = parameters.with_changes(posonly_params=only, posonly_ind=slash, params=others)
    else:
        parameters = parameters.with_changes(params=[cls, *others])
    return function.with_changes(params=parameters)


def _with_receiver(function: cst.FunctionDef, move: ListMove) -> cst.FunctionDef:
    own = [*function.params.posonly_params, *function.params.params][0]
    return cst.ensure_type(function.visit(_Receiver(function, own, move)), cst.FunctionDef)


class _Receiver(cst.CSTTransformer):
    """Renames and annotates `self`, and quotes the annotations that need it."""

    def __init__(self, function: cst.FunctionDef, own: cst.Param, move: ListMove) -> None:
        self._own = own
        self._move = move
        self._not_variables: set[cst.CSTNode | None] = set()
        parameters = [cst.ensure_type(p, cst.Param) for p in m.findall(function.params, m.Param())]
        annotations = {each.name.value: each.annotation for each in parameters}
        annotations["return"] = function.returns
        self._quoted = {annotations.get(name) for name in move.quoted}

    def visit_Attribute(self, node: cst.Attribute) -> None:
        self._not_variables.add(node.attr)

    def visit_Arg(self, node: cst.Arg) -> None:
        self._not_variables.add(node.keyword)

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.Name:
        if original_node.value != self._own.name.value or original_node in self._not_variables:
            return updated_node
        return updated_node.with_changes(value=self._move.receiver)

    def leave_Param(self, original_node: cst.Param, updated_node: cst.Param) -> cst.Param:
        if original_node is not self._own or not self._move.annotation:
            return updated_node
        annotation = cst.Annotation(cst.parse_expression(self._move.annotation))
        return updated_node.with_changes(annotation=annotation)

    def leave_Annotation(
        self, original_node: cst.Annotation, updated_node: cst.Annotation
    ) -> cst.Annotation:
        if original_node not in self._quoted:
            return updated_node
        text = ast.unparse(ast.parse(cst.Module([]).code_for_node(updated_node.annotation)).body[0])
        if m.matches(updated_node.annotation, m.SimpleString() | m.Name("None")):
            return updated_node
        literal = repr(text) if '"' in text or "\\" in text else f'"{text}"'
        return updated_node.with_changes(annotation=cst.SimpleString(literal))
