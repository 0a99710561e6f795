"""Which method a site runs, and which overrides of it the program has."""

from collections import defaultdict

from mypy import nodes

from swarm_types_mypy.model import lookup, records
from swarm_types_mypy.model.records import Definition

from ...project import classes_in
from ..plans.plan import Site
from .run import Run


class Overrides:
    def __init__(self, run: Run) -> None:
        """`run` must have had no cache, or it would lack the classes of cached modules."""
        self._registry = run.plugin.session.registry
        self._classes = {
            cls.fullname: cls for tree in run.result.trees.values() for cls in classes_in(tree)
        }
        self._answers: dict[tuple[str, str, str], tuple[str, tuple[str, ...]]] = {}
        self._subclasses: dict[str, list[nodes.TypeInfo]] = defaultdict(list)
        for cls in self._classes.values():
            for base in lookup.lineage(self._registry, cls)[1:] if cls.mro else ():
                self._subclasses[base.fullname].append(cls)

    def of(self, site: Site) -> tuple[str, tuple[str, ...]]:
        """Return the method that `site` runs, and those that subclasses have in its place."""
        key = site.element, site.name, site.method
        if key not in self._answers:
            self._answers[key] = self._answer(*key)
        return self._answers[key]

    def _answer(self, element: str, name: str, label: str) -> tuple[str, tuple[str, ...]]:
        resolved = next((one for one in self._registry.named(name) if one.label == label), None)
        if resolved and resolved.shape:
            named = self._registry.extensions_named(name)
            family = [one for one in named if lookup.family(self._registry, one) == label]
            return label, tuple(sorted({one.label for one in family} - {label}))
        if resolved is None or element not in self._classes:  # It is a class in skipped code.
            return label, ()
        method = _as_written(self._classes[element], resolved)
        below = {self._label(cls, resolved) for cls in self._subclasses[element]}
        return method, tuple(sorted(below - {method}))

    def _label(self, cls: nodes.TypeInfo, resolved: Definition) -> str:
        """Return the label of `resolved`, or of the override of it that `cls` has."""
        registry = self._registry
        family = lookup.family(registry, resolved)
        found = lookup.definitions(registry, cls, resolved.name, registry.modules)
        related = (one for one in found if lookup.family(registry, one) == family)
        return _as_written(cls, next(related, resolved))


def _as_written(cls: nodes.TypeInfo, definition: Definition) -> str:
    """An override needs no mark, so the method is the nearest attribute of that name."""
    owner = None if definition.is_extension else cls.get_containing_type_info(definition.attribute)
    return f"{records.short(owner.fullname)}.{definition.attribute}" if owner else definition.label
