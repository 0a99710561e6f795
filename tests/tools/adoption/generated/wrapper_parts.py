"""The parts of a program with a wrapper, `Tank$`, which keeps its fish in `self._items$`.

`STORAGE` stands for the type of that attribute, and `STORED` for the fish that it holds. Each probe
gets a new `tank` and the `fishes` in it. `store$(fishes)` makes the storage for another tank.
"""

from typing import NamedTuple

from .programs import Part


class Storage(NamedTuple):
    annotation: str
    made: str
    """The expression that makes it from `fishes`, for which `MADE` stands."""
    addition: str
    """The statement that adds `fish`, for which `ADD` stands."""
    stored: str = "self._items$"


STORAGES = {
    "list": Storage("list[Fish$]", "list(fishes)", "self._items$.append(fish)"),
    "tuple": Storage("tuple[Fish$, ...]", "tuple(fishes)", "self._items$ += (fish,)"),
    "deque": Storage(
        "collections.deque[Fish$]", "collections.deque(fishes)", "self._items$.append(fish)"
    ),
    "set": Storage("set[Fish$]", "set(fishes)", "self._items$.add(fish)"),
    "dict values": Storage(
        "dict[int, Fish$]",
        "{fish.weight: fish for fish in fishes}",
        "self._items$[fish.weight] = fish",
        "self._items$.values()",
    ),
    "weak keys": Storage(
        "weakref.WeakKeyDictionary[Fish$, int]",
        "weakref.WeakKeyDictionary(dict.fromkeys(fishes, 0))",
        "self._items$[fish] = 0",
        "self._items$.keys()",
    ),
}

_ITER = 'def __iter__(self) -> "typing.Iterator[Fish$]":\n    '
SAME_ITERATIONS = {
    "iter": Part(f"{_ITER}return iter(STORED)"),
    "yield from": Part(f"{_ITER}yield from STORED"),
    "yielding loop": Part(f"{_ITER}for fish in STORED:\n        yield fish"),
}
OTHER_ITERATIONS = {
    "filtered": Part(f"{_ITER}return (fish for fish in STORED if fish.weight > 1)"),
    "reversed": Part(f"{_ITER}return reversed(list(STORED))"),
    "copying": Part(f"{_ITER}return iter(list(STORED))"),
    "counted reads": Part(
        f"{_ITER}READS$.append(1)\n    return iter(STORED)",
        ("READS$.clear(), tank.heft$(), len(READS$)",),
        above="READS$: list[int] = []",
    ),
}
ITERATIONS = SAME_ITERATIONS | OTHER_ITERATIONS

LENGTHS = {
    "same length": Part("def __len__(self) -> int:\n    return len(self._items$)"),
    "counted length": Part("def __len__(self) -> int:\n    return sum(1 for _ in self)"),
    "other length": Part("def __len__(self) -> int:\n    return len(self._items$) + 1"),
    "no length": Part(),
}

_INIT = 'def __init__(self, items: "STORAGE") -> None:\n    self._items$ = items\n'
_GETITEM = "def __getitem__(self, index: typing.Any) -> typing.Any:\n    return [*STORED][index]\n"
SHAPES = {
    "plain class": ("class Tank$:", Part(_INIT)),
    "untyped storage": (
        "class Tank$:",
        Part("def __init__(self, items):\n    self._items$ = items"),
    ),
    "dataclass": (
        "@dataclasses.dataclass\nclass Tank$:",
        Part('_items$: "STORAGE"', ("repr(tank)", "weights(dataclasses.replace(tank))")),
    ),
    "dataclass with slots": (
        "@dataclasses.dataclass(slots=True)\nclass Tank$:",
        Part('_items$: "STORAGE"', ("repr(tank)",)),
    ),
    "slots": ("class Tank$:", Part(f'__slots__ = ("_items$",)\n{_INIT}')),
    "iterable": ('class Tank$(typing.Iterable["Fish$"]):', Part(_INIT)),
    "sequence": (
        'class Tank$(collections.abc.Sequence["Fish$"]):',
        Part(_INIT + _GETITEM, ("tank.index(fishes[1]), tank.count(fishes[0])",)),
    ),
    "generic": (
        "class Tank$(typing.Generic[F$]):",
        Part(
            _INIT,
            ("Tank$[Fish$](store$(fishes)).total$()",),
            test="return type(Tank$[Fish$](store$(fishes))) is Tank$",
        ),
    ),
}

