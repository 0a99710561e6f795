"""The containers that programs use, and what the type system knows of each."""

from __future__ import annotations

from collections import abc, deque
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Container:
    """In each text, `{}` stands for the element type."""

    annotation: str
    bases: tuple[Container, ...] = ()
    recipes: tuple[str, ...] = ()
    """Expressions that make one from the list `items`."""
    builtin: type = object
    """The standard class whose attributes it has."""
    is_covariant: bool = False
    source: str = ""
    """The class statement of a user's container."""
    own: str = ""
    """The attribute that `source` gives it."""
    holds: object = None
    """The element class of a container that is not generic."""
    is_element: bool = False
    """Whether it also inherits that class."""
    is_bare_when_cut: bool = False
    """Whether it has a constructor, so that its slices and chains have the class of its base."""
    is_structural: bool = False
    """Whether it has the methods of a collection without inheriting one."""

    @cached_property
    def supertypes(self):
        return list(dict.fromkeys([self, *(up for base in self.bases for up in base.supertypes)]))

    @property
    def is_swarm(self):
        return SWARM in self.supertypes

    @cached_property
    def _attributes(self):
        return {self.own, *dir(self.builtin)}

    def has(self, name):
        return name in self._attributes


def _covariant(annotation, base, *recipes, builtin=object):
    return Container(annotation, (base,), recipes, builtin, is_covariant=True)


ONE = Container("{}", recipes=("items[0]",), is_covariant=True)
"""Not a container: one element."""
ITERABLE = Container("Iterable[{}]", is_covariant=True)
ITERATOR = _covariant("Iterator[{}]", ITERABLE, "iter(items)")
GENERATOR = _covariant(
    "Generator[{}, None, None]", ITERATOR, "(each for each in items)", builtin=abc.Generator
)
COLLECTION = _covariant("Collection[{}]", ITERABLE)
SEQUENCE = _covariant("Sequence[{}]", COLLECTION, builtin=abc.Sequence)
ABSTRACT_SET = _covariant("Set[{}]", COLLECTION, builtin=abc.Set)
LIST = Container("list[{}]", (SEQUENCE,), ("items",), list)
SET = Container("set[{}]", (ABSTRACT_SET,), ("set(items)",), set)
DEQUE = Container("deque[{}]", (SEQUENCE,), ("deque(items)",), deque)
DICT = Container("dict[{}, int]", (COLLECTION,), ("dict.fromkeys(items, 0)",), dict)
TUPLE = _covariant("tuple[{}, ...]", SEQUENCE, "tuple(items)", builtin=tuple)
FIXED_TUPLE = Container("tuple[{}]", (TUPLE,), ("({},)",), tuple)
"""It has one item for each member of the element type."""
FROZENSET = _covariant("frozenset[{}]", ABSTRACT_SET, "frozenset(items)", builtin=frozenset)
KEYS = _covariant("KeysView[{}]", ABSTRACT_SET, "dict.fromkeys(items).keys()")
VALUES = _covariant("ValuesView[{}]", COLLECTION, "dict(enumerate(items)).values()")
SWARM = _covariant(
    "Swarm[{}]",
    COLLECTION,
    "Swarm[{}](items)",
    "Swarm[{}](frozenset(items))",
    "Swarm[{0}](SwarmList[{0}](items))",
    "Swarm(items, of={})",
)
SWARM_LIST = Container(
    "SwarmList[{}]",
    (LIST, SWARM),
    (
        "SwarmList[{}](items)",
        "SwarmList(items, of={})",
        "SwarmList[{}](items)[::-1]",
        "SwarmList[{}](items).copy()",
        "deepcopy(SwarmList[{}](items))",
    ),
    list,
)
SWARM_SET = Container(
    "SwarmSet[{}]",
    (SET, SWARM),
    ("SwarmSet[{}](items)", "SwarmSet(items, of={})", "copy(SwarmSet[{}](items))"),
    set,
)
SWARM_TUPLE = Container(
    "SwarmTuple[{}]",
    (TUPLE, SWARM),
    (
        "SwarmTuple[{}](items)",
        "SwarmTuple(items, of={})",
        "SwarmTuple[{}](items)[::-1]",
        "SwarmTuple[{0}](items) + SwarmTuple[{0}]()",
        "SwarmTuple[{}](items) * 2",
        "deepcopy(SwarmTuple[{}](items))",
    ),
    tuple,
    is_covariant=True,
)

