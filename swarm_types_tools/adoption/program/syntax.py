"""Questions about Python's syntax trees that need no other file."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

Def = ast.FunctionDef | ast.AsyncFunctionDef


def evaluated(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes that run in the scope of `statements`: no body of a def or class."""
    pending = list(statements)
    while pending:
        yield (node := pending.pop())
        inner = set(node.body) if isinstance(node, Def | ast.ClassDef) else set()
        pending += (child for child in ast.iter_child_nodes(node) if child not in inner)


def bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()):
            return node.id
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    is_named = isinstance(node, Def | ast.ClassDef | ast.ExceptHandler | ast.pattern)
    return getattr(node, "name", None) if is_named else None


def identifiers(*trees: ast.AST) -> set[str]:
    """Return every variable that `trees` read or bind, in any scope."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    found = {bound_name(node) or getattr(node, "id", "") for node in nodes} - {""}
    return found | {node.arg for node in nodes if isinstance(node, ast.arg)}


def words(*trees: ast.AST) -> set[str]:
    """Return every word in `trees`, be it a variable, an attribute or part of a string."""
    return {word for tree in trees for word in re.findall(r"\w+", ast.unparse(tree))}


def type_names(annotation: ast.expr) -> set[str]:
    """Return the variables that `annotation` reads, in quotes or not."""
    match annotation:
        case ast.Constant(str(text)):
            with suppress(SyntaxError):
                return type_names(ast.parse(text.strip(), mode="eval").body)
        case ast.Name() | ast.Subscript(ast.Name("Literal") | ast.Attribute(attr="Literal")):
            return identifiers(annotation)
    children = [child for child in ast.iter_child_nodes(annotation) if isinstance(child, ast.expr)]
    return set().union(*map(type_names, children))


def last_name(expression: ast.AST) -> str:
    """Return `b` for `b`, `a.b` and `a.b[c]`, else an empty string."""
    if isinstance(expression, ast.Subscript):
        return last_name(expression.value)
    return getattr(expression, "id", "") or getattr(expression, "attr", "")


def positional(function: Def) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def defaults(function: Def) -> list[ast.expr]:
    return [*function.args.defaults, *filter(None, function.args.kw_defaults)]


def annotations(function: Def) -> dict[str, ast.expr]:
    """Return what `function.__annotations__` would hold."""
    parameters = [node for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    found = {node.arg: node.annotation for node in parameters} | {"return": function.returns}
    return {name: annotation for name, annotation in found.items() if annotation}


def attributes(tree: ast.AST) -> set[str]:
    return {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
