"""Questions about Python's syntax trees that need no other file."""

import ast
import re
from collections.abc import Iterable, Iterator

Def = ast.FunctionDef | ast.AsyncFunctionDef
Scope = Def | ast.ClassDef
Loop = ast.For | ast.AsyncFor | ast.comprehension


def walk(*trees: ast.AST) -> Iterator[ast.AST]:
    for tree in trees:
        yield from ast.walk(tree)


def parents(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def evaluated(trees: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes that run in the scope of `trees`, and so no body of a def or class."""
    pending = list(trees)
    while pending:
        node = pending.pop()
        yield node
        body = set(node.body) if isinstance(node, Scope) else set()
        pending += [child for child in ast.iter_child_nodes(node) if child not in body]


def is_same(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)


def code(block: Scope | ast.Module) -> list[ast.stmt]:
    """Return the statements of `block` that do something: no docstring, `pass` or `...`."""
    return [statement for statement in block.body if not _is_filler(statement)]


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def lines(scope: Scope) -> range:
    """Return the lines of a def or class, from its first decorator on."""
    first = [*scope.decorator_list, scope][0]
    return range(first.lineno, (scope.end_lineno or scope.lineno) + 1)


def returned(function: Def) -> ast.expr | None:
    """Return the result of a function that is a single `return`."""
    match code(function):
        case [ast.Return(value)]:
            return value
    return None


def assignment(statement: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """Return the target and the value of an assignment that has one of each."""
    match statement:
        case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
            return target, value
    return None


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


def last_name(expression: ast.AST) -> str:
    """Return `b` for `b`, `a.b` and `a.b[c]`, and otherwise an empty string."""
    match expression:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(value):
            return last_name(value)
    return ""


def dotted_name(expression: ast.AST) -> list[str]:
    """Return the parts of `a.b.c`. Any other kind of expression has none."""
    match expression:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name) if parts := dotted_name(owner):
            return [*parts, name]
    return []


def without_call(expression: ast.expr) -> ast.expr:
    return expression.func if isinstance(expression, ast.Call) else expression


def without_subscript(expression: ast.expr) -> ast.expr:
    return expression.value if isinstance(expression, ast.Subscript) else expression


def is_type_checking(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING"


def identifiers(*trees: ast.AST) -> set[str]:
    """Return every variable that `trees` read or bind, in any scope."""
    found = set()
    for node in walk(*trees):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.arg):
            found.add(node.arg)
        elif name := bound_name(node):
            found.add(name)
    return found


def attributes(*trees: ast.AST) -> set[str]:
    return {node.attr for node in walk(*trees) if isinstance(node, ast.Attribute)}


def words(*trees: ast.AST) -> set[str]:
    """Return every word in `trees`, be it a variable, an attribute or part of a string."""
    return {word for node in walk(*trees) for word in _own_words(node)}


def _own_words(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.arg(name) | ast.keyword(str(name)):
            return [name]
        case ast.Constant(str(text)) | ast.ImportFrom(str(text)):
            return words_in(text)
        case ast.alias(name, alias):
            return words_in(f"{name} {alias or ''}")
    bound = bound_name(node)
    return [bound] if bound else []


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def positional(function: Def) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def parameters(function: Def) -> list[ast.arg]:
    given = function.args
    everything = [*positional(function), given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in everything if parameter]


def starred_names(function: Def) -> list[str]:
    """Return the names of the parameters in order, as in `["self", "*args", "key", "**more"]`."""
    stars = {function.args.vararg: "*", function.args.kwarg: "**"}
    return [stars.get(parameter, "") + parameter.arg for parameter in parameters(function)]


def defaults(function: Def) -> list[ast.expr]:
    return [*function.args.defaults, *filter(None, function.args.kw_defaults)]
