"""One class as the plan leaves it: with its new base, and less or plus the moved methods."""

from collections.abc import Iterator

import libcst as cst
import libcst.matchers as m

from ..plan import Move, NewBase, Plan
from ..program import Class
from . import functions, parsing
from .expressions import replaced
from .layout import Statement, spaced, statements, without

_PLACEHOLDER = m.SimpleStatementLine(
    [m.Pass() | m.Expr(m.Ellipsis())], trailing_whitespace=m.TrailingWhitespace(comment=None)
)


def edited(cls: Class, plan: Plan) -> cst.ClassDef:
    node = parsing.class_statement(cls)
    block = _indented(node.body)
    changed = _changed_in_place(cls, plan)
    body = [changed.get(statement, statement) for statement in statements(block)]
    body = without(body, _leaving(cls, plan))
    node = node.with_changes(body=block.with_changes(body=body))
    everywhere = [one for one in plan.replacements if one.cls is cls and not one.method]
    node = replaced(node, {one.old: one.new for one in everywhere})
    if base := plan.bases.get(cls):
        node = _with_base(node, base)
    return _with_statements(node, list(_arriving(cls, plan)))


def _indented(block: cst.BaseSuite) -> cst.IndentedBlock:
    """Return the body of `class Fish: ...` on a line of its own."""
    if isinstance(block, cst.SimpleStatementSuite):
        return cst.IndentedBlock([cst.SimpleStatementLine(block.body)], block.trailing_whitespace)
    return cst.ensure_type(block, cst.IndentedBlock)


def _changed_in_place(cls: Class, plan: Plan) -> dict[cst.CSTNode, Statement]:
    found: dict[cst.CSTNode, Statement] = {}
    for routine, move in plan.moves.items():
        if routine.owner is cls and not move.target:
            parts = parsing.defs(routine)
            found.update(zip(parts, functions.as_group_method(parts, move), strict=True))
    for owner, old, new, method in plan.replacements:
        if owner is cls and method:
            found |= {part: replaced(part, {old: new}) for part in parsing.defs(method)}
    return found


def _leaving(cls: Class, plan: Plan) -> list[Statement]:
    found: list[Statement] = []
    for method in cls.methods.values():
        move = plan.moves.get(method)
        if move and move.target:
            found += parsing.defs(method)
            found += [parsing.alias_line(cls, alias.name) for alias in move.aliases]
        elif method in plan.removed:
            found += parsing.defs(method)
    return found


def _arriving(cls: Class, plan: Plan) -> Iterator[Statement]:
    if (base := plan.bases.get(cls)) and base.late_lookup:
        yield spaced(cst.parse_statement(base.late_lookup), 1)
    moves = [move for move in plan.moves.values() if move.target is cls]
    for move in sorted(moves, key=lambda move: (move.routine.source.path, move.routine.line)):
        for first, *overloads in _methods_of(move, cls):
            yield spaced(first, 1)
            yield from overloads


def _methods_of(move: Move, target: Class) -> Iterator[list[cst.FunctionDef]]:
    """Yield the defs of the moved method, and then those of each alias."""
    owner, parts = move.routine.owner, parsing.defs(move.routine)
    assert owner
    if owner.source is not target.source:
        newline = parsing.parsed(target.source).default_newline
        parts = [functions.with_newline(part, newline) for part in parts]
    yield functions.as_group_method(parts, move)
    for alias in move.aliases:
        yield functions.as_forwarder(parts, move, alias, parsing.alias_line(owner, alias.name))


def _with_statements(node: cst.ClassDef, added: list[Statement]) -> cst.ClassDef:
    if not added:
        return node
    old = statements(node.body)
    fillers = [line for line in old if m.matches(line, _PLACEHOLDER) and not line.leading_lines]
    body = without([*old, *added], fillers)
    if not old:
        body[0] = spaced(body[0], 0)
    return node.with_changes(body=node.body.with_changes(body=body))


def _with_base(node: cst.ClassDef, new: NewBase) -> cst.ClassDef:
    bases = list(node.bases)
    if new.replaces:
        return node.with_changes(bases=[replaced(base, {new.replaces: new.text}) for base in bases])
    swarm, index = cst.Arg(cst.parse_expression(new.text)), new.position
    if index:  # The new base takes over what follows the last, such as a comment.
        last = bases[index - 1]
        bases[index - 1 : index] = cst.Arg(last.value), last.with_changes(value=swarm.value)
    else:
        bases.insert(0, swarm)
    return node.with_changes(bases=bases)
