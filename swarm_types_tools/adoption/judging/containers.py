"""Which types are collections, and which classes could have group methods."""

import ast

from mypy import nodes, types
from mypy.typevars import fill_typevars

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import elements

from ..program import Program


def item_type(collection: types.Type | nodes.TypeInfo | None) -> types.ProperType | None:
    """Return the declared type of the elements of a type or a class."""
    typ = fill_typevars(collection) if isinstance(collection, nodes.TypeInfo) else collection
    instance = elements.instance_of(typ) if typ else None
    base = fullnames.SWARM if instance and elements.is_swarm(instance) else "typing.Iterable"
    return types.get_proper_type(instance and elements.argument_for(instance, base))


def is_collection(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` is no more than its elements, unlike a mapping, an iterator or a record."""
    is_abstract = cls.fullname in ("typing.Iterable", "typing.Reversible")
    is_more = cls.has_base("typing.Mapping") or cls.tuple_type
    return not is_more and (cls.has_base("typing.Collection") or is_abstract)


def container_base(program: Program, cls: nodes.TypeInfo) -> nodes.TypeInfo | None:
    """Return the library's class that stores the elements of `cls`."""
    base = next((one for one in cls.mro if is_collection(one) and not program.is_own(one)), None)
    return base if base and base.module_name != "typing" and is_collection(cls) else None


def own_class(program: Program, typ: types.Type | None) -> nodes.TypeInfo | None:
    """Return the class of `typ`, if that class could have group methods."""
    instance = elements.instance_of(typ) if typ else None
    return instance.type if instance and is_element(program, instance.type) else None


def is_element(program: Program, cls: nodes.TypeInfo) -> bool:
    found = program.classes.get(cls)
    is_for_typing = found is not None and any(
        found.written in guard.body and ast.unparse(guard.test).endswith("TYPE_CHECKING")
        for guard in found.source.module.body
        if isinstance(guard, ast.If)
    )
    # The values of these need not inherit them. mypy names a local class `Fish@12`.
    is_nominal = not (cls.is_protocol or cls.typeddict_type or cls.is_newtype)
    return is_nominal and "@" not in cls.fullname and not is_for_typing and program.is_own(cls)
