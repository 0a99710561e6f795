"""Whether a function is about the collection that it takes first, or that is just an input."""

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Body, Program, Routine, Use, syntax
from .containers import is_collection, item_type, own_class


def subject_element(program: Program, routine: Routine) -> nodes.TypeInfo | None:
    """Return the element class of the first parameter, if `routine` is about that collection."""
    found, first = set(), int(routine.running.is_class)
    for part in routine.defs:  # Every overload must require the same.
        is_required = part.arg_kinds[first : first + 1] == [nodes.ARG_POS]
        if not (is_required and isinstance(part.type, types.CallableType)):
            return None
        signature = part.type
        # `members_of` would drop `None` under no_strict_optional, and that is no collection.
        for member in types.flatten_nested_unions([signature.arg_types[first]]):
            found.add(_element(program, member))
    element = found.pop() if len(found) == 1 else None
    return element if element and _is_subject(program, routine, signature, element) else None


def _element(program: Program, collection: types.Type) -> nodes.TypeInfo | None:
    instance, item = elements.instance_of(collection), item_type(collection)
    is_fixed = isinstance(types.get_proper_type(collection), types.TupleType)
    if is_fixed or not (instance and item and is_collection(instance.type)):
        return None
    # An `Iterable[Fish | None]` takes any collection of fish, but a `list[Fish | None]` does not.
    is_mutable = any(map(instance.type.has_base, ("typing.MutableSequence", "typing.MutableSet")))
    items = [one for one in elements.members_of(item) if is_mutable or one != types.NoneType()]
    return own_class(program, items[0]) if len(items) == 1 else None


def _is_subject(
    program: Program, routine: Routine, signature: types.CallableType, element: nodes.TypeInfo
) -> bool:
    body, first = Body(routine.written), int(routine.running.is_class)
    names = [parameter.arg for parameter in syntax.positional(routine.written)]
    uses, is_at_home = body.uses(names[first]), routine.running.info is element
    if routine.owner and not is_at_home:
        # A method that needs its class, or makes an instance of it, serves that class.
        results = {own_class(program, one) for one in elements.members_of(signature.ret_type)}
        is_maker = any(routine.owner.info in result.mro for result in results if result)
        if is_maker or (first and (body.mentions(names[0]) or body.mentions("super"))):
            return False
    collection, *others = signature.arg_types[first:]
    rivals = [other for other in others if _is_container(other)]
    objects = [cls for other in others if (cls := own_class(program, other)) and not cls.is_enum]
    if Use.LOOPS in uses:  # Each object or container of the project may be the real subject.
        of_objects = [rival for rival in rivals if own_class(program, item_type(rival))]
        return is_at_home or len(objects) + len(rivals) + len(of_objects) < 2
    # To call the methods of one of the project's collection classes is to be its client.
    if rivals or own_class(program, collection):
        return False
    if uses & {Use.INDEXES, Use.OPERATES}:
        # A look at some elements, for the sake of another object, makes them its context.
        return all(element in cls.mro for cls in objects)
    return Use.MEASURES in uses or (Use.DELEGATES in uses and (not others or is_at_home))


def _is_container(typ: types.Type) -> bool:
    cls = instance.type if (instance := elements.instance_of(typ)) else None
    if cls is None or cls.tuple_type or cls.typeddict_type:
        return False
    return bool(item_type(typ)) and not any(map(cls.has_base, ("builtins.str", "builtins.bytes")))
