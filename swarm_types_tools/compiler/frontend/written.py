"""The group methods that a module's text defines, for code that mypy does not analyse.

This goes by the names of decorators. A name too many only has the compiler rewrite an attribute
that then turns out to be an ordinary one.
"""

import ast
import warnings
from collections.abc import Iterator
from functools import cache
from inspect import getsource
from typing import NamedTuple

from swarm_types import Chainable, _chainable
from swarm_types_mypy.fullnames import PACKAGE

from .attributes import FUNCTIONS

_WORDS = b"swarm_types", b"groupmethod", b"groupproperty"

Function = ast.FunctionDef | ast.AsyncFunctionDef
Renamed = dict[str, str]
"""The original name of all that a module imports with `as`, by its new name."""


class Written(NamedTuple):
    """One definition of the group method `name`."""

    name: str
    module: str
    label: str


def written_in(module: str, source: bytes, syntax: ast.Module | None = None) -> set[Written]:
    if not any(word in source for word in _WORDS):
        return set()
    try:
        with warnings.catch_warnings(action="ignore"):
            return set(_definitions(module, syntax or ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):  # Then the program cannot import it either.
        return set()


@cache
def of_chainable() -> frozenset[Written]:
    """Return the methods of `Chainable`, which count once some class inherits it."""
    return frozenset(_definitions(PACKAGE, ast.parse(getsource(_chainable))))


def _definitions(module: str, syntax: ast.Module) -> Iterator[Written]:
    nodes = list(ast.walk(syntax))
    renamed = {
        node.asname: node.name for node in nodes if isinstance(node, ast.alias) and node.asname
    }
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            yield from _of_class(module, node, renamed)
        elif isinstance(node, FUNCTIONS):
            yield from _extensions(module, node, renamed)


def _of_class(module: str, cls: ast.ClassDef, renamed: Renamed) -> Iterator[Written]:
    """Yield the group methods that `cls` defines, or that it inherits from `Chainable`."""
    if any(_last_name(base, renamed) == Chainable.__name__ for base in cls.bases):
        yield from of_chainable()
    for method in _methods(cls):
        if name := _group_name(method, renamed):
            yield Written(name, module, f"{cls.name}.{method.name}")


def _group_name(method: Function, renamed: Renamed) -> str | None:
    """Return the name by which collections call `method`, if it is marked as a group method."""
    marks = {_last_name(decorator, renamed): decorator for decorator in method.decorator_list}
    if "groupmethod" in marks or "groupproperty" in marks:
        return method.name
    if "group" in marks and "classmethod" in marks:
        return _given_name(marks["group"]) or method.name
    return None


def _extensions(module: str, function: Function, renamed: Renamed) -> Iterator[Written]:
    """Yield a definition for each `@extend(...)` on `function` that shows its name."""
    for mark in function.decorator_list:
        if not (isinstance(mark, ast.Call) and _last_name(mark, renamed) == "extend"):
            continue
        label = f"{module}.{function.name}"
        # An override has the name of the extension that it overrides, and not its own.
        is_override = any(keyword.arg == "overrides" for keyword in mark.keywords)
        if name := _given_name(mark):
            yield Written(name, module, label)
        elif not is_override:
            yield Written(function.name, module, label)


def _last_name(node: ast.expr, renamed: Renamed) -> str:
    """Return "extend" for `extend`, for `swarm_types.extend(Fish)`, and for an alias of it."""
    match node:
        case ast.Call(func=callee):
            return _last_name(callee, renamed)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return renamed.get(name, name)
    return ""


def _methods(block: ast.AST) -> Iterator[Function]:
    """Yield the functions in a class's body, also those under an `if` or a `try`."""
    for child in ast.iter_child_nodes(block):
        if isinstance(child, FUNCTIONS):
            yield child
        elif not isinstance(child, ast.ClassDef | ast.expr):
            yield from _methods(child)


def _given_name(decorator: ast.expr) -> str | None:
    for keyword in decorator.keywords if isinstance(decorator, ast.Call) else ():
        if keyword.arg == "name" and isinstance(keyword.value, ast.Constant):
            return keyword.value.value if isinstance(keyword.value.value, str) else None
    return None
