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
    renamed = {node.asname: node.name for node in nodes if isinstance(node, ast.alias)}

    def last_name(node: ast.expr) -> str:
        if isinstance(node, ast.Call):
            return last_name(node.func)
        name = getattr(node, "id", None) or getattr(node, "attr", "")
        return str(renamed.get(name, name))

    for cls in (node for node in nodes if isinstance(node, ast.ClassDef)):
        if Chainable.__name__ in map(last_name, cls.bases):
            yield from of_chainable()
        for method in _methods(cls):
            marks = {last_name(decorator): decorator for decorator in method.decorator_list}
            label = f"{cls.name}.{method.name}"
            if "groupmethod" in marks or "groupproperty" in marks:
                yield Written(method.name, module, label)
            elif "group" in marks and "classmethod" in marks:
                yield Written(_given_name(marks["group"]) or method.name, module, label)
    for function in (node for node in nodes if isinstance(node, FUNCTIONS)):
        for mark in function.decorator_list:
            if isinstance(mark, ast.Call) and last_name(mark) == "extend":
                # An override has the name of the extension that it overrides.
                is_override = any(keyword.arg == "overrides" for keyword in mark.keywords)
                if name := _given_name(mark) or (None if is_override else function.name):
                    yield Written(name, module, f"{module}.{function.name}")


def _methods(block: ast.AST) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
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
