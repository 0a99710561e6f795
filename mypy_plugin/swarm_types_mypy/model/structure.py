"""Which elements a structural extension is for: one of a protocol, a TypedDict or a union.

mypy's subtyping says which elements fit. Python goes by names alone, and `Shape.fit` says what it
will find. `swarm_types._structure` is that same rule over classes.
"""

from enum import IntEnum
from typing import NamedTuple

from mypy import nodes, types
from mypy.erasetype import erase_typevars
from mypy.subtypes import is_subtype
from mypy.typevars import fill_typevars_with_any

from ..internals.checker import Checker
from . import binding, elements, lookup
from .records import NONE, Definition
from .registry import Registry

Member = nodes.TypeInfo | None
"""A member of a union. `None` stands for itself."""


class Fit(IntEnum):
    """What a class shows Python of whether its instances fit."""

    NO = 0
    OPEN = 1
    """It does not declare a member, but its methods may set that on an instance."""
    DECLARED = 2


class Shape(NamedTuple):
    """What an extension extends: the members of a union, or else one class."""

    members: tuple[Member, ...]

    @property
    def is_structural(self) -> bool:
        first, *others = self.members
        return bool(others or first is None or first.is_protocol or first.typeddict_type)

    @property
    def fullnames(self) -> tuple[str, ...]:
        return tuple(one.fullname if one else NONE for one in self.members)

    @property
    def label(self) -> str:
        return " | ".join(one.name if one else NONE for one in self.members)

    @property
    def type(self) -> types.Type:
        """The type of the elements, with `Any` for each type argument."""
        return types.UnionType.make_union([type_of(one) for one in self.members])

    def takes(self, element: types.Type) -> bool:
        """Tell if mypy takes all values of the type `element` to fit."""
        return all(any(_takes(wanted, one) for wanted in self.members) for one in cases(element))

    def surely_takes(self, element: types.Type) -> bool:
        """Like `takes`, but not through a `__getattr__` or a base of type `Any`, which fit all."""
        return all(
            any(_takes(wanted, one) and _has_members(one, wanted) for wanted in self.members)
            for one in cases(element)
        )

    def fit(self, element: types.Type) -> Fit:
        """Tell how Python will find `element` to fit. It may find `NO` where this says `OPEN`."""
        return min(max(_fit(one, wanted) for wanted in self.members) for one in cases(element))

    def undeclared(self, element: types.Type) -> list[str]:
        """Return the members of protocols that `element` has, but in no class body."""
        return sorted(
            {
                name
                for one in cases(element)
                for wanted in self.members
                if wanted and wanted.is_protocol and _takes(wanted, one)
                for name in _missing(one, wanted)
            }
        )


def shape_of(registry: Registry, extension: Definition) -> Shape:
    """Return what `extension` extends. The daemon may have deleted a class, which is left out."""
    names = extension.shape or (extension.owner,)
    found = {name: registry.find_class(name) for name in names}
    return Shape(tuple(cls for name, cls in found.items() if cls or name == NONE))


def extensions(
    registry: Registry, chk: Checker, element: types.Type, name: str, imported: set[str]
) -> dict[Definition, Shape]:
    """Return the `imported` structural extensions of `name`, to be compared with `element`."""
    found = {}
    for one in registry.structural.get(name, ()):
        is_offered = one.module in imported and one.module in registry.modules
        if is_offered and (shape := shape_of(registry, one)).members:
            found[one] = shape
            _depend_on_fit(registry, chk, element, shape)
    return found


def _depend_on_fit(registry: Registry, chk: Checker, element: types.Type, shape: Shape) -> None:
    """Have mypy check this code again if `element` may start or stop to fit."""
    instances = filter(None, map(elements.instance_of, cases(element)))
    classes = [*(one.type for one in instances), *filter(None, shape.members)]
    protocols = [one for one in shape.members if one and one.is_protocol]
    names = [name for one in protocols for name in one.protocol_members]
    symbols = filter(None, (cls.get(name) for cls in classes for name in names))
    used = [element, shape.type, *filter(None, (symbol.type for symbol in symbols))]
    bases = {base.fullname for cls in classes for base in cls.mro}
    registry.build.depend(chk, sorted(bases), used)
    registry.build.depend_on_members(chk, bases)


def type_of(member: Member) -> types.Type:
    """Return the type of the instances of a class, or of the values of a TypedDict."""
    if member is None:
        return types.NoneType()
    if member.typeddict_type:
        fallback = types.Instance(member, [])
        return erase_typevars(member.typeddict_type.copy_modified(fallback=fallback))
    return fill_typevars_with_any(member)


def cases(element: types.Type) -> list[types.ProperType]:
    """Return the types that a value of the type `element` may have: no union or type variable."""
    found = []
    for member in elements.members_of(element):
        is_variable = isinstance(member, types.TypeVarType)
        found += cases(binding.to_bounds(member)) if is_variable else [member]
    return found


def _takes(wanted: Member, case: types.ProperType) -> bool:
    # To mypy, a class with a base of type `Any` is a subtype of all classes.
    is_possible = (wanted and wanted.is_protocol) or _fit(case, wanted) is Fit.DECLARED
    return bool(is_possible) and is_subtype(case, type_of(wanted))


def _has_members(case: types.ProperType, wanted: Member) -> bool:
    instance = elements.instance_of(case)
    if not (instance and wanted and wanted.is_protocol):
        return True
    return all(map(instance.type.get, wanted.protocol_members))


def _fit(case: types.ProperType, wanted: Member) -> Fit:
    if wanted is None:
        return Fit.DECLARED if isinstance(case, types.NoneType) else Fit.NO
    instance = elements.instance_of(case)
    if wanted.typeddict_type:
        needed = _needed_keys(wanted.typeddict_type)
        has_keys = isinstance(case, types.TypedDictType) and needed <= case.items.keys()
        return Fit.DECLARED if has_keys else Fit.NO
    if instance and lookup.passes_for(instance.type, wanted.fullname):
        return Fit.DECLARED
    if not wanted.is_protocol:
        return Fit.NO
    missing = _missing(case, wanted)
    if not missing:
        return Fit.DECLARED
    # Python looks for a special method only in the class.
    is_special = any(name.startswith("__") for name in missing)
    may_set = isinstance(case, types.Instance) and not case.type.is_protocol
    return Fit.OPEN if may_set and not is_special else Fit.NO


def _missing(case: types.ProperType, protocol: nodes.TypeInfo) -> set[str]:
    instance = elements.instance_of(case)
    bases = instance.type.mro if instance else protocol.mro[-1:]
    return {
        name
        for name in protocol.protocol_members
        if not any(_declares(base, name) for base in bases)
    }


def _declares(cls: nodes.TypeInfo, name: str) -> bool:
    """Tell if `name` stands in a class body, and is not only set on `self`."""
    if name in (cls.slots or ()):
        return True
    symbol = cls.get(name)
    if symbol and symbol.implicit:  # mypy says so of a dataclass's field without a default, too.
        return isinstance(symbol.node, nodes.Var) and symbol.node.is_initialized_in_class
    return symbol is not None


def _needed_keys(typed_dict: types.TypedDictType) -> set[str]:
    """Return the keys that another TypedDict must declare, to pass for this one."""
    return typed_dict.items.keys() - (typed_dict.readonly_keys - typed_dict.required_keys)
