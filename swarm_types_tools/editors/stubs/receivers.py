"""Narrow a group method's first parameter to collections of its own class.

The annotation may be wider, as in an override that takes `Group[Fish]`. The lookup goes by the
class that defines a method, but in the stub only the type of `self` can express that class.
"""

from mypy import types
from mypy.expandtype import expand_type
from mypy.typeops import get_all_type_vars
from mypy.typevars import fill_typevars

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import elements, statements
from swarm_types_mypy.model.structure import Shape

from .imports import Imports

ANY = types.AnyType(types.TypeOfAny.special_form)

_BASES_WITH_ELEMENTS = (
    fullnames.QUERY_SET,
    fullnames.LAZY_SWARM,
    "typing.Iterable",
    "typing.AsyncIterable",
)


def for_elements(
    shape: Shape,
    call: types.CallableType,
    self_type: types.TypeVarType | None,
    imports: Imports,
) -> tuple[types.Type | None, types.Type, types.CallableType]:
    """Return the narrowed receiver of `call`, its element type, and `call` to match.

    The receiver is `None` if the annotation has no element type to narrow, as with `Sized`.
    """
    shape = _as_importable(shape, imports)
    cls = next(filter(None, shape.members))
    element = shape.type if shape.is_structural else fill_typevars(cls)
    bounded: dict[types.TypeVarId, types.Type] = {}
    if self_type:
        element = bounded[self_type.id] = _bounded(self_type, shape)
    for container in _containers(call):
        if isinstance(container, types.TypeVarType) and not _element_of(container):
            # The result may be the receiver itself, so the variable must stay.
            bound = types.Instance(imports.collection, [shape.type])
            bounded[container.id] = container.copy_modified(upper_bound=bound)
        for declared in elements.members_of(_element_of(container) or ANY):
            if isinstance(declared, types.TypeVarType) and not _is_within(declared, shape, imports):
                bounded[declared.id] = _bounded(declared, shape)
    call = expand_type(call, bounded)
    containers = _containers(call)
    if not containers or not all(map(_element_of, containers)):
        return None, element, call
    # `Self` gets its meaning from the receiver, even if the source does not name it there.
    is_self_loose = bool(self_type) and not get_all_type_vars(call.arg_types[0])
    narrowed = []
    for container in containers:
        declared_type = _element_of(container)
        assert declared_type
        is_kept = _is_within(declared_type, shape, imports) and not is_self_loose
        if isinstance(container, types.Instance) and not is_kept:
            arguments = [
                element if argument == declared_type else argument for argument in container.args
            ]
            if container.type.fullname == fullnames.QUERY_SET:  # Its rows need not be models.
                arguments[1] = container.args[1]
            container = container.copy_modified(args=arguments)
        narrowed.append(container)
    return types.UnionType.make_union(narrowed), element, call


def _containers(call: types.CallableType) -> list[types.ProperType]:
    has_receiver = call.arg_kinds and call.arg_kinds[0].is_positional()
    return elements.members_of(call.arg_types[0]) if has_receiver else []


def _element_of(container: types.Type) -> types.Type | None:
    instance = elements.instance_of(container)
    if instance is None:
        return None
    declared = (elements.argument_for(instance, base) for base in _BASES_WITH_ELEMENTS)
    return next(filter(None, declared), None) or statements.model_of(instance)


def _as_importable(shape: Shape, imports: Imports) -> Shape:
    """Return `shape` with the nearest base in place of each class that the stub cannot import."""
    members = [
        cls and next(base for base in cls.mro if imports.find(base) and base.name != "_TypedDict")
        for cls in shape.members
    ]
    return Shape(tuple(dict.fromkeys(members)))


def _is_within(element: types.Type, shape: Shape, imports: Imports) -> bool:
    """Tell if `element`, as the stub can write it, admits only what fits `shape`."""
    if shape.is_structural:
        return shape.takes(element) and not isinstance(
            types.get_proper_type(element), types.AnyType
        )
    (fullname,) = shape.fullnames
    return all(
        instance and instance.type.has_base(fullname) and imports.find(instance.type)
        for instance in map(elements.instance_of, elements.members_of(element))
    )


def _bounded(variable: types.TypeVarType, shape: Shape) -> types.TypeVarType:
    name = f"Some{shape.label}" if variable.id.is_self() else variable.name
    unset = types.AnyType(types.TypeOfAny.from_omitted_generics)
    return types.TypeVarType(name, name, variable.id, [], shape.type, unset)
