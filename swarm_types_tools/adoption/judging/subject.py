"""Whether a function is about the collection that it takes first, or that is just an input."""

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Body, Program, Routine, Use
from .containers import is_collection, item_type, own_class


def subject_element(program: Program, routine: Routine) -> nodes.TypeInfo | None:
    """Return the element class of the first parameter, if `routine` is about that collection."""
    element = _first_parameters_element(program, routine)
    if element is None:
        return None
    call = _Call(program, routine, element)
    if call.serves_another_class():
        return None
    return element if call.is_about_the_collection() else None


def _first_parameters_element(program: Program, routine: Routine) -> nodes.TypeInfo | None:
    """Every overload must require a collection of the same class."""
    found, index = set(), routine.collection_index
    for overload in routine.defs:
        is_required = overload.arg_kinds[index : index + 1] == [nodes.ARG_POS]
        if not (is_required and isinstance(overload.type, types.CallableType)):
            return None
        # `members_of` would drop `None` under no_strict_optional, and that is no collection.
        for member in types.flatten_nested_unions([overload.type.arg_types[index]]):
            found.add(_element(program, member))
    return found.pop() if len(found) == 1 else None


def _element(program: Program, collection: types.Type) -> nodes.TypeInfo | None:
    if isinstance(types.get_proper_type(collection), types.TupleType):
        return None  # A tuple of fixed length is a record.
    instance, item = elements.instance_of(collection), item_type(collection)
    if not (instance and item and is_collection(instance.type)):
        return None
    members = elements.members_of(item)
    # An `Iterable[Fish | None]` takes any collection of fish, but a `list[Fish | None]` does not.
    if not _is_mutable(instance.type):
        members = [member for member in members if member != types.NoneType()]
    return own_class(program, members[0]) if len(members) == 1 else None


def _is_mutable(cls: nodes.TypeInfo) -> bool:
    return cls.has_base("typing.MutableSequence") or cls.has_base("typing.MutableSet")


def _is_container(typ: types.Type) -> bool:
    instance = elements.instance_of(typ)
    if instance is None or instance.type.tuple_type or instance.type.typeddict_type:
        return False
    is_text = instance.type.has_base("builtins.str") or instance.type.has_base("builtins.bytes")
    return item_type(typ) is not None and not is_text


class _Call:
    """What a function takes, and what it does with its first parameter."""

    def __init__(self, program: Program, routine: Routine, element: nodes.TypeInfo) -> None:
        signature, index = routine.running.type, routine.collection_index
        assert isinstance(signature, types.CallableType)
        self._program = program
        self._routine = routine
        self._element = element
        self._body = Body(routine.written)
        self._uses = self._body.uses(routine.positional[index])
        self._is_in_element_class = routine.running.info is element
        self._result = signature.ret_type
        self._collection, *self._others = signature.arg_types[index:]
        self._containers = [other for other in self._others if _is_container(other)]
        classes = [own_class(program, other) for other in self._others]
        self._objects = [cls for cls in classes if cls and not cls.is_enum]

    def serves_another_class(self) -> bool:
        """A method that needs its class, or makes an instance of it, belongs to that class."""
        owner = self._routine.owner
        if owner is None or self._is_in_element_class:
            return False
        results = [own_class(self._program, one) for one in elements.members_of(self._result)]
        if any(owner.info in result.mro for result in results if result):
            return True
        needed = self._body.mentions(self._routine.positional[0]) + self._body.mentions("super")
        return self._routine.running.is_class and bool(needed)

    def is_about_the_collection(self) -> bool:
        if Use.LOOPS in self._uses:
            return self._is_in_element_class or self._other_subjects() < 2
        # Without a loop, any other container is as likely to be the subject.
        if self._containers:
            return False
        # To call the methods of one of the project's collection classes is to be its client.
        if own_class(self._program, self._collection):
            return False
        # A look at some elements, for the sake of another object, makes them its context.
        if self._uses & {Use.INDEXES, Use.OPERATES}:
            return all(self._element in cls.mro for cls in self._objects)
        return Use.MEASURES in self._uses or self._only_passes_it_on()

    def _other_subjects(self) -> int:
        """Count what else may be the subject. A container of the project's objects counts twice."""
        items = [own_class(self._program, item_type(one)) for one in self._containers]
        return len(self._objects) + len(self._containers) + sum(map(bool, items))

    def _only_passes_it_on(self) -> bool:
        """Tell if it is a short form of another helper, which has the collection as its subject."""
        return Use.DELEGATES in self._uses and (self._is_in_element_class or not self._others)
