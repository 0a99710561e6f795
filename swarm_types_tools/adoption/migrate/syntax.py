"""Questions about Python's syntax trees that need no other file."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress

Function = ast.FunctionDef | ast.AsyncFunctionDef


def evaluated(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes that run in the scope of `statements`: no body of a def or class."""
    pending = list(statements)
    while pending:
        node = pending.pop()
        yield node
        inner = set(node.body) if isinstance(node, Function | ast.ClassDef) else set()
        pending += (child for child in ast.iter_child_nodes(node) if child not in inner)


def bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()):
            return node.id
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
    return None


def identifiers(tree: ast.AST) -> set[str]:
    """Return every variable that `tree` reads or binds, in any scope."""
    found = {bound_name(node) or getattr(node, "id", "") for node in ast.walk(tree)}
    return found | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def unquoted(annotation: ast.expr) -> ast.expr:
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        with suppress(SyntaxError):
            return ast.parse(annotation.value.strip(), mode="eval").body
    return annotation


def type_names(annotation: ast.expr) -> set[str]:
    """Return the variables that `annotation` reads, in quotes or not."""
    match node := unquoted(annotation):
        case ast.Name():
            return {node.id}
        case ast.Subscript() if last_name(node) == "Literal":
            return identifiers(node) - {""}
    children = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    return set().union(*map(type_names, children))


def last_name(expression: ast.AST) -> str:
    """Return `b` for `b`, `a.b` and `a.b[c]`, else an empty string."""
    match expression:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript():
            return last_name(expression.value)
    return ""


def decorator_names(parts: Iterable[Function]) -> set[str]:
    return {
        last_name(each.func if isinstance(each, ast.Call) else each)
        for part in parts
        for each in part.decorator_list
    }


def keyword(call: ast.expr, name: str) -> ast.expr | None:
    given = call.keywords if isinstance(call, ast.Call) else []
    return next((each.value for each in given if each.arg == name), None)


def group_name(function: Function) -> str | None:
    """Return what collections call `function`, if it has `@group`."""
    for decorator in function.decorator_list:
        if last_name(decorator.func if isinstance(decorator, ast.Call) else decorator) == "group":
            given = keyword(decorator, "name")
            return str(given.value) if isinstance(given, ast.Constant) else function.name
    return None


def positional(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def annotations(function: Function) -> dict[str, ast.expr]:
    """Return what `function.__annotations__` would hold."""
    parameters = [node for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    found = {each.arg: each.annotation for each in parameters} | {"return": function.returns}
    return {name: annotation for name, annotation in found.items() if annotation}


def strings(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_mangled(name: str) -> bool:
    return name.startswith("__") and not name.endswith("__")