PLAIN = [LIST, LIST, SET, DEQUE, DICT, TUPLE, FIXED_TUPLE, FROZENSET, KEYS, VALUES]
PLAIN += [ITERATOR, GENERATOR]
SWARMS = [SWARM, SWARM, SWARM_LIST, SWARM_SET, SWARM_TUPLE]
PARAMETERS = [*[COLLECTION] * 8, *[ITERABLE] * 4, SEQUENCE, ABSTRACT_SET, LIST, DEQUE, SWARM]

_STORAGE = """
    def __init__(self, items: list[{0}]) -> None:
        self._items = items
    def __iter__(self) -> Iterator[{0}]:
        return iter(self._items)
    def __len__(self) -> int:
        return len(self._items)
    def __contains__(self, item: object) -> bool:
        return item in self._items"""

_FIELD = "\n    _items: list[{0}]" + _STORAGE.partition("self._items = items")[2]

_CONSTRUCTOR = """
    def __init__(self, items: Iterable[{0}] = ()) -> None:
        super().__init__(items)
        self.size = len(self)"""

USER_SHAPES = [
    ("SwarmList[{0}]", (SWARM_LIST,), _CONSTRUCTOR),
    ("SwarmSet[{0}]", (SWARM_SET,), _CONSTRUCTOR),
    ("deque[{0}], Swarm[{0}]", (DEQUE, SWARM), ""),
    ("Swarm[{0}], list[{0}]", (LIST, SWARM), ""),
    ("SwarmList[{0}]", (SWARM_LIST,), ""),
    ("SwarmSet[{0}], ABC", (SWARM_SET,), ""),
    ("SwarmTuple[{0}]", (SWARM_TUPLE,), ""),
    ("Swarm[{0}]", (SWARM,), _STORAGE),
    ("list[{0}]", (LIST,), ""),
    ("Collection[{0}]", (COLLECTION,), _STORAGE),
    ("", (COLLECTION,), _STORAGE),
    ("Swarm[{0}]", (SWARM,), _FIELD),
    ("Swarm[{0}]", (SWARM,), _FIELD),
]
ELEMENT_SHAPES = [
    ("{0}, SwarmList[{0}]", (SWARM_LIST,), ""),
    ("SwarmList[{0}], {0}", (SWARM_LIST,), ""),
    ("{0}, Swarm[{0}]", (SWARM,), _STORAGE),
    ("{0}", (COLLECTION,), _STORAGE),
]
OWN_ATTRIBUTES = [
    '{} = "own"',
    'def {}(self, times: int) -> str:\n        return "own"',
    '@property\n    def {}(self) -> str:\n        return "own"',
]


def user_container(name, shape, own, own_source, holds, has_slots):
    """Return a class with the attribute `own`, which is generic unless it `holds` one class."""
    written, bases, body = shape
    element = holds.annotation if holds else "E"
    written = written.format(element) or ("" if holds else "Generic[E]")
    source = f"class {name}({written}):{body.format(element)}\n    {own_source.format(own)}"
    if body is _FIELD:
        source = f"@attrs.define{'' if has_slots else '(slots=False)'}\n{source}"
    annotation = name if holds else name + "[{}]"
    return Container(
        annotation,
        bases,
        (f"{annotation}(items)",),
        bases[0].builtin,
        source=source,
        own=own,
        holds=holds,
        is_element=shape in ELEMENT_SHAPES,
        is_bare_when_cut=body is _CONSTRUCTOR,
        is_structural=shape[0] in ("", "{0}"),
    )
