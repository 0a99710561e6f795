"""A class that wraps a collection, with methods that need only the elements."""

import ast

from mypy import types
from mypy.maptype import map_instance_to_supertype

from swarm_types_mypy.model import elements

from ..findings import ClassFinding, Finding
from ..judging.containers import container_base, is_known, item_type
from ..judging.facts import Facts
from ..judging.methods import Method, Sorter, Tied
from ..judging.stand_ins import StandIns
from ..judging.storage import Storage, inherited_method, is_named_like_a_collection, storage_of
from ..program import Body, Class, Code, Routine, Use, syntax


def find(facts: Facts, cls: Class) -> Finding | None:
    storage = storage_of(facts.program, cls) if _may_be_a_wrapper(facts, cls) else None
    if storage is None or (storage.type and elements.is_swarm(storage.type)):
        return None
    item = _item(facts, cls, storage)
    if not _holds_elements(cls, storage, item):
        return None
    methods, staying = _WrapperSorter(cls, facts, storage).sort_out()
    if not any(_goes_through_the_elements(method, storage) for method in methods):
        return None
    element = facts.inference.element(cls, item)
    if element is None:
        return None
    _note_lacking_methods(cls, methods)
    finding = ClassFinding.of(cls, element, Code.WRAPPER, "wraps a collection", (methods, staying))
    finding.item = item
    return finding


def _note_lacking_methods(cls: Class, methods: list[Method]) -> None:
    """`migrate` adds neither, as a `__len__` would make an empty wrapper false."""
    lacking = [name for name in ("__iter__", "__len__") if not cls.info.get(name)]
    for method in methods if lacking else ():
        method.obstacle = f'"{cls.name}" needs {" and ".join(lacking)} to become a swarm'


def _may_be_a_wrapper(facts: Facts, cls: Class) -> bool:
    info = cls.info
    if info.is_protocol or info.tuple_type or info.has_base("typing.Mapping"):
        return False
    if cls.name.endswith("Mixin"):  # Its instances are those of other classes.
        return False
    return not (container_base(facts.program, info) or facts.families.kind(cls))


def _item(facts: Facts, cls: Class, storage: Storage) -> types.ProperType | None:
    """Return the type of the elements, as `__iter__` declares it, or else as the storage does."""
    loop = inherited_method(facts.program, cls, "__iter__")
    signature = loop.running.type if loop else None
    declared = item_type(signature.ret_type) if isinstance(signature, types.CallableType) else None
    if is_known(declared):
        return declared
    if storage.container:
        return item_type(storage.type)
    if storage.type and storage.is_mapping and loop:
        yields_values = "values" in syntax.attributes(loop.written)
        return _value_type(storage.type) if yields_values else item_type(storage.type)
    return None


def _value_type(mapping: types.Instance) -> types.ProperType:
    base = next(base for base in mapping.type.mro if base.fullname == "typing.Mapping")
    return types.get_proper_type(map_instance_to_supertype(mapping, base).args[1])


def _holds_elements(cls: Class, storage: Storage, item: types.ProperType | None) -> bool:
    """Tell if the storage is a collection of elements, and not just some state."""
    if storage.is_mapping:
        # An index yields its keys, which nothing in the code may show to be elements.
        return storage.is_iterated and (is_known(item) or "values" in syntax.words(cls.written))
    if storage.is_iterated or (storage.container and is_known(item)):
        return True
    may_be_a_container = storage.container is not None or storage.type is None
    return may_be_a_container and is_named_like_a_collection(cls)


def _goes_through_the_elements(method: Method, storage: Storage) -> bool:
    """A class that is never looped over is a data structure, such as a stack."""
    wanted = {Use.LOOPS, Use.INDEXES, Use.DELEGATES} if storage.is_iterated else {Use.LOOPS}
    return not method.uses.isdisjoint(wanted)


class _WrapperSorter(Sorter):
    def __init__(self, cls: Class, facts: Facts, storage: Storage) -> None:
        super().__init__(cls, facts.constraints)
        self._storage = storage
        self._stand_ins = StandIns(facts.program, cls, storage)

    def inherits(self, name: str) -> bool:
        return False

    def why_fixed(self, routine: Routine) -> str | None:
        if routine.name == self._storage.name:
            return "it is the collection"
        return super().why_fixed(routine)

    def read_self(self, method: Method, body: Body, mention: ast.Name) -> None:
        if not self._storage.is_iterated or body.use(mention) is Use.HANDS_OVER:
            raise Tied("it needs the wrapper itself")
        if self._storage.is_mapping and isinstance(body.parents[mention], ast.Subscript):
            raise Tied("it looks an element up by its key")
        super().read_self(method, body, mention)

    def read_attribute(self, method: Method, body: Body, attribute: ast.Attribute) -> None:
        if attribute.attr != self._storage.name:
            super().read_attribute(method, body, attribute)
            if self.own_method(attribute.attr) not in method.calls:
                raise Tied(f'it needs "{attribute.attr}" of the wrapper')
        elif not self._storage.is_iterated:
            method.uses.add(body.use(attribute))
        elif stand_in := self._stand_in_around(attribute, body):
            method.uses.add(body.use(stand_in))
            method.stand_ins.append(stand_in)
        else:
            raise Tied(f'it uses the state "{attribute.attr}"')

    def read_rest(self, method: Method, body: Body) -> None:
        super().read_rest(method, body)
        own = method.routine.positional[:1]
        for node in body.parents:
            match node:
                case ast.Attribute(owner, self._storage.name) if syntax.dotted_name(owner) != own:
                    raise Tied(f'it uses the state "{node.attr}" of another object')

    def _stand_in_around(self, attribute: ast.Attribute, body: Body) -> ast.expr | None:
        """Return `self._items` or `self._items.values()`, if the wrapper could take its place."""
        node: ast.AST | None = attribute
        while isinstance(node, ast.expr):
            if self._stand_ins.has(node, body):
                return node
            node = body.parents[node]
        return None
