"""The variables whose type a missing package might narrow, by an assignment or as a type guard."""

from collections.abc import Iterable, Iterator

from mypy import nodes, types

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model import syntax

Variable = tuple[nodes.SymbolNode | None, *tuple[str, ...]]
"""What a name stands for, and the attributes after it, as in `self.rows`."""
Narrowing = tuple[nodes.Expression, nodes.Expression]
"""An expression, and the value or the function that may narrow its type."""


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


def _narrowings(chk: Checker) -> Iterator[Narrowing]:
    statements = [statement for statement, _ in syntax.statements(chk.tree)]
    yield from _assignments(statements)
    for condition in _statement_conditions(statements):
        yield from _possible_guards(condition)
    for condition in _expression_conditions(chk.checked()):
        yield from _possible_guards(condition)


def _assignments(statements: list[nodes.Statement]) -> Iterator[Narrowing]:
    """Yield each target with its value, unless an annotation there gives the target its type."""
    for statement in statements:
        if isinstance(statement, nodes.AssignmentStmt) and not statement.unanalyzed_type:
            for target in statement.lvalues:
                yield target, statement.rvalue


def _statement_conditions(statements: list[nodes.Statement]) -> Iterator[nodes.Expression]:
    """Yield what each `if`, `while` and `assert` tests."""
    for statement in statements:
        if isinstance(statement, nodes.IfStmt):
            yield from statement.expr
        elif isinstance(statement, nodes.WhileStmt | nodes.AssertStmt):
            yield statement.expr


def _expression_conditions(expressions: Iterable[nodes.Expression]) -> Iterator[nodes.Expression]:
    """Yield the `test` of each `a if test else b`, `test and a` and `test or a`."""
    for expression in expressions:
        if isinstance(expression, nodes.ConditionalExpr):
            yield expression.cond
        elif isinstance(expression, nodes.OpExpr) and expression.op in ("and", "or"):
            yield expression.left


def _possible_guards(condition: nodes.Expression) -> Iterator[Narrowing]:
    """Yield the first argument and the callee of each call, as a type guard narrows only that."""
    for part in expressions_in(condition):
        if isinstance(part, nodes.CallExpr) and part.args:
            yield part.args[0], part.callee
