"""Which types are collections of one of the project's classes."""

from mypy import nodes, types

from swarm_types_mypy.model import elements

from .program import Program

_ABSTRACT = "typing.Iterable", "typing.Reversible"


def element_class(program: Program, collection: types.Type | None) -> nodes.TypeInfo | None:
    """Return the element class of `collection`, if it could have group methods."""
    # `members_of` would drop `None` under no_strict_optional, and that is no collection.
    proper = types.get_proper_type(collection)
    if isinstance(proper, types.UnionType):
        found = {element_class(program, item) for item in proper.items}
        return found.pop() if len(found) == 1 else None
    if isinstance(proper, types.TypeVarType):
        return element_class(program, proper.upper_bound)
    if not (isinstance(proper, types.Instance) and is_collection(proper.type)):
        return None
    item = elements.argument_for(proper, "typing.Iterable")
    instance = elements.instance_of(item) if item else None
    return instance.type if instance and is_element(program, instance.type) else None


def is_collection(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` is no more than its elements, unlike a mapping, an iterator or a record."""
    if cls.has_base("typing.Mapping") or cls.tuple_type:
        return False
    return cls.has_base("typing.Collection") or cls.fullname in _ABSTRACT


def is_element(program: Program, cls: nodes.TypeInfo) -> bool:
    # The values of these need not inherit them.
    is_nominal = not (cls.is_protocol or cls.typeddict_type or cls.is_newtype)
    # mypy names a local class `Fish@12`.
    is_reachable = "@" not in cls.fullname and cls not in program.typing_only
    return is_nominal and is_reachable and program.is_own(cls)
