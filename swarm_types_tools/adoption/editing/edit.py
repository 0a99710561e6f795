"""Carry out moves on a module's concrete syntax tree, which keeps comments and layout."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import libcst as cst
import libcst.matchers as m

from ..findings import Move, Unsafe
from ..program import Class, Routine, Source, syntax
from . import rewrite
from .layout import blank_lines, spaced, with_imports


def edited(moves: Sequence[Move]) -> dict[Source, bytes]:
    """Return the new content of each file that `moves` touch, the elements' files first."""
    sources = dict.fromkeys(move.sources[side] for side in (0, 1) for move in moves)
    return {file: _module(file, [one for one in moves if file in one.sources]) for file in sources}


@cache
def _parsed(source: Source) -> cst.Module:
    try:
        tree = cst.parse_module(source.data)
    except cst.ParserSyntaxError as error:
        raise Unsafe(f"libcst cannot parse {source.path}:{error.editor_line}") from None
    if source.data.endswith(b"\r"):  # libcst does not take it for a last line end.
        tree = tree.with_changes(has_trailing_newline=True)
    if tree.bytes != source.data:
        raise Unsafe(f"libcst would change other bytes of {source.path}")
    return tree


def _definition(place: Class | Routine) -> Any:
    kinds = m.ClassDef(m.Name(place.name)) | m.FunctionDef(m.Name(place.name))
    return [line for line in _parsed(place.source).body if m.matches(line, kinds)][-1]


def _module(source: Source, moves: list[Move]) -> bytes:
    classes = {cls for move in moves for cls in (move.routine.owner, move.target) if cls}
    new = {_definition(cls): _class(cls, moves) for cls in classes if cls.source is source}
    for move in (move for move in moves if move.extended):
        old, decorator = _definition(move.routine), cst.parse_expression(move.decorator)
        new[old] = old.with_changes(decorators=[cst.Decorator(decorator), *old.decorators])
    tree = _parsed(source)
    tree = tree.with_changes(body=[new.get(statement, statement) for statement in tree.body])
    imports = {found for move in moves for found in move.imports if found.source is source}
    try:
        return with_imports(tree, imports).bytes
    except UnicodeEncodeError:
        raise Unsafe(f"the encoding of {source.path} lacks one of the characters to move") from None


def _class(cls: Class, moves: list[Move]) -> cst.ClassDef:
    node: cst.ClassDef = _definition(cls)
    block = node.body
    if isinstance(block, cst.SimpleStatementSuite):
        block = cst.IndentedBlock([cst.SimpleStatementLine(block.body)], block.trailing_whitespace)
    body: list[cst.CSTNode] = list(block.body)
    own = [move for move in moves if move.routine.owner is cls]
    in_place = {move.routine.name: move for move in own if not move.target}
    for index, statement in enumerate(body):
        if isinstance(statement, cst.FunctionDef) and statement.name.value in in_place:
            body[index] = rewrite.as_group_method(statement, in_place[statement.name.value])
    if leaving := [move for move in own if move.target]:
        gone = {name for move in leaving for name in (move.name, *move.aliases)}
        body = [statement for statement in body if _defined_name(statement) not in gone]
        if leaving[0].late_lookup:
            body.append(spaced(cst.parse_statement(leaving[0].late_lookup), 1))
        body[:1] = [spaced(statement, blank_lines(block.body[0])) for statement in body[:1]]
        if leaving[0].base:
            # `Generic` and `object` must stay behind the bases that inherit them.
            index = sum(syntax.last_name(b) not in ("Generic", "object") for b in cls.written.bases)
            *before, last = node.bases[:index]
            swarm = last.with_changes(value=cst.parse_expression(leaving[0].base))
            bases = [*before, cst.Arg(last.value), swarm, *node.bases[index:]]
            node = node.with_changes(bases=bases)
    for move in sorted(moves, key=lambda move: (move.routine.source.path, move.routine.line)):
        body += _arrivals(move, cls) if move.target is cls else ()
    return node.with_changes(body=block.with_changes(body=body))


def _arrivals(move: Move, target: Class) -> Iterator[cst.CSTNode]:
    """Yield the defs that `move` adds to the element's class."""
    statements = _definition(move.routine.owner or target).body.body
    parts = [part for part in statements if m.matches(part, m.FunctionDef(m.Name(move.name)))]
    if move.routine.source is not target.source:
        parts = [rewrite.with_newline(p, _parsed(target.source).default_newline) for p in parts]
    methods = [[rewrite.as_group_method(part, move) for part in parts]]
    for line in statements:
        if (alias := _defined_name(line)) in move.aliases:
            methods.append(rewrite.as_forwarder(parts, move, alias, line))
    for first, *overloads in methods:
        yield from (spaced(first, 1), *overloads)


def _defined_name(statement: cst.CSTNode) -> str:
    """Return the name of a def, or what a line such as `name = other` binds."""
    name = m.SaveMatchedNode(m.Name(), "name")
    alias = m.SimpleStatementLine([m.Assign([m.AssignTarget(name)], m.Name())])
    found = m.extract(statement, m.FunctionDef(name) | alias)
    return cst.ensure_type(found["name"], cst.Name).value if found else ""