ALWAYS = (
    Part(
        "def total$(self) -> int:\n    return sum(fish.weight for fish in self)", ("tank.total$()",)
    ),
    Part(
        "def heft$(self) -> list[int]:\n    return [fish.weight for fish in STORED]",
        ("tank.heft$()",),
    ),
    Part('def put$(self, fish: "Fish$") -> None:\n    ADD', ("tank.put$(SPARE), tank.total$()",)),
)


def _returning(name, expression):
    return Part(f"def {name}$(self) -> object:\n    return {expression}", (f"tank.{name}$()",))


METHODS = {
    "length": _returning("size", "len(self)"),
    "length of the storage": _returning("stock", "len(self._items$)"),
    "truth": _returning("state", "[fish.weight for fish in self] if self else None"),
    "truth of the storage": _returning("filled", "sum(1 for _ in self) if self._items$ else None"),
    "index": _returning("first", "self[0].weight"),
    "index of the storage": _returning("second", "self._items$[1].weight"),
    "slice of the storage": _returning("rest", "[fish.weight for fish in self._items$[1:]]"),
    "reversed storage": _returning("back", "[fish.weight for fish in reversed(STORED)]"),
    "sorted storage": _returning("least", "sorted(STORED, key=lambda f: f.weight)[0].weight"),
    "loop over the keys": _returning("kinds", "[type(key).__name__ for key in self._items$]"),
    "storage's method": _returning("clone", "len(self._items$.copy()), [f.weight for f in self]"),
    "compared storage": _returning("bare", "self._items$ == [], [f.weight for f in self]"),
    "class of the storage": _returning("listed", "isinstance(self._items$, list), len([*self])"),
    "storage by name": _returning("named", 'len(getattr(self, "_items$")), len([*self])'),
    "own class": _returning("kind", "type(self).__name__, len([*self])"),
    "caller": _returning("mean", "self.total$() / len(self.heft$())"),
    "global": _returning("over", "self.total$() - LIMIT$"),
    "membership": Part(
        'def has$(self, fish: "Fish$") -> bool:\n    return fish in self',
        ("[tank.has$(fish) for fish in (*fishes, SPARE)]",),
    ),
    "membership of the storage": Part(
        "def holds$(self, key: typing.Any) -> bool:\n    return key in self._items$",
        ("[tank.holds$(key) for key in (*fishes, SPARE, 5)]", "tank.holds$([])"),
    ),
    "lookup by key": Part(
        "def find$(self, key: typing.Any) -> object:\n    return self._items$.get(key)",
        ("tank.find$(5)", "tank.find$(fishes[0])"),
    ),
    "leaked storage": Part(
        'def raw$(self) -> "typing.Iterable[Fish$]":\n    return STORED',
        ("type(tank.raw$()).__name__",),
    ),
    "storage in a local": Part(
        """
        def drain$(self) -> int:
            held = self._items$
            weight = sum(fish.weight for fish in self)
            held.clear()
            return weight
        """,
        ("tank.drain$()",),
    ),
    "replaced storage": Part(
        """
        def cull$(self) -> None:
            fishes = [fish for fish in STORED if fish.weight > 1]
            self._items$ = MADE
        """,
        ("tank.cull$()",),
    ),
    "changed elements": Part(
        "def feed$(self) -> None:\n    for fish in STORED:\n        fish.fed = True",
        ("tank.feed$(), [hasattr(fish, 'fed') for fish in fishes]",),
    ),
    "changed during the loop": Part(
        """
        def tour$(self, action: "typing.Callable[[Fish$], object]") -> list[int]:
            seen = []
            for fish in STORED:
                action(fish)
                seen.append(fish.weight)
            return seen
        """,
        ("tank.tour$(lambda fish: fish.weight == 5 and tank.put$(SPARE))",),
    ),
    "lazy result": Part(
        "def lazily$(self) -> typing.Iterator[int]:\n    return (fish.weight for fish in STORED)",
        test="found = tank.lazily$()\ntank.put$(SPARE)\nreturn list(found)",
    ),
    "generator": Part(
        "def each$(self) -> typing.Iterator[int]:\n    for f in STORED:\n        yield f.weight",
        ("list(tank.each$())", "inspect.isgeneratorfunction(tank.each$)"),
    ),
    "coroutine": Part(
        "async def later$(self) -> int:\n    return sum(fish.weight for fish in STORED)",
        ("asyncio.run(tank.later$())",),
    ),
    "property": Part(
        "@property\ndef top$(self) -> int:\n    return max(fish.weight for fish in STORED)",
        ("tank.top$",),
    ),
    "private helper": Part(
        """
        def _heavy$(self) -> "list[Fish$]":
            return [fish for fish in STORED if fish.weight > 1]
        def heavies$(self) -> int:
            return len(self._heavy$())
        """,
        ("tank.heavies$()", "weights(tank._heavy$())"),
    ),
    "taken names": Part(
        """
        def plus$(self, items: list[int], cls: int = 0) -> list[int]:
            return [fish.weight + cls for fish in STORED] + items
        """,
        ("tank.plus$([7])", "tank.plus$(items=[7], cls=1)"),
    ),
    "local named items": Part(
        """
        def twice$(self) -> list[int]:
            items = [fish.weight for fish in STORED][:1]
            return items + [fish.weight for fish in STORED]
        """,
        ("tank.twice$()",),
    ),
    "another tank": Part(
        """
        def gap$(self, other: "Tank$") -> int:
            return sum(1 for _ in self._items$) - len(other._items$)
        """,
        ("tank.gap$(Tank$(store$([SPARE])))",),
    ),
    "rebuilding": Part(
        """
        def big$(self) -> "Tank$":
            fishes = [fish for fish in self if fish.weight > 1]
            return Tank$(MADE)
        """,
        ("tank.big$().heft$()",),
    ),
    "returning itself": Part(
        "def sound$(self) -> typing.Self:\n    assert all(f.weight for f in self)\n    return self",
        ("tank.sound$() is tank",),
    ),
}

