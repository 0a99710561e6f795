"""Says why a new swarm could not serve group calls with the element type that it is given."""

from typing import NamedTuple

from mypy import nodes, types
from mypy.errorcodes import ErrorCode

from .. import codes
from ..definitions.overlaps import Overlaps
from ..definitions.overrides import Overrides
from ..internals.checker import Checker
from ..model import elements, lookup
from ..model.registry import Registry
from ..model.scope import imports_of
from . import calls

Problem = tuple[str, ErrorCode]


class ElementTypes(NamedTuple):
    """Judges element types at the call `context`, which makes a swarm."""

    registry: Registry
    chk: Checker
    context: nodes.Context

    def problem(self, element: types.Type) -> Problem | None:
        """Return the first thing that is wrong with `element`."""
        for member in elements.members_of(element):
            if _is_reported(member):
                return None
            if why := _why_no_class(member):
                return f"The element type {self.chk.format(member)} {why}", codes.ELEMENT
        classes = elements.element_classes(self.chk, element)
        if not classes:
            return None
        if len(classes) > 1:
            names = " and ".join(f'"{cls.type.name}"' for cls in classes)
            return (
                f"The element type {self.chk.format(element)} is ambiguous, as its members share "
                f"{names}; name one of these",
                codes.ELEMENT,
            )
        return self._problem_of_class(classes[0]) or self._structural_clash(element)

    def _problem_of_class(self, instance: types.Instance) -> Problem | None:
        """Say which group method of the element class is abstract, or is overridden badly."""
        cls = instance.type
        needs = [*lookup.dependencies(cls), f"{cls.fullname}.(abstract)"]
        self.registry.build.depend(self.chk, needs, [instance])
        for name in sorted(calls.abstract_names(cls)):
            if lookup.by_attribute(self.registry, cls, name):
                return (
                    f'The element type "{cls.name}" leaves the group method "{name}" '
                    "abstract; name a class that implements it",
                    codes.ELEMENT,
                )
        why = Overrides(self.registry, self.chk, self.context).problem_of_element(cls)
        return (why, codes.DEFINITION) if why else None

    def _structural_clash(self, element: types.Type) -> Problem | None:
        """Say which structural extension clashes with another definition for `element`.

        It is reported here, as the swarm may be upcast and passed to code that sees only one of
        the two.
        """
        if not self.registry.structural:
            return None
        imported = imports_of(self.registry, self.chk.tree).at_top_level.imported
        why = Overlaps(self.registry, self.chk, imported).clash_of_any_name(element)
        return (why, codes.DEFINITION) if why else None


def _is_reported(typ: types.ProperType) -> bool:
    """Tell if `typ` is the `Any` that mypy puts in the place of a type with an error."""
    return isinstance(typ, types.AnyType) and typ.type_of_any == types.TypeOfAny.from_error


def _why_no_class(member: types.ProperType) -> str | None:
    if isinstance(member, types.TypeVarType):
        return "is a type variable, which has no value at run time; pass its class, as in of=cls"
    if isinstance(member, types.NoneType | types.TypeType):
        return None
    instance = elements.instance_of(member)
    if instance is None or isinstance(member, types.LiteralType):
        return "is not a class; name the class of the elements"
    if instance.type.is_newtype:
        return f'is a NewType, which is not a class; name "{instance.type.mro[1].name}"'
    if elements.is_virtual(instance.type) and not instance.type.is_protocol:
        return (
            "has subtypes that are not its subclasses; "
            "name a class that the elements inherit, or a Protocol"
        )
    return None
