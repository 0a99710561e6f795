"""What the lack of a package or a plugin means for the calls in a wheel.

A wheel must run the methods that its project runs. So its build stops at a call that is in doubt.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from mypy import nodes, types

from swarm_types_mypy.model import elements, syntax
from swarm_types_mypy.model.places import Place
from swarm_types_mypy.model.records import Definition

from ...folders import real_file
from ..plans.plan import shown
from .doubts import Cause, Doubt
from .missing import Missing
from .report import NOTHING
from .run import Run
from .sites import Sites
from .vocabulary import Vocabulary

_BY_AN_IMPORT = Cause.UNKNOWN, Cause.LACKING


class Isolation:
    """Judges the files of one run, which it knows by their real paths."""

    def __init__(self, run: Run, vocabulary: Vocabulary, sites_of: Callable[[str], Sites]) -> None:
        self._run = run
        self._vocabulary = vocabulary
        self._sites_of = sites_of

    def errors(self, path: str) -> list[str]:
        """Return a line for the first call that each missing package leaves in doubt."""
        lines: dict[str, str] = {}
        for doubt, packages in self._hidden_calls(path):
            named = _named(packages)
            is_installed = not packages <= self._missing.absent
            lines.setdefault(
                named,
                f'{shown(path)}:{doubt.end[0]}: error: "{doubt.name}" may be a group call, but '
                f"this build has no types for {named}; add that package, or its stubs, to "
                '"requires" in [build-system], or annotate the receiver'
                f"{'; if it has no types, have mypy ignore its import' if is_installed else ''}"
                "  [swarm-element]",
            )
        return [*lines.values(), *self._hint(path)]

    def _hint(self, path: str) -> Iterator[str]:
        """A type that is missing elsewhere may be the cause of an error in a group call."""
        failed = self._run.reports.get(path, NOTHING).failed_calls
        if failed and self._run.request.is_isolated and path in self._run.modules:
            packages = self._missing.behind(path, "") & self._missing.absent
            if packages:
                yield (
                    f"{shown(path)}:{failed[0].line}: note: if your own mypy accepts this, add "
                    f'{_named(packages)} to "requires" in [build-system]'
                )

    def unseen(self, path: str) -> list[str]:
        """Return the absent packages on whose values the file may call an unknown group method."""
        doubts = (doubt for doubt in self._doubts(path) if doubt.cause is Cause.UNKNOWN)
        origins = {doubt.origin for doubt in doubts}
        packages = set().union(*(self._missing.behind(path, origin) for origin in origins))
        return sorted(packages & self._missing.absent)

    def call_for_plugins(self) -> str | None:
        """Describe a call that the project's other plugins may settle, if they are worth a run."""
        paths = sorted(map(real_file, self._run.request.extra))
        if any(doubt.origin for path in paths for doubt, _ in self._hidden_calls(path)):
            return None  # No plugin makes up for a missing package.
        return next((call for path in paths for call in self._unsettled(path)), None)

    def _unsettled(self, path: str) -> Iterator[str]:
        for message in self._run.reports.get(path, NOTHING).failed_calls:
            yield f"{shown(path)}:{message.line}"
        causes = defaultdict(set)
        for doubt in self._doubts(path):
            causes[doubt.end].add(doubt.cause)
        for end in sorted(self._open_calls(path)):
            if causes[end] != {Cause.UNANNOTATED}:
                yield f"{shown(path)}:{end[0]}"

    def _hidden_calls(self, path: str) -> Iterator[tuple[Doubt, set[str]]]:
        """Yield each attribute that a missing package leaves in doubt, with the suspects."""
        doubts = sorted(self._doubts(path))
        if not doubts:
            return
        open_calls = self._open_calls(path)
        overridden = {site.end for site in self._sites_of(path).declared if len(site.labels) > 1}
        for doubt in doubts:
            # The elements would decide, where the project's own mypy may have a type.
            is_open = doubt.end in open_calls and doubt.cause in _BY_AN_IMPORT
            if is_open or (doubt.end in overridden and doubt.cause is Cause.WIDE):
                packages = self._suspects(path, doubt.origin)
            elif doubt.cause is Cause.LACKING and doubt.name not in self._vocabulary.names:
                packages = self._missing.behind(path, doubt.origin)
            else:
                continue
            if packages:
                yield doubt, packages

    def _suspects(self, path: str, origin: str) -> set[str]:
        """Leave out a package that is here without types, if the project has accepted that."""
        return self._missing.behind(path, origin) & (self._missing.absent | self._missing.reported)

    def _open_calls(self, path: str) -> set[Place]:
        """Return the place of each attribute that the elements would have to decide."""
        untyped = self._sites_of(path).untyped
        on_swarms = set(filter(self._needs_swarm, {site.name for site in untyped}))
        return {site.end for site in untyped if site.name not in on_swarms}

    def _needs_swarm(self, name: str) -> bool:
        """Tell if no plain collection can take the group method `name`, as with a query's scope."""
        definitions = self._run.plugin.session.registry.named(name)
        taken = [collection for one in definitions for collection in self._collections_of(one)]
        instances = map(elements.instance_of, taken)
        return bool(taken) and all(one and elements.is_swarm(one) for one in instances)

    def _collections_of(self, definition: Definition) -> Iterator[types.Type]:
        """Yield the types that the collection parameter of `definition` may have."""
        registry = self._run.plugin.session.registry
        scope: nodes.MypyFile | nodes.TypeInfo | None = registry.find_class(definition.owner)
        if definition.is_extension:
            scope = registry.modules[definition.module]
        symbol = scope.names.get(definition.attribute) if scope else None
        function = symbol.node if symbol else None
        first = 0 if definition.is_extension else 1
        for part in syntax.parts(function) if isinstance(function, syntax.Function) else [None]:
            signature = part.func.type if part else None
            if isinstance(signature, types.CallableType) and signature.arg_types[first:]:
                yield from elements.members_of(signature.arg_types[first])
            else:
                yield types.AnyType(types.TypeOfAny.unannotated)

    def _doubts(self, path: str) -> list[Doubt]:
        return self._run.reports.get(path, NOTHING).doubts if path in self._run.modules else []

    @cached_property
    def _missing(self) -> Missing:
        return Missing(self._run)


def _named(packages: set[str]) -> str:
    return " or ".join(f'"{name}"' for name in sorted(packages))