TRAITS = {
    "__bool__": Part("def __bool__(self) -> bool:\n    return len(self._items$) < 2"),
    "__contains__": Part("def __contains__(self, key: object) -> bool:\n    return key == 5"),
    "__getitem__": Part(_GETITEM.replace("[index]", "[::-1][index]")),
    "__getattr__": Part(
        """
        def __getattr__(self, name: str) -> typing.Any:
            if name.startswith("_"):
                raise AttributeError(name)
            return getattr(self._items$, name)
        """,
        ("tank.clear()", "len(tank.copy())", "tank.count(SPARE)"),
    ),
    "__repr__": Part('def __repr__(self) -> str:\n    return "a tank"', ("repr(tank), str(tank)",)),
    "__eq__": Part(
        """
        def __eq__(self, other: typing.Any) -> bool:
            return type(other) is type(self) and [*self] == [*other]
        """
    ),
    "heir": Part(probes=("Big$(store$(fishes)).total$()",), below="class Big$(Tank$): ..."),
    "heir with another __iter__": Part(
        probes=("Shy$(store$(fishes)).total$()", "Shy$(store$(fishes)).heft$()"),
        below="""
        class Shy$(Tank$):
            def __iter__(self) -> "typing.Iterator[Fish$]":
                return iter([*STORED][:1])
        """,
    ),
    "another __iter__ in a test": Part(
        test="""
        class Murky$(Tank$):
            def __iter__(self):
                return iter([SPARE])
        murky = Murky$(store$(fishes))
        return murky.total$(), murky.heft$()
        """
    ),
    "heir with an override": Part(
        probes=("Deep$(store$(fishes)).heft$()",),
        below="""
        class Deep$(Tank$):
            def heft$(self) -> list[int]:
                return [0, *super().heft$()]
        """,
    ),
    "patched __iter__": Part(
        test="""
        with mock.patch.object(Tank$, "__iter__", lambda self: iter([SPARE])):
            return tank.total$(), tank.heft$()
        """
    ),
    "patched method": Part(
        test='with mock.patch.object(Tank$, "heft$", return_value=[]):\n    return tank.heft$()'
    ),
    "pydantic field": Part(
        test="""
        class Order(pydantic.BaseModel, arbitrary_types_allowed=True):
            items: Tank$
        return Order(items=tank).items is tank, outcome(lambda: weights(Order(items=[]).items))
        """
    ),
}

PROBES = (
    *("weights(tank)", "len(tank)", "bool(tank)", "tank[0].weight", "weights(reversed(tank))"),
    *("fishes[0] in tank", "5 in tank", "tank + tank", "tank.missing", "tank.__hash__ is None"),
    *("tank == Tank$(store$(fishes))", "setattr(tank, 'extra', 1)", "weakref.ref(tank)() is tank"),
    *("copy.copy(tank).heft$()", "copy.copy(tank)._items$ is tank._items$"),
    *("copy.deepcopy(tank).heft$()", "pickle.loads(pickle.dumps(tank)).heft$()"),
    *("pickle.dumps(Tank$(store$([])))", "json.dumps(tank)", "type(tank).__name__"),
    "[hasattr(Tank$(store$([SPARE])), name) for name in NAMES]",
)
"""`NAMES` are those of the wrapper's methods."""
