"""Carry out moves on a module's concrete syntax tree, which keeps comments and layout."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import libcst as cst
import libcst.matchers as m

from . import rewrite
from .imports import with_imports
from .moves import Import, ListMove, Move, Rebase, Unsafe
from .program import Class, Module
from .spacing import blank_lines, spaced


def edited(moves: Sequence[Move]) -> dict[Module, bytes]:
    """Return the new content of each module that `moves` touch, the elements' modules first."""
    touching: dict[Module, list[Move]] = {move.element.module: [] for move in moves}
    for move in moves:
        for module in set(move.modules):
            touching.setdefault(module, []).append(move)
    return {module: _module(module, own) for module, own in touching.items()}


@cache
def _parsed(module: Module) -> cst.Module:
    try:
        tree = cst.parse_module(module.data)
    except cst.ParserSyntaxError as error:
        raise Unsafe(f"libcst cannot parse {module.path}:{error.editor_line}") from None
    if module.data.endswith(b"\r"):  # libcst does not take it for a last line end.
        tree = tree.with_changes(has_trailing_newline=True)
    if tree.bytes != module.data:
        raise Unsafe(f"libcst would change other bytes of {module.path}")
    return tree


def _definition(cls: Class) -> cst.ClassDef:
    classes = (each for each in _parsed(cls.module).body if isinstance(each, cst.ClassDef))
    return next(each for each in classes if each.name.value == cls.name)


def _module(module: Module, moves: list[Move]) -> bytes:
    imports: set[Import] = set()
    by_class: dict[Class, list[Move]] = defaultdict(list)
    for move in moves:
        for cls in {move.owner, move.element}:
            by_class[cls].append(move)
        if move.element.module is module:
            imports |= move.imports
        if isinstance(move, ListMove) and move.owner.module is module:
            imports |= move.rebase.imports
    new: dict[cst.CSTNode, cst.ClassDef] = {
        _definition(cls): _class(cls, own) for cls, own in by_class.items() if cls.module is module
    }
    tree = _parsed(module)
    tree = tree.with_changes(body=[new.get(each, each) for each in tree.body])
    try:
        return with_imports(tree, module, imports).bytes
    except UnicodeEncodeError:
        raise Unsafe(f"the encoding of {module.path} lacks one of the characters to move") from None


def _class(cls: Class, moves: list[Move]) -> cst.ClassDef:
    node = _definition(cls)
    block = node.body
    if isinstance(block, cst.SimpleStatementSuite):
        block = cst.IndentedBlock([cst.SimpleStatementLine(block.body)], block.trailing_whitespace)
    body: list[cst.CSTNode] = list(block.body)
    arriving = [move for move in moves if isinstance(move, ListMove) and move.element is cls]
    leaving = [move for move in moves if isinstance(move, ListMove) and move.owner is cls]
    in_place = {move.name: move for move in moves if not isinstance(move, ListMove)}
    for index, each in enumerate(body):
        if isinstance(each, cst.FunctionDef) and each.name.value in in_place:
            body[index] = rewrite.as_group_method(each, in_place[each.name.value])
    if leaving:
        gone = {name for move in leaving for name in (move.name, *move.aliases)}
        body = [each for each in body if _defined_name(each) not in gone]
        body += (spaced(cst.parse_statement(text), 1) for text in leaving[0].rebase.additions)
        body[:1] = [spaced(each, blank_lines(block.body[0])) for each in body[:1]]
        node = _rebased(node, leaving[0].rebase)
    for move in sorted(arriving, key=lambda move: (move.owner.module.path, move.line)):
        body += _arrivals(move)
    return node.with_changes(body=block.with_changes(body=body))


def _arrivals(move: ListMove) -> Iterator[cst.CSTNode]:
    """Yield the defs that `move` adds to the element's class."""
    statements = _definition(move.owner).body.body
    newline = _parsed(move.element.module).default_newline
    parts = [
        rewrite.with_newline(each, newline) if len(set(move.modules)) > 1 else each
        for each in statements
        if isinstance(each, cst.FunctionDef) and each.name.value == move.name
    ]
    methods = [[rewrite.as_group_method(part, move) for part in parts]]
    methods += (
        rewrite.as_forwarder(parts, move, _defined_name(line), line)
        for line in statements
        if isinstance(line, cst.SimpleStatementLine) and _defined_name(line) in move.aliases
    )
    for first, *overloads in methods:
        yield spaced(first, 1)
        yield from overloads


def _defined_name(statement: cst.CSTNode) -> str:
    """Return the name of a def, or what a line such as `name = other` binds."""
    name = m.SaveMatchedNode(m.Name(), "name")
    alias = m.SimpleStatementLine([m.Assign([m.AssignTarget(name)], m.Name())])
    found = m.extract(statement, m.FunctionDef(name) | alias)
    return cst.ensure_type(found["name"], cst.Name).value if found else ""


def _rebased(node: cst.ClassDef, rebase: Rebase) -> cst.ClassDef:
    if rebase.base is None:
        return node
    old, *others = node.bases
    swarm = old.value.with_changes(value=cst.parse_expression(rebase.base))
    kept = [old.with_changes(comma=cst.MaybeSentinel.DEFAULT)] if rebase.keeps_list else []
    return node.with_changes(bases=[*kept, old.with_changes(value=swarm), *others])
