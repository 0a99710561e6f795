"""Finds rivals, which are unrelated definitions of one name, that a call may meet at run time.

The variables of the calling code then choose between them. That choice must be certain. And as a
swarm's element type may be any subclass of the declared one, it must be right for each subclass.
"""

from collections import defaultdict

from mypy import nodes, types
from mypy.subtypes import is_subtype
from mypy.typevars import fill_typevars_with_any

from ..definitions.overlaps import Overlaps
from ..definitions.written import Index, Written
from ..internals.checker import Checker
from ..model import binding, elements, lookup, records, structure
from ..model.records import Definition
from ..model.registry import Registry
from ..model.scope import Scope


class Rivals:
    """Looks for the rivals of `found`, the definitions that a call in `scope` sees on `cls`."""

    def __init__(
        self,
        registry: Registry,
        chk: Checker,
        scope: Scope,
        cls: nodes.TypeInfo,
        element: types.Type,
        found: list[Definition],
    ) -> None:
        """`element` is the declared element type, of which `cls` is the class."""
        self._registry = registry
        self._chk = chk
        self._scope = scope
        self._cls = cls
        self._element = element
        self._found = found
        self._resolved = found[0]
        self._is_held = any(one.is_extension and one.module in scope.held for one in found)

    def clash_below(self) -> str | None:
        """Say for which subclass the call would not run what it resolves to, or an override."""
        named = self._registry.extensions_named(self._resolved.name)
        extensions = [one for one in named if one.module in self._scope.imported]
        if not extensions or self._resolved.shape:
            return None
        for below in self._subclasses_at_risk(extensions):
            if why := self._clash_on(below):
                return f'The element type of this receiver may be "{below.name}". {why}'
        return None

    def _subclasses_at_risk(self, extensions: list[Definition]) -> list[nodes.TypeInfo]:
        """Return the subclasses of the element class on which one of `extensions` may clash.

        Such a class has one of them itself, or may inherit one through another base.
        """
        imported = self._scope.imported
        self._registry.build.depend_on_members(self._chk, imported)
        extended = filter(None, (self._registry.find_class(one.owner) for one in extensions))
        mixed = filter(_has_several_bases, _classes_in_sight(self._chk, imported))
        return [
            cls
            for cls in dict.fromkeys([*extended, *mixed])
            if cls is not self._cls and lookup.passes_for(cls, self._cls.fullname)
        ]

    def _clash_on(self, below: nodes.TypeInfo) -> str | None:
        """Say why an extension for the subclass `below` clashes with another definition."""
        registry, imported = self._registry, self._scope.imported
        needs = [*lookup.dependencies(below), *(f"{one}.{records.SYMBOL}" for one in imported)]
        registry.build.depend(self._chk, needs, [fill_typevars_with_any(below)])
        found = lookup.definitions(registry, below, self._resolved.name, imported)
        if not any(one.is_extension for one in found):
            return None
        counted = [one for one in found if one.is_extension or not self._wins_over(one, below)]
        return lookup.clash(registry, below, counted)

    def overlap(self, receiver: types.Instance) -> str | None:
        """Say for which element type a structural extension makes the call uncertain."""
        registry, chk, imported = self._registry, self._chk, self._scope.imported
        name = self._resolved.name
        structural = [one for one in registry.structural.get(name, ()) if one.module in imported]
        if not structural:
            return None
        overlaps = Overlaps(registry, chk, imported)
        for element in dict.fromkeys([self._element, *structure.cases(self._element)]):
            if why := overlaps.doubt(element, self._resolved):
                return why
        registry.build.depend_on_members(chk, imported)
        for cls in _classes_in_sight(chk, imported):
            if len(structural) == 1 and not lookup.definitions(registry, cls, name, imported):
                continue
            below = structure.type_of(cls)
            registry.build.depend_on_members(chk, {base.fullname for base in cls.mro})
            if self._may_hold(receiver, below) and (why := overlaps.doubt(below, self._resolved)):
                return f'The element type of this receiver may be "{cls.name}". {why}'
        return None

    def _may_hold(self, receiver: types.Instance, below: types.Type) -> bool:
        """Tell if a collection of `below` can be upcast to `receiver`."""
        declared = elements.element_of(self._chk, receiver)
        arguments = [below if one == declared else one for one in receiver.args]
        narrower = receiver.copy_modified(args=arguments)
        return narrower != receiver and is_subtype(narrower, binding.to_bounds(receiver))

    def _wins_over(self, method: Definition, below: nodes.TypeInfo) -> bool:
        """Tell if the resolved extension runs in place of `method`, on the subclass `below`.

        It does if it is held, unless the classes of the two meet only in a subclass.
        """
        if not self._is_held:
            return False
        classes = {base.fullname: base for base in lookup.lineage(self._registry, below)}
        chain = lookup.overridden(self._registry, self._resolved)
        *_, root = (classes[one.owner] for one in chain if one.owner in classes)
        owner = classes[method.owner]
        return lookup.passes_for(owner, root.fullname) or lookup.passes_for(root, owner.fullname)

    def doubt(self, index: Index) -> str | None:
        """Say which extension the runtime could not tell from what the call resolves to."""
        written = index.named(self._resolved.name)
        needs = [f"{one.module}.{records.SYMBOL}" for one in written]
        self._registry.build.depend(self._chk, needs, [])
        if not self._chk.options.mypyc and not any(map(self._is_unsure, written)):
            return None
        applicable = self._applicable(index, written)
        rival = self._rival_in_reach(applicable) or self._twin_in_reach(applicable)
        return self._explain(rival) if rival else None

    def _is_unsure(self, written: Written) -> bool:
        """Tell if the runtime may count an extension, though no variable certainly holds it."""
        if written.module in self._scope.held:
            return False
        return self._scope.is_nearby(written.module) or self._may_be_held(written)

    def _applicable(self, index: Index, written: list[Written]) -> list[Written]:
        """Return those of the extensions `written` that may be for the elements of the receiver."""
        owners = self._possible_owners()
        if self._resolved.shape and not self._is_held:
            # Any class may fit a structural extension, and a swarm may have been upcast from it.
            return written
        return [
            one for one in written if one.owner in owners or index.fitted_by(one, self._element)
        ]

    def _explain(self, rival: Written) -> str:
        """Say why the runtime might choose `rival`, and what to write."""
        start = f'"{self._resolved.label}" has the rival "{rival.module}.{rival.function}", and'
        if self._chk.options.mypyc:
            return (
                f"{start} code that mypyc compiles cannot choose between rivals; "
                f"call {self._resolved.label}(items)"
            )
        if rival.module in self._scope.doubtful or not self._resolved.is_extension:
            return (
                f'{start} this module may hold "{rival.module}" or its package at run time; '
                f"call {self._resolved.label}(items), or give one another name="
            )
        module = self._resolved.module
        return (
            f"{start} at run time this module holds only their package; write "
            f'"import {module} as {module.rpartition(".")[2]}_extensions  # noqa: F401"'
        )

    def _possible_owners(self) -> set[str]:
        """Return the names of the bases of the element type, and of its subclasses in sight."""
        imported = self._scope.imported
        self._registry.build.depend_on_members(self._chk, imported)
        in_sight = _classes_in_sight(self._chk, imported)
        below = [cls for cls in in_sight if lookup.passes_for(cls, self._cls.fullname)]
        lineages = (lookup.lineage(self._registry, cls) for cls in (self._cls, *below))
        return {base.name for lineage in lineages for base in lineage}

    def _rival_in_reach(self, written: list[Written]) -> Written | None:
        """Return an extension of another family that the runtime would count too."""
        family = {
            (above.module, above.attribute)
            for one in self._found
            for above in lookup.overridden(self._registry, one)
        }
        for one in written:
            # By its name alone, an override may belong to any extension.
            is_related = one.overrides and self._resolved.is_extension
            if is_related or (one.module, one.function) in family:
                continue
            is_nearby = self._scope.is_nearby(one.module) and not self._is_held
            if is_nearby or self._may_be_held(one):
                return one
        return None

    def _twin_in_reach(self, written: list[Written]) -> Written | None:
        """Return one of two overrides for one class, of which the runtime would count both."""
        by_owner: dict[str, dict[str, Written]] = defaultdict(dict)
        for one in written:
            if one.overrides:
                by_owner[one.owner][one.module] = one
        for twins in (found for found in by_owner.values() if len(found) > 1):
            others = [one for one in twins.values() if one.module != self._resolved.module]
            nearby = [one for one in twins.values() if self._scope.is_nearby(one.module)]
            is_open = len(nearby) > 1 and self._scope.held.isdisjoint(twins)
            for one in others:
                if self._may_be_held(one) or (is_open and one in nearby):
                    return one
        return None

    def _may_be_held(self, written: Written) -> bool:
        # Code that mypyc compiles has no frame, so the runtime would ask whoever called that code.
        return self._chk.options.mypyc or written.module in self._scope.doubtful


def _classes_in_sight(chk: Checker, imported: set[str]) -> list[nodes.TypeInfo]:
    """Return the classes that this module names, or its imports define."""
    return [
        symbol.node
        for module in sorted(imported & chk.modules.keys())
        for symbol in chk.modules[module].names.values()
        if isinstance(symbol.node, nodes.TypeInfo)
        if module in (symbol.node.module_name, chk.tree.fullname)
    ]


def _has_several_bases(cls: nodes.TypeInfo) -> bool:
    return any(len(base.bases) > 1 for base in cls.mro)
