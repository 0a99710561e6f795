"""Rewrites code that mypy never sees, such as a notebook's cell, so that the elements decide.

A group method may be defined after the code that calls it, so every attribute read is rewritten.
With `S` for the site of the name and `T` for the builtin `type`:

    shop.rows.total     S.on(shop.rows).total
    rows.total          (S.on(rows) if "total" in S.known and T(rows) is not S.ordinary
                            else rows).total
"""

import ast
from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any, TypeVar

from ._compat import numba
from ._dispatch import known_names
from ._forwarder import skipped
from ._untyped import UntypedSite

Node = TypeVar("Node", bound=ast.AST)

# With two underscores at each end, a name is neither mangled in a class nor listed by `%who`.
_TYPE = "__swarm_type__"

helpers: dict[str, object] = {_TYPE: type}
"""The globals that the code from `with_helpers` needs. It only grows, as old functions live on."""

_KEPT_FIELDS = "annotation", "returns", "type_params", "pattern"
"""Python may keep an annotation as text, and a pattern allows only dotted names."""


def with_helpers(tree: Node) -> Node:
    """Rewrite `tree` in place, for a namespace that will then be given the `helpers`."""
    for read in _reads(tree):
        name = f"__swarm_site_{read.attr}__"
        helpers[name] = site(read.attr)
        if isinstance(read.value, ast.Name):
            read.value = _on_variable(read, read.value, name)
        else:
            read.value = _on(read, name)
    return tree


def without_helpers(tree: Node) -> Node:
    """Rewrite `tree` in place, into slower code that leaves no trace in its namespace."""
    for read in _reads(tree):
        read.value = _on(read, f"__import__({__name__!r}, fromlist=['site']).site({read.attr!r})")
    return tree


class _Site(UntypedSite):
    """A site that does nothing until some class has a group method of its name.

    Most names never become one. A misspelt `rows.apend` must not iterate over the receiver, which
    may run a query, and its traceback must have none of our frames.
    """

    __slots__ = ("_name", "known")

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._name = name
        self.known = known_names

    @skipped
    def on(self, receiver: object) -> Any:
        if self._name in known_names and type(receiver) is not self.ordinary:
            return UntypedSite.on(self, receiver)  # Before Python 3.12, `super()` is slow.
        return receiver

    def __reduce__(self) -> tuple[Any, ...]:
        return site, (self._name,)


@cache
def site(name: str) -> UntypedSite:
    """Return the one site of `name`. Pickles of a notebook's functions call this by name."""
    return _Site(name)


def _reads(tree: ast.AST) -> Iterator[ast.Attribute]:
    """Yield the reads that may be group calls. The caller may replace the receiver of each.

    The walk does not recurse, because a long chain of calls would exceed the recursion limit.
    """
    pending = [tree]
    while pending:
        node = pending.pop()
        if numba.compiles(node) or type(node).__name__ == "TypeAlias":  # New in Python 3.12.
            continue
        for field, value in ast.iter_fields(node):
            if field not in _KEPT_FIELDS:
                children = value if isinstance(value, list) else [value]
                pending += [child for child in children if isinstance(child, ast.AST)]
        if isinstance(node, ast.Attribute) and may_be_group_call(node) and not _is_magic(node):
            yield node


def may_be_group_call(node: ast.Attribute) -> bool:
    """Tell if `node` may be a group call, as far as its own syntax shows."""
    is_on_literal = isinstance(node.value, ast.Constant | ast.JoinedStr)
    is_read = isinstance(node.ctx, ast.Load) and not node.attr.startswith("__")
    return is_read and not (is_on_literal or _is_on_call_of("super", node))


def _is_magic(node: ast.Attribute) -> bool:
    """IPython turns each magic into a call on `get_ipython()`."""
    return _is_on_call_of("get_ipython", node)


def _is_on_call_of(function: str, node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == function


def _on(read: ast.Attribute, site: str) -> ast.expr:
    call = _placed(f"{site}.on()", read)
    assert isinstance(call, ast.Call)
    call.args = [read.value]
    return call


def _on_variable(read: ast.Attribute, variable: ast.Name, site: str) -> ast.expr:
    """Return the faster form, which may read its receiver twice."""
    test = _placed(f"{read.attr!r} in {site}.known and {_TYPE}() is not {site}.ordinary", variable)
    # Another transformer may have made the variable, with a name that does not parse.
    (call,) = (node for node in ast.walk(test) if isinstance(node, ast.Call))
    call.args = [copy(variable)]
    return ast.copy_location(ast.IfExp(test, _on(read, site), copy(variable)), variable)


def _placed(source: str, place: ast.expr) -> ast.expr:
    """Parse `source`, and give it the position that a traceback shows for `place`."""
    place = copy(place)
    # Python reports a link of a chain that spans lines on the line of its name.
    if isinstance(place, ast.Attribute) and place.end_lineno and place.end_lineno > place.lineno:
        place.lineno = place.end_lineno
        place.col_offset = max((place.end_col_offset or 0) - len(place.attr.encode()), 0)
    made = ast.parse(source, mode="eval").body
    for node in ast.walk(made):
        ast.copy_location(node, place)
    return made
