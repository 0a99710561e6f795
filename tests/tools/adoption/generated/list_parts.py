"""The parts of a program with a subclass of a collection."""

from .programs import Part

BASES = {
    "list": "list[Fish$]",
    "typing list": "typing.List[Fish$]",
    "quoted list": 'list["Fish$"]',
    "bare list": "list",
    "generic list": "list[F$]",
    "user list": "collections.UserList[Fish$]",
    "bare user list": "collections.UserList",
    "list and object": "list[Fish$], object",
    "mixin first": "Mixin$, list[Fish$]",
    "mixin last": "collections.UserList[Fish$], Mixin$",
    "abstract": "list[F$], abc.ABC, typing.Generic[F$]",
    "deque": "collections.deque[Fish$]",
    "tuple": "tuple[Fish$, ...]",
    "set": "set[Fish$]",
}

_WEIGHTS = "sum(fish.weight for fish in self)"
TOTAL = Part(f"def total$(self) -> int:\n    return {_WEIGHTS}", ("shoal.total$()",))

METHODS = {
    "property": Part(
        "@property\ndef size$(self) -> int:\n    return len(self)",
        ("shoal.size$",),
    ),
    "read-only property": Part(
        "@property\ndef depth$(self) -> int:\n    return len(self)",
        test="""
        try:
            shoal.depth$ = 9
        except AttributeError:
            return shoal.depth$
        """,
    ),
    "caller": Part(
        "def mean$(self) -> float:\n    return self.total$() / len(self)",
        ("shoal.mean$()", "Shoal$([]).mean$()"),
    ),
    "generator": Part(
        "def weights$(self) -> typing.Iterator[int]:\n    yield from (f.weight for f in self)",
        ("sorted(shoal.weights$())", "inspect.isgeneratorfunction(shoal.weights$)"),
    ),
    "coroutine": Part(
        "async def later$(self) -> int:\n    return len(self)",
        ("asyncio.run(shoal.later$())", "inspect.iscoroutinefunction(shoal.later$)"),
    ),
    "keywords": Part(
        "def tags$(self, **tags: int) -> object:\n    return len(self), tags",
        ("shoal.tags$(cls=1, items=2)", "list(inspect.signature(shoal.tags$).parameters)"),
    ),
    "alias": Part(
        "def times$(self, by: int = 2) -> int:\n    return len(self) * by\nscaled$ = times$",
        ("shoal.scaled$()", "shoal.scaled$(by=3)", "shoal.times$(1, 2)"),
    ),
    "mutable default": Part(
        "def log$(self, seen: list[int] = []) -> int:\n"
        "    seen.append(len(self))\n    return len(seen)",
        ("shoal.log$(), shoal.log$()",),
    ),
    "changed default": Part(
        'def quota$(self, limit: int = LIMITS$["catch"]) -> int:\n    return limit - len(self)',
        ("shoal.quota$()",),
        above='LIMITS$["catch"] = 5',
    ),
    "rebound default": Part(
        "def room$(self, limit: int = LIMIT$) -> int:\n    return limit - len(self)",
        ("shoal.room$()",),
        above="LIMIT$ = 5",
    ),
    "global": Part(
        "def over$(self) -> int:\n    return len(self) - LEVEL$",
        ("shoal.over$()",),
        above="LEVEL$ = 1",
        below="LEVEL$ = 2",
    ),
    "import": Part(
        "def root$(self) -> float:\n    return math.sqrt(len(self))", ("shoal.root$()",)
    ),
    "patched import": Part(
        "def stamp$(self) -> object:\n    return len(self), clock$.time() > 1",
        test="""
        home = sys.modules[Shoal$.__module__]
        with mock.patch.object(home, "clock$", mock.Mock(time=int)):
            return shoal.stamp$()
        """,
    ),
    "assigned import": Part(
        "def hour$(self) -> object:\n    return len(self), watch$.time() > 1",
        test="""
        sys.modules[Shoal$.__module__].watch$ = types.SimpleNamespace(time=int)
        return shoal.hour$()
        """,
    ),
    "patched method": Part(
        "def tally$(self) -> int:\n    return len(self)",
        test="""
        with mock.patch.object(Shoal$, "tally$", autospec=True) as fake:
            shoal.tally$()
            return len(fake.call_args.args)
        """,
    ),
    "overridden in a test": Part(
        "def span$(self) -> int:\n    return len(self)",
        test="""
        class Wide$(Shoal$):
            def span$(self):
                return super().span$() + 1
        return Wide$(fishes).span$()
        """,
    ),
    "taken from the class": Part(
        "def girth$(self) -> int:\n    return len(self)",
        test="return Shoal$.girth$(fishes), Shoal$.girth$.__name__",
    ),
    "rebuilding": Part(
        "def heavy$(self) -> object:\n    return type(self)([f for f in self if f.weight > 1])",
        ("describe(shoal.heavy$())",),
    ),
    "own class": Part(
        "def kind$(self) -> object:\n    return len(self), self.__class__.__name__",
        ("shoal.kind$()",),
    ),
    "warning": Part(
        'def old$(self) -> int:\n    warnings.warn("old", stacklevel=2)\n    return len(self)',
        ("warned(lambda: shoal.old$())",),
    ),
    "called at import": Part(
        "def early$(self) -> int:\n    return len(self)",
        ("sys.modules[Shoal$.__module__].EARLY$",),
        below="EARLY$ = Shoal$([]).early$()",
    ),
}

