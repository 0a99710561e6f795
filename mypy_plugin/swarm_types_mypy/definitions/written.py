"""Every extension in the build, found by parsing the sources.

mypy may check a caller before it analyses an extension's module, or may never load that module from
its cache. What is said of a module that the caller does not import must not depend on that.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from mypy import nodes, types

from ..internals.build import Build
from ..internals.symbols import parse
from ..model import syntax
from .decorators import Malformed, exposed_name
from .extending import extending_sources
from .outlines import Reader, may_fit


class Written(NamedTuple):
    """One `@extend`, with its names as they are written and not resolved."""

    name: str
    """The group method's name. It is empty for an override that does not repeat it."""
    function: str
    owner: str
    module: str
    overrides: str | None
    extended: nodes.Expression


class Index:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._reader = Reader(build)

    def forget(self) -> None:
        """Read the sources again when next asked."""
        vars(self).pop("by_name", None)
        self._reader = Reader(self._build)

    def fitted_by(self, written: Written, element: types.Type) -> str | None:
        """Name what `written` extends, if it is structural and `element` may fit it."""
        outlines = self._reader.outlines(written.module, written.extended)
        return " | ".join(one.name for one in outlines) if may_fit(outlines, element) else None

    def named(self, name: str) -> list[Written]:
        return [one for one in self.by_name.get(name, ()) if not self._build.is_deleted(one.module)]

    @cached_property
    def by_name(self) -> dict[str, list[Written]]:
        found = [
            written
            for module, source in extending_sources(self._build)
            for written in _written_in(module, source)
        ]
        overriding: dict[str | None, list[Written]] = {}
        for written in found:
            overriding.setdefault(written.overrides, []).append(written)
        index: dict[str, list[Written]] = {}
        pending = [(written.name, written) for written in found if written.name]
        seen = set(pending)
        while pending:
            name, written = pending.pop(0)
            index.setdefault(name, []).append(written)
            heirs = [(name, heir) for heir in overriding.get(written.function, ()) if not heir.name]
            pending += [heir for heir in heirs if heir not in seen]
            seen.update(heirs)
        return index


def _written_in(module: str, source: bytes) -> Iterator[Written]:
    tree = parse(source)
    renamed = {
        alias: name
        for statement in tree.imports
        if isinstance(statement, nodes.ImportFrom)
        for name, alias in statement.names
    }

    def last_name(expression: nodes.Expression) -> str:
        name = getattr(expression, "name", "")
        return renamed.get(name, name) if isinstance(expression, nodes.NameExpr) else name

    for function, _ in syntax.statements(tree):
        for part in syntax.parts(function) if isinstance(function, syntax.Function) else ():
            for call in part.original_decorators:
                is_extend = isinstance(call, nodes.CallExpr) and last_name(call.callee) == "extend"
                if not (is_extend and isinstance(call, nodes.CallExpr) and call.args):
                    continue
                overridden = syntax.keyword(call, "overrides")
                with suppress(Malformed):
                    name = exposed_name(call, "" if overridden else part.name)
                    above = last_name(overridden) if overridden else None
                    extended = call.args[0]
                    yield Written(name, part.name, last_name(extended), module, above, extended)
