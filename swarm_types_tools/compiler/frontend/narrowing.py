"""The variables whose type a missing package might narrow, by an assignment or as a type guard."""

from collections.abc import Iterator

from mypy import nodes, types

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model import syntax

Variable = tuple[nodes.SymbolNode | None, *tuple[str, ...]]
"""What a name stands for, and the attributes after it, as in `self.rows`."""


def variable_of(expression: nodes.Expression) -> Variable | None:
    if isinstance(expression, nodes.NameExpr):
        return (expression.node,)
    if isinstance(expression, nodes.MemberExpr) and (owner := variable_of(expression.expr)):
        return *owner, expression.name
    return None


def narrowed_by_any(chk: Checker) -> dict[Variable, types.AnyType]:
    """Return each variable that is assigned an `Any`, or that a function of that type tests."""
    found = {}
    for target, narrower in _narrowings(chk):
        unknown = types.get_proper_type(chk.checked().get(narrower))
        if isinstance(unknown, types.AnyType) and (variable := variable_of(target)):
            found[variable] = unknown
    return found


def _narrowings(chk: Checker) -> Iterator[tuple[nodes.Expression, nodes.Expression]]:
    conditions: list[nodes.Expression] = []
    for statement, _ in syntax.statements(chk.tree):
        if isinstance(statement, nodes.AssignmentStmt) and not statement.unanalyzed_type:
            yield from ((target, statement.rvalue) for target in statement.lvalues)
        elif isinstance(statement, nodes.IfStmt):
            conditions += statement.expr
        elif isinstance(statement, nodes.WhileStmt | nodes.AssertStmt):
            conditions.append(statement.expr)
    for expression in chk.checked():
        if isinstance(expression, nodes.ConditionalExpr):
            conditions.append(expression.cond)
        elif isinstance(expression, nodes.OpExpr) and expression.op in ("and", "or"):
            conditions.append(expression.left)
    for part in (part for condition in conditions for part in expressions_in(condition)):
        if isinstance(part, nodes.CallExpr) and part.args:
            yield part.args[0], part.callee
