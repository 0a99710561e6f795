"""Checks that an extension is compatible with those that it overrides.

mypy checks the overrides of methods, but extensions are plain functions to it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mypy import nodes, types
from mypy.subtypes import is_subtype
from mypy.typevars import fill_typevars_with_any

from ..internals.checker import Checker
from ..model import binding, elements, lookup, records, structure
from ..model.records import Definition
from ..model.registry import Registry
from ..model.scope import imports_of

Signatures = list[types.CallableType]


class Overrides(NamedTuple):
    """Compares the extensions that the module being checked can see."""

    registry: Registry
    chk: Checker
    context: nodes.Context

    def problem_of_definition(
        self, owner: nodes.TypeInfo, new: Definition, signatures: Signatures
    ) -> str | None:
        """Say which extension for a base or a subclass of `owner` is incompatible with `new`."""
        if not (new.overrides and signatures):
            return None
        seen = self._depend_on(self._imported() | self._homes(new))
        instances = structure.type_of(owner)
        shapes = structure.extensions(self.registry, self.chk, instances, new.name, seen)
        structural = [old for old, shape in shapes.items() if shape.takes(instances)]
        above = [*lookup.definitions(self.registry, owner, new.name, seen), *structural]
        return (
            _unfit_owner(owner, new, shapes, above)
            or self._incompatible_above(owner, new, signatures, above)
            or self._incompatible_below(new, signatures, seen)
        )

    def _incompatible_above(
        self,
        owner: nodes.TypeInfo,
        new: Definition,
        signatures: Signatures,
        above: list[Definition],
    ) -> str | None:
        """Say which of the definitions `above` takes a call that `new`, its override, does not."""
        for old in above:
            if not self._are_related(new, old) or self._comes_later(old, new):
                continue
            if not self._serves(owner, signatures, self._of(old)):
                return (
                    f'Signature of "{new.label}" incompatible with "{old.label}", '
                    "which it overrides"
                )
        return None

    def _incompatible_below(
        self, new: Definition, signatures: Signatures, seen: set[str]
    ) -> str | None:
        """Say which override for a subclass, in a module of `seen`, cannot stand in for `new`."""
        for low in self._not_compared_with(new, seen):
            cls = self.registry.find_class(low.owner)
            if cls is None:
                continue
            instance = fill_typevars_with_any(cls)
            self.registry.build.depend(self.chk, lookup.dependencies(cls), [instance])
            is_below = lookup.passes_for(cls, new.owner)
            if is_below and not self._serves(cls, self._of(low), signatures):
                return (
                    f'Signature of "{new.label}" incompatible with "{low.label}", '
                    f'which overrides it for "{cls.name}"'
                )
        return None

    def _not_compared_with(self, new: Definition, seen: set[str]) -> Iterator[Definition]:
        """Yield the relatives of `new`, each for a class, that may have been checked without it."""
        for other in self.registry.named(new.name):
            if other.shape or other.module not in seen:
                continue
            if self._are_related(other, new) and not self._saw(other, new):
                yield other

    def problem_of_element(self, cls: nodes.TypeInfo) -> str | None:
        """Say which two overrides for the element class `cls` are incompatible.

        These are the pairs that could not be compared where they were defined: their classes meet
        only in `cls`, or their modules meet only in the imports of this one.
        """
        registry = self.registry
        if not (registry.extensions or registry.build.tracks_targets):
            return None
        imported = self._depend_on(self._imported())
        # The dependency above makes the daemon check this again if an import gains an extension.
        if not registry.extensions:
            return None
        for name in lookup.names(registry, cls):
            found = self._with_overridden(cls, name, imported)
            if found and (problem := self._incompatible_for(cls, found)):
                return problem
        return None

    def _with_overridden(
        self, cls: nodes.TypeInfo, name: str, imported: set[str]
    ) -> list[Definition]:
        """Return the definitions of `name` for `cls`, or none if no imported one is an override.

        They include those that the overrides name, whose modules this one may not import.
        """
        offered = lookup.definitions(self.registry, cls, name, imported)
        if not any(found.overrides for found in offered):
            return []
        homes = self._depend_on({home for found in offered for home in self._homes(found)})
        return lookup.definitions(self.registry, cls, name, imported | homes)

    def _incompatible_for(self, cls: nodes.TypeInfo, found: list[Definition]) -> str | None:
        """Say which of the definitions `found` takes a call that the nearest one does not."""
        new, *others = found
        lineage = lookup.lineage(self.registry, cls)
        owner = next(base for base in lineage if base.fullname == new.owner)
        for old in others:
            if self._were_compared(owner, new, old) or not self._are_related(new, old):
                continue
            if not self._serves(cls, self._of(new), self._of(old)):
                fix = f'override "{new.name}" for "{cls.name}"'
                if owner is cls:
                    fix = "make it take every call that the other takes"
                return (
                    f'For "{cls.name}", "{new.label}" runs in place of "{old.label}", '
                    f"with which it is incompatible; {fix}"
                )
        return None

    def _were_compared(self, owner: nodes.TypeInfo, new: Definition, old: Definition) -> bool:
        """Tell if `problem_of_definition` has compared `new`, which is for `owner`, with `old`."""
        if not lookup.passes_for(owner, old.owner):
            return False
        return self._saw(new, old) or self._saw(old, new)

    def _imported(self) -> set[str]:
        return imports_of(self.registry, self.chk.tree).at_top_level.imported

    def _depend_on(self, modules: set[str]) -> set[str]:
        self.registry.build.depend_on_symbol(self.chk, modules, records.SYMBOL)
        return modules

    def _homes(self, extension: Definition) -> set[str]:
        """Return the modules of `extension` and of the function that it names in `overrides=`."""
        named = self.registry.extensions.get(extension.overrides or "")
        return {extension.module, named.module} if named else {extension.module}

    def _saw(self, checked: Definition, other: Definition) -> bool:
        """Tell if `other` was certainly known when mypy checked the definition `checked`."""
        return other.module in self._homes(checked) and not self._comes_later(other, checked)

    def _comes_later(self, one: Definition, other: Definition) -> bool:
        """Tell if `one` stands below `other` in this module, and so may have no type yet."""
        if not one.module == other.module == self.chk.tree.fullname:
            return False
        first, second = (self.chk.tree.names[side.attribute].node for side in (other, one))
        return bool(first and second and first.line < second.line)

    def _are_related(self, one: Definition, other: Definition) -> bool:
        families = {lookup.family(self.registry, side) for side in (one, other)}
        # One function may stand under several `@extend`.
        are_two = one.owner != other.owner and one.fullname != other.fullname
        return one.is_extension and are_two and len(families) == 1

    def _of(self, extension: Definition) -> Signatures:
        function = binding.function_type(self.chk, extension, self.context)
        self.registry.build.depend(self.chk, [extension.fullname], [function])
        return binding.signatures(self.chk, function, self.context)

    def _serves(self, cls: nodes.TypeInfo, new: Signatures, above: Signatures) -> bool:
        """Tell if `new` takes every call on a collection of `cls` that resolves to `above`."""
        if not new:
            return True
        return all(
            self._serves_on(cls, container, new, old)
            for old in above
            for container in _containers(old)
        )

    def _serves_on(
        self,
        cls: nodes.TypeInfo,
        container: types.Instance,
        new: Signatures,
        old: types.CallableType,
    ) -> bool:
        """Tell if `new` takes every call that `old` takes on one of its kinds of container."""
        # The override must take the same kind of container, but only with elements of `cls`.
        receiver = self._holding(container, fill_typevars_with_any(cls))
        if expected := binding.bind(old, receiver):
            bound = [binding.bind(signature, receiver) for signature in new]
        else:
            # The container is invariant, like `list`, so the old signature rejects this receiver.
            # Bind each signature to the container that it declares.
            expected = binding.bind(old, container)
            bound = [binding.bind(one, _first(one)) for one in new if one.arg_types]
        if expected is None:
            return True
        return any(is_subtype(signature, expected) for signature in bound if signature)

    def _holding(self, container: types.Instance, element: types.Type) -> types.Instance:
        """Return `container` with `element` in place of its own element type."""
        declared = elements.element_of(self.chk, container)
        arguments = [element if argument == declared else argument for argument in container.args]
        return container.copy_modified(args=arguments)


def _unfit_owner(
    owner: nodes.TypeInfo,
    new: Definition,
    structural: Iterable[Definition],
    above: list[Definition],
) -> str | None:
    """Say so if `new` overrides a structural extension that does not apply to its own class."""
    if any(old.fullname == new.overrides for old in above):
        return None
    for old in structural:
        if old.fullname == new.overrides:
            return (
                f'"{owner.name}" does not fit "{old.shape_label}", so "{new.label}" cannot '
                f'override "{old.label}"; replace overrides= with a name of its own'
            )
    return None


def _containers(signature: types.CallableType) -> list[types.Instance]:
    """Return each kind of container that `signature` takes as its receiver."""
    if not signature.arg_types:
        return []
    taken = map(elements.instance_of, elements.members_of(_first(signature)))
    return [container for container in taken if container]


def _first(signature: types.CallableType) -> types.Type:
    return binding.to_bounds(signature.arg_types[0])
