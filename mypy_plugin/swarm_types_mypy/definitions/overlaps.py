"""Finds where a structural extension and another definition of its name apply to the same elements.

Two structural extensions may share a name, and so may a group method, as long as Python can tell
from a swarm's element type which one is meant.
"""

from typing import NamedTuple

from mypy import types

from ..internals.checker import Checker
from ..model import elements, lookup, structure
from ..model.records import Definition
from ..model.registry import Registry
from ..model.structure import Fit, Shape


class Overlaps(NamedTuple):
    """Compares the definitions that code with these imports can see."""

    registry: Registry
    chk: Checker
    imported: set[str]

    def clash(self, element: types.Type, name: str) -> str | None:
        """Say which two unrelated definitions of `name` apply to `element`."""
        shapes = self._shapes(element, name)
        fitting = [one for one, shape in shapes.items() if shape.surely_takes(element)]
        return self._with_unrelated(element, fitting[0], fitting) if fitting else None

    def clash_of_any_name(self, element: types.Type) -> str | None:
        shared = [name for name in self.registry.structural if len(self.registry.named(name)) > 1]
        clashes = (self.clash(element, name) for name in sorted(shared))
        return next(filter(None, clashes), None)

    def doubt(self, element: types.Type, resolved: Definition) -> str | None:
        """Say why a swarm that was made with `element` might not run the family of `resolved`."""
        if why := self.clash(element, resolved.name):
            return why
        shapes = self._shapes(element, resolved.name)
        is_declared = not resolved.shape or any(
            shape.fit(element) is Fit.DECLARED
            for one, shape in shapes.items()
            if self._are_related(one, resolved)
        )
        for other, shape in shapes.items():
            fit = Fit.NO if self._are_related(other, resolved) else shape.fit(element)
            if fit is Fit.DECLARED:
                return self._looks_alike(element, resolved, other, shape)
            if fit is Fit.OPEN and not (is_declared or self._nominal(element, resolved.name)):
                return self._undeclared(element, resolved, other)
        return None

    def _shapes(self, element: types.Type, name: str) -> dict[Definition, Shape]:
        return structure.extensions(self.registry, self.chk, element, name, self.imported)

    def _nominal(self, element: types.Type, name: str) -> list[Definition]:
        return [
            one
            for cls in elements.element_classes(self.chk, element)
            for one in lookup.definitions(self.registry, cls.type, name, self.imported)
        ]

    def _are_related(self, one: Definition, other: Definition) -> bool:
        return lookup.family(self.registry, one) == lookup.family(self.registry, other)

    def _with_unrelated(
        self, element: types.Type, extension: Definition, fitting: list[Definition]
    ) -> str | None:
        for other in [*self._nominal(element, extension.name), *fitting]:
            if not self._are_related(extension, other):
                can_override = other.is_extension and not other.shape
                fix = "overrides= or another name=" if can_override else "another name="
                return (
                    f'Group method "{other.name}" of {self.chk.format(element)} has two unrelated '
                    f"definitions, {_described(extension)} and {_described(other)}; give one {fix}"
                )
        return None

    def _looks_alike(
        self, element: types.Type, resolved: Definition, other: Definition, shape: Shape
    ) -> str:
        return (
            f'Python cannot tell "{resolved.label}" from "{other.label}", as '
            f'{self.chk.format(element)} has all the names of "{shape.label}", though with other '
            "types; give one another name="
        )

    def _undeclared(self, element: types.Type, resolved: Definition, other: Definition) -> str:
        undeclared = structure.shape_of(self.registry, resolved).undeclared(element)
        names = " and ".join(f'"{name}"' for name in undeclared)
        return (
            f'Python cannot tell "{resolved.label}" from "{other.label}", as '
            f"{self.chk.format(element)} does not declare {names}; "
            "annotate that in the class body, or give one another name="
        )


def _described(definition: Definition) -> str:
    target = f' for "{definition.shape_label}"' if definition.shape else ""
    return f'"{definition.label}"{target}'
