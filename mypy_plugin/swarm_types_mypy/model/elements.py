"""The element type of a receiver, and the class that an element type stands for."""

from mypy import nodes, types
from mypy.maptype import map_instance_to_supertype
from mypy.typeops import make_simplified_union, tuple_fallback
from mypy.typevars import fill_typevars

from .. import fullnames
from ..internals.checker import Checker
from . import statements


def instance_of(typ: types.Type) -> types.Instance | None:
    """Return the instance type whose attributes a value of type `typ` has."""
    typ = types.get_proper_type(typ)
    if isinstance(typ, types.TypeVarType):
        return instance_of(typ.upper_bound)
    if isinstance(typ, types.TupleType):
        return tuple_fallback(typ)
    if isinstance(typ, types.LiteralType | types.TypedDictType):
        return typ.fallback
    return typ if isinstance(typ, types.Instance) else None


def is_swarm(instance: types.Instance) -> bool:
    """Tell if `instance` knows its element type at run time, whether or not it is a collection."""
    return instance.type.has_base(fullnames.LAZY_SWARM)


def argument_for(instance: types.Instance, base: str) -> types.Type | None:
    """Return `E`, if `instance` inherits `base[E]`."""
    for cls in instance.type.mro:
        if cls.fullname == base:
            return map_instance_to_supertype(instance, cls).args[0]
    return None


def element_parameters(swarm: nodes.TypeInfo) -> list[int]:
    """Return which type parameters of a swarm class make up its element type."""
    generic = instance_of(fill_typevars(swarm))
    element = generic and argument_for(generic, fullnames.LAZY_SWARM)
    assert generic and element
    return [index for index, argument in enumerate(generic.args) if argument in members_of(element)]


def element_of(chk: Checker, receiver: types.Type) -> types.Type | None:
    """Return the declared type of the elements of `receiver`, if it has any."""
    instance = instance_of(receiver)
    if instance is None or any(map(instance.type.has_base, ("builtins.str", "builtins.bytes"))):
        return None
    proper = types.get_proper_type(receiver)
    if isinstance(proper, types.TupleType) and not is_swarm(instance):
        items = [item for item in proper.items if not isinstance(item, types.UnpackType)]
        if len(items) == len(proper.items):
            # The tuple's fallback may hold only a common base of the items, which is less exact.
            return make_simplified_union(items)
    for base in fullnames.LAZY_SWARM, "typing.Iterable":
        if nominal := argument_for(instance, base):
            return nominal
    if instance.type.has_readable_member("__iter__"):
        return chk.iterated_type(receiver)
    if instance.type.has_readable_member("__aiter__"):
        return chk.streamed_type(receiver)
    return statements.model_of(instance)


def members_of(element: types.Type) -> list[types.ProperType]:
    """Return the members of a union, or else `element` alone."""
    element = types.get_proper_type(element)
    if isinstance(element, types.UnionType):
        return [member for item in element.relevant_items() for member in members_of(item)]
    return [element]


def element_classes(chk: Checker, element: types.Type) -> list[types.Instance]:
    """Return the most specific classes that all values of type `element` inherit.

    There is none for a type such as `Any`, and there are several for an ambiguous union.
    """
    instances = _instances(chk, element)
    if not instances:
        return []
    if len(instances) == 1 and not instances[0].type.is_newtype:
        return instances
    classes = [instance.type for instance in instances]
    shared = most_specific_bases(classes)
    if [base.fullname for base in shared] == ["builtins.object"]:
        for number in "float", "complex":
            fullname = f"builtins.{number}"
            if all(cls.has_base(fullname) or number in promotions(cls) for cls in classes):
                return [chk.instance(fullname)]
    return [_as_base(instances, base) for base in shared]


def _instances(chk: Checker, element: types.Type) -> list[types.Instance]:
    found: list[types.Instance] = []
    for member in members_of(element):
        if isinstance(member, types.TypeVarType):
            more = _instances(chk, member.upper_bound)
        elif isinstance(member, types.NoneType):
            more = [chk.instance("builtins.object")]
        else:
            more = [instance] if (instance := instance_of(member)) else []
        if not more:
            return []
        found += more
    return found


def most_specific_bases(classes: list[nodes.TypeInfo]) -> list[nodes.TypeInfo]:
    """Return the classes that all `classes` inherit at run time, except bases of another one."""
    first, *others = classes
    shared = set(first.mro).intersection(*(other.mro for other in others))
    found: list[nodes.TypeInfo] = []
    for base in first.mro:
        is_inherited = not base.is_newtype and (base in classes or not is_virtual(base))
        if base in shared and is_inherited:
            found.append(base)
            shared.difference_update(base.mro)
    return found


def promotions(cls: nodes.TypeInfo) -> tuple[str, ...]:
    """Return the builtins that mypy promotes `cls` to, as it accepts an `int` for a `float`."""
    if cls.has_base("builtins.int"):
        return "float", "complex"
    return ("complex",) if cls.has_base("builtins.float") else ()


def is_virtual(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` may have subtypes that do not inherit it at run time, as a protocol does."""
    is_io_base = cls.module_name == "io" and cls.name.endswith("IOBase")
    return cls.is_protocol or cls.module_name in ("typing", "numbers") or is_io_base


def _as_base(instances: list[types.Instance], base: nodes.TypeInfo) -> types.Instance:
    mapped = [map_instance_to_supertype(instance, base) for instance in instances]
    if any(len(instance.args) != len(mapped[0].args) for instance in mapped):
        return mapped[0]
    columns = zip(*(instance.args for instance in mapped), strict=True)
    arguments = [
        make_simplified_union(column) if len(set(column)) > 1 else column[0] for column in columns
    ]
    return mapped[0].copy_modified(args=arguments)


def self_type(element: types.Type, cls: types.Instance) -> types.Type:
    """Return what `Self` means in a group method of `cls`, called on elements of `element`."""
    element = types.get_proper_type(element)
    instance = instance_of(element)
    is_exact = instance is not None and instance.type is cls.type
    if is_exact and isinstance(element, types.TypeVarType | types.TupleType):
        return element
    return cls.copy_modified(last_known_value=None)
