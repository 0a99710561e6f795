"""Reading a module's definitions and decorators, once mypy has resolved their names."""

from collections.abc import Iterator, Sequence

from mypy import nodes, types

from ..internals.aliases import as_written

Function = nodes.Decorator | nodes.OverloadedFuncDef
Scope = nodes.MypyFile | nodes.ClassDef | nodes.FuncDef


def statements(scope: Scope) -> Iterator[tuple[nodes.Statement, Scope]]:
    """Yield every reachable statement in `scope`, however deep, with the scope that holds it."""
    for statement in own_statements(scope):
        yield statement, scope
        if type(statement) in _DEFINITIONS and (inner := _scope_of(statement)):
            yield from statements(inner)


def own_statements(scope: Scope) -> Iterator[nodes.Statement]:
    """Yield the reachable statements in `scope`, but not those in its classes and functions."""
    if isinstance(scope, nodes.MypyFile):
        return _flattened(scope.defs)
    return _flattened([scope.defs if isinstance(scope, nodes.ClassDef) else scope.body])


def _flattened(body: Sequence[nodes.Statement]) -> Iterator[nodes.Statement]:
    pending = list(reversed(body))
    while pending:
        statement = pending.pop()
        if isinstance(statement, nodes.Block):
            pending += () if statement.is_unreachable else statement.body[::-1]
            continue
        yield statement
        if type(statement) in _COMPOUND:
            pending += filter(None, reversed(_blocks(statement)))


_DEFINITIONS = {nodes.ClassDef, nodes.Decorator, nodes.FuncDef, nodes.OverloadedFuncDef}
_COMPOUND = {
    nodes.ForStmt,
    nodes.IfStmt,
    nodes.MatchStmt,
    nodes.TryStmt,
    nodes.WhileStmt,
    nodes.WithStmt,
}


def _blocks(statement: nodes.Statement) -> list[nodes.Block | None]:
    if isinstance(statement, nodes.IfStmt):
        return [*statement.body, statement.else_body]
    if isinstance(statement, nodes.ForStmt | nodes.WhileStmt):
        return [statement.body, statement.else_body]
    if isinstance(statement, nodes.TryStmt):
        return [statement.body, *statement.handlers, statement.else_body, statement.finally_body]
    if isinstance(statement, nodes.WithStmt):
        return [statement.body]
    return [*statement.bodies] if isinstance(statement, nodes.MatchStmt) else []


def _scope_of(definition: nodes.Statement | None) -> Scope | None:
    if isinstance(definition, nodes.OverloadedFuncDef):
        return _scope_of(definition.impl)
    if isinstance(definition, nodes.Decorator):
        return definition.func
    return definition if isinstance(definition, nodes.ClassDef | nodes.FuncDef) else None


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
    return class_of(expression.node if isinstance(expression, nodes.RefExpr) else None)


def class_of(node: nodes.SymbolNode | None) -> nodes.TypeInfo | None:
    """Return the class that a symbol is, or is a bare alias of."""
    if isinstance(node, nodes.TypeAlias) and node.no_args:
        target = types.get_proper_type(node.target)
        return target.type if isinstance(target, types.Instance) else None
    return node if isinstance(node, nodes.TypeInfo) else None
