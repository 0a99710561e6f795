"""Checks that an extension is compatible with those that it overrides.

mypy checks the overrides of methods, but extensions are plain functions to it.
"""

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
        for old in shapes:
            if old.fullname == new.overrides and all(one.fullname != old.fullname for one in above):
                return (
                    f'"{owner.name}" does not fit "{old.shape_label}", so "{new.label}" cannot '
                    f'override "{old.label}"; replace overrides= with a name of its own'
                )
        for old in above:
            is_due = self._are_related(new, old) and not self._comes_later(old, new)
            if is_due and not self._serves(owner, signatures, self._of(old)):
                return (
                    f'Signature of "{new.label}" incompatible with "{old.label}", '
                    "which it overrides"
                )
        for low in self.registry.named(new.name):
            is_due = low.module in seen and self._are_related(low, new) and not self._saw(low, new)
            cls = self.registry.find_class(low.owner) if is_due and not low.shape else None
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
            offered = lookup.definitions(registry, cls, name, imported)
            if not any(found.overrides for found in offered):
                continue
            homes = self._depend_on({home for found in offered for home in self._homes(found)})
            new, *others = lookup.definitions(registry, cls, name, imported | homes)
            lineage = lookup.lineage(registry, cls)
            owner = next(base for base in lineage if base.fullname == new.owner)
            for old in others:
                is_above = lookup.passes_for(owner, old.owner)
                has_met = is_above and (self._saw(new, old) or self._saw(old, new))
                if has_met or not self._are_related(new, old):
                    continue
                if not self._serves(cls, self._of(new), self._of(old)):
                    fix = f'override "{name}" for "{cls.name}"'
                    if owner is cls:
                        fix = "make it take every call that the other takes"
                    return (
                        f'For "{cls.name}", "{new.label}" runs in place of "{old.label}", '
                        f"with which it is incompatible; {fix}"
                    )
        return None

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
        instance = fill_typevars_with_any(cls)
        for old in above if new else ():
            taken = elements.members_of(_first(old)) if old.arg_types else []
            for container in filter(None, map(elements.instance_of, taken)):
                # The override must take the same kind of container as the old signature, but only
                # with elements of `cls`.
                element = elements.element_of(self.chk, container)
                arguments = [
                    instance if argument == element else argument for argument in container.args
                ]
                receiver = container.copy_modified(args=arguments)
                expected = binding.bind(old, receiver)
                bound = [binding.bind(signature, receiver) for signature in new]
                # The container is invariant, like `list`, so the old signature rejects this
                # receiver. Bind each signature to the container that it declares.
                if expected is None:
                    expected = binding.bind(old, container)
                    bound = [
                        binding.bind(signature, _first(signature))
                        for signature in new
                        if signature.arg_types
                    ]
                if expected and not any(
                    signature and is_subtype(signature, expected) for signature in bound
                ):
                    return False
        return True


def _first(signature: types.CallableType) -> types.Type:
    return binding.to_bounds(signature.arg_types[0])
