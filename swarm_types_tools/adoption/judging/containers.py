"""Which types are collections, and which classes could have group methods."""

from mypy import nodes, types
from mypy.typevars import fill_typevars

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import elements

from ..program import Program, syntax


def item_type(collection: types.Type | None) -> types.ProperType | None:
    """Return the declared type of the elements of `collection`."""
    instance = elements.instance_of(collection) if collection else None
    if instance is None:
        return None
    base = fullnames.LAZY_SWARM if elements.is_swarm(instance) else "typing.Iterable"
    return types.get_proper_type(elements.argument_for(instance, base))


def item_type_of_class(cls: nodes.TypeInfo) -> types.ProperType | None:
    return item_type(fill_typevars(cls))


def is_known(typ: types.ProperType | None) -> bool:
    return not isinstance(typ, types.AnyType | None)


def is_collection(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` is no more than its elements, unlike a mapping, an iterator or a record."""
    if cls.has_base("typing.Mapping") or cls.tuple_type:
        return False
    is_abstract = cls.fullname in ("typing.Iterable", "typing.Reversible")
    return is_abstract or cls.has_base("typing.Collection")


def container_base(program: Program, cls: nodes.TypeInfo) -> nodes.TypeInfo | None:
    """Return the library's class that stores the elements of `cls`."""
    if not is_collection(cls):
        return None
    base = next((one for one in cls.mro if is_collection(one) and not program.is_own(one)), None)
    # An abstract base, such as `Sequence` or `Swarm`, leaves the storage to its subclass.
    if base is None or base.module_name == "typing" or base.fullname == fullnames.SWARM:
        return None
    return base


def own_class(program: Program, typ: types.Type | None) -> nodes.TypeInfo | None:
    """Return the class of `typ`, if that class could have group methods."""
    instance = elements.instance_of(typ) if typ else None
    return instance.type if instance and is_element(program, instance.type) else None


def is_element(program: Program, cls: nodes.TypeInfo) -> bool:
    if cls.is_protocol or cls.typeddict_type or cls.is_newtype:
        return False  # Its values need not inherit it.
    if "@" in cls.fullname:
        return False  # mypy names a class inside a function `Fish@12`. Each call makes a new one.
    return program.is_own(cls) and not _is_only_for_typing(program, cls)


def _is_only_for_typing(program: Program, info: nodes.TypeInfo) -> bool:
    cls = program.classes.get(info)
    if cls is None:
        return False
    bindings = cls.source.variables.bindings(cls.name)
    guards = [one.statement for one in bindings if syntax.is_type_checking(one.statement)]
    return any(cls.written in getattr(guard, "body", ()) for guard in guards)