TRAITS = {
    "state": Part(
        """
        def __init__(self, fishes: typing.Any = ()) -> None:
            if not isinstance(self, tuple):
                super().__init__(fishes)
            self.landed = len(self)
        """,
        ("shoal.landed", "shoal[:1].landed", "shoal.copy().landed", "copy.copy(shoal).landed"),
    ),
    "text": Part(
        'def __str__(self) -> str:\n    return "a shoal"', ("str(shoal), str(shoal[:1])",)
    ),
    "slots": Part("__slots__ = ()", ("vars(shoal)",)),
    "fallback": Part(
        "def __getattr__(self, name: str) -> typing.Any:\n"
        '    if name.startswith("lead"):\n        return 7\n    raise AttributeError(name)',
        ("shoal.leader$", "shoal.leading$"),
    ),
    "heir": Part("", ("Big$(fishes).total$()",), below="class Big$(Shoal$): ..."),
    "sibling": Part(
        "",
        ("Net$(fishes).haul$()", "[hasattr(Net$(), name) for name in NAMES]"),
        below='class Net$(list["Fish$"]):\n    def haul$(self) -> int:\n        return len(self)',
    ),
    "mocked": Part("", test="return callable(mock.create_autospec(Shoal$)().total$)"),
    "pydantic field": Part(
        "",
        test="""
        class Order(pydantic.BaseModel, arbitrary_types_allowed=True):
            items: Shoal$
        return Order(items=shoal).items is shoal, outcome(lambda: describe(Order(items=[]).items))
        """,
    ),
    "function": Part(
        "",
        ("leading$(fishes)",),
        test='return [getattr(shoal, name, None) for name in ["leading$"]]',
        below='def leading$(fishes: "typing.Iterable[Fish$]") -> int:\n    return len([*fishes])',
    ),
    "other function": Part(
        "",
        ("bulk$(fishes=fishes)",),
        below='def bulk$(fishes: "typing.Iterable[Fish$]") -> int:\n    return len([*fishes])',
    ),
}

HELPERS = {
    "static helper": Part(
        '@staticmethod\ndef leader$(fishes: "list[Fish$]") -> int:\n    return len(fishes)',
        ("Fish$.leader$(fishes)", "Fish$().leader$(fishes=fishes)"),
    ),
    "patched helper": Part(
        '@staticmethod\ndef census$(fishes: "list[Fish$]") -> int:\n    return len(fishes)',
        test="""
        with mock.patch.object(Fish$, "census$", autospec=True, side_effect=len):
            return Fish$.census$(fishes), type(vars(Fish$)["census$"]).__name__
        """,
    ),
}

PROBES = (
    *("describe(shoal)", "describe(shoal[:1])", "describe(shoal + shoal)", "describe(shoal * 2)"),
    *("describe(shoal.copy())", "describe(copy.copy(shoal))", "describe(copy.deepcopy(shoal))"),
    *("describe(shoal | shoal)", "describe(Shoal$([]))", "repr(Shoal$([]))", "bool(Shoal$([]))"),
    *("describe(pickle.loads(pickle.dumps(shoal)))", "pickle.dumps(Shoal$([]))", "shoal == fishes"),
    *("json.dumps(shoal, default=lambda fish: 1)", "isinstance(shoal, list)", "shoal.missing"),
    "[hasattr(shoal, name) for name in NAMES]",
)
"""`NAMES` are those of the collection classes' methods."""
