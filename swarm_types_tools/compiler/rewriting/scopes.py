"""Which sites cannot be compiled, as when their element class has no name where they stand."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from ..plans.plan import Site

_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_SCOPES = (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)
_MAY_BE_CASE = re.compile(rb"[\n\r][ \t\f]+case\b")
"""A line that may start a `case`. This only saves parsing a file: the syntax tree decides."""

Bindings = dict[str, list[ast.AST]]
"""What binds each name in a scope."""


def end_of(node: ast.expr | ast.stmt) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def problems(source: bytes, sites: list[Site]) -> Iterator[tuple[Site, str]]:
    """Yield each site that cannot be compiled, with why, and what to write."""
    for site in sites:
        if site.problem:
            yield site, site.problem
        elif not all(map(str.isidentifier, site.qualname.split("."))):
            yield site, "mypy made up its element class; declare the receiver with a real one"
    yield from _misplaced(source, _suspects(source, sites))


def _suspects(source: bytes, sites: list[Site]) -> list[Site]:
    """Return the sites that may be wrong for where they stand, which in most files is none.

    Any site may stand in a pattern. Elsewhere only a local name for the element class can fail.
    """
    sound = [site for site in sites if not site.problem]
    if _MAY_BE_CASE.search(source):
        return sound
    return [site for site in sound if site.defined_at]


def _misplaced(source: bytes, suspects: list[Site]) -> Iterator[tuple[Site, str]]:
    """Yield each of `suspects` that stands in a pattern, or out of sight of its element class."""
    if not suspects:
        return
    try:
        tree = ast.parse(source)
    except SyntaxError:  # It is written for a newer Python, as compiling it will say.
        return
    by_place = {(site.end, site.name): site for site in suspects}
    bindings = cache(_bindings)
    for node, scopes in _attributes(tree):
        site = by_place.get((end_of(node), node.attr))
        if site is None:
            continue
        if scopes and isinstance(scopes[0], ast.pattern):
            yield site, "a pattern takes only dotted names; compare with it in a guard"
        elif site.defined_at and (problem := _why_unnamed(site, scopes, bindings)):
            yield site, problem


def _attributes(tree: ast.Module) -> Iterator[tuple[ast.Attribute, list[ast.AST]]]:
    """Yield each attribute with the scopes and patterns around it, the innermost first."""
    pending: list[tuple[ast.AST, list[ast.AST]]] = [(tree, [])]
    outside: dict[ast.AST, list[ast.AST]] = {}
    while pending:
        node, scopes = pending.pop()
        scopes = outside.pop(node, scopes)
        if isinstance(node, ast.Attribute):
            yield node, scopes
        elif isinstance(node, (*_SCOPES, ast.pattern)):
            outside |= dict.fromkeys(_evaluated_outside(node), scopes)
            scopes = [node, *scopes]
        pending += ((child, scopes) for child in ast.iter_child_nodes(node))


def _evaluated_outside(scope: ast.AST) -> list[ast.AST]:
    """Return the parts of a definition or comprehension that run in the scope around it."""
    if isinstance(scope, ast.ClassDef):
        return [*scope.decorator_list, *scope.bases, *scope.keywords]
    if isinstance(scope, _FUNCTIONS):
        return [*getattr(scope, "decorator_list", ()), scope.args]
    return [scope.generators[0].iter] if isinstance(scope, _COMPREHENSIONS) else []


def _why_unnamed(
    site: Site, scopes: list[ast.AST], bindings_in: Callable[[ast.AST], Bindings]
) -> str | None:
    name = site.qualname.partition(".")[0]
    for depth, scope in enumerate(scopes):
        if depth and isinstance(scope, ast.ClassDef):
            continue  # The functions in a class do not see its names.
        bindings = bindings_in(scope)[name]
        if len(bindings) == 1 and _is_definition(bindings[0], site.defined_at):
            return None
        if bindings:
            return f'"{name}", its element class, is bound to something else here; rename that'
    return (
        f'its element class "{site.qualname}" has no name in this scope; '
        'move the class to the top level, or make the receiver a "Swarm"'
    )


def _is_definition(binding: ast.AST, line: int) -> bool:
    if isinstance(binding, ast.ClassDef):
        return (
            min([binding.lineno, *(d.lineno for d in binding.decorator_list)])
            <= line
            <= binding.lineno
        )
    return isinstance(binding, ast.arg) and binding.lineno == line


def _bindings(scope: ast.AST) -> Bindings:
    found: Bindings = defaultdict(list)
    pending = list(ast.iter_child_nodes(scope))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            bound = [] if isinstance(node.ctx, ast.Load) else [node.id]
        elif isinstance(node, ast.Global):
            bound = node.names
        else:
            bound = [getattr(node, field, None) for field in ("name", "asname", "rest")]  # type: ignore[misc]
            bound += [node.arg] if isinstance(node, ast.arg) else []
        for name in bound:
            found[name].append(node)
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)
    return found
