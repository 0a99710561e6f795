"""Reading a module's definitions and decorators, once mypy has resolved their names."""

from collections.abc import Iterator
from typing import NamedTuple

from mypy import nodes, types

from ..internals.aliases import as_written

Function = nodes.Decorator | nodes.OverloadedFuncDef
Scope = nodes.MypyFile | nodes.ClassDef | nodes.FuncDef


class Placed(NamedTuple):
    statement: nodes.Statement
    scope: Scope


def statements(scope: Scope) -> Iterator[Placed]:
    """Yield every reachable statement in `scope`, however deep, with the scope that holds it."""
    if isinstance(scope, nodes.MypyFile):
        pending = scope.defs[::-1]
    else:
        pending = [scope.defs if isinstance(scope, nodes.ClassDef) else scope.body]
    while pending:
        statement = pending.pop()
        if isinstance(statement, nodes.Block):
            pending += () if statement.is_unreachable else statement.body[::-1]
            continue
        yield Placed(statement, scope)
        if type(statement) in _COMPOUND:
            pending += _blocks(statement)[::-1]
        for inner in _scopes(statement):
            yield from statements(inner)


_COMPOUND = {
    nodes.ForStmt,
    nodes.IfStmt,
    nodes.MatchStmt,
    nodes.TryStmt,
    nodes.WhileStmt,
    nodes.WithStmt,
}


def _blocks(statement: nodes.Statement) -> list[nodes.Statement]:
    found: list[nodes.Statement] = []
    for part in ("body", "bodies", "handlers", "else_body", "finally_body"):
        blocks = getattr(statement, part, None) or []
        found += blocks if isinstance(blocks, list) else [blocks]
    return found


def _scopes(statement: nodes.Statement | None) -> list[Scope]:
    if isinstance(statement, nodes.ClassDef | nodes.FuncDef):
        return [statement]
    if isinstance(statement, nodes.Decorator):
        return [statement.func]
    return _scopes(statement.impl) if isinstance(statement, nodes.OverloadedFuncDef) else []


def parts(function: Function) -> list[nodes.Decorator]:
    """Return the decorated `def`s of `function`: its overloads, then its implementation."""
    if isinstance(function, nodes.Decorator):
        return [function]
    found = [*function.items, function.impl]
    return list(dict.fromkeys(part for part in found if isinstance(part, nodes.Decorator)))


def decorator_name(decorator: nodes.Expression) -> str:
    """Return the full name of what `decorator` names or calls."""
    callee = decorator.callee if isinstance(decorator, nodes.CallExpr) else as_written(decorator)
    return callee.fullname if isinstance(callee, nodes.RefExpr) else ""


def uses(part: nodes.Decorator, *fullnames: str) -> list[nodes.Expression]:
    """Return the decorators of `part` that have one of these full names, the outermost first."""
    return [
        decorator
        for decorator in part.original_decorators
        if decorator_name(decorator) in fullnames
    ]


def keyword(call: nodes.Context, name: str) -> nodes.Expression | None:
    """Return the argument `name` of `call`, unless it is left out or `None`."""
    if not isinstance(call, nodes.CallExpr) or name not in call.arg_names:
        return None
    argument = call.args[call.arg_names.index(name)]
    return None if isinstance(argument, nodes.NameExpr) and argument.name == "None" else argument


def named_class(expression: nodes.Expression) -> nodes.TypeInfo | None:
    """Return the class that `expression` names, itself or by a bare alias."""
    node = expression.node if isinstance(expression, nodes.RefExpr) else None
    if isinstance(node, nodes.TypeAlias) and node.no_args:
        target = types.get_proper_type(node.target)
        return target.type if isinstance(target, types.Instance) else None
    return node if isinstance(node, nodes.TypeInfo) else None
