"""The element classes of lists and wrappers, and tests that ask an element for a method's name."""

from .programs import Part

# With the default hash, the order of a set would differ from run to run.
_HASH = "def __hash__(self) -> int:\n    return self.weight\n"
_INIT = f"{_HASH}def __init__(self, weight: int = 0) -> None:\n    self.weight = weight\n"

ELEMENTS = {
    "plain": ("class Fish$:", Part(_INIT)),
    "open": (
        "class Fish$:",
        Part(
            """
            weight: int
            def __hash__(self) -> int:
                return self.weight
            def __init__(self, weight: int = 0, **fields: int) -> None:
                self.weight = weight
                for name, value in fields.items():
                    if not hasattr(self, name):
                        setattr(self, name, value)
            """,
            ("vars(Fish$(**dict.fromkeys(NAMES, 3)))",),
        ),
    ),
    "same name": (
        "class Fish$:",
        Part(f"{_INIT}def total$(self) -> int:\n    return -1", ("Fish$().total$()",)),
    ),
    "fallback": (
        "class Fish$:",
        Part(
            f"{_INIT}def __getattr__(self, name: str) -> int:\n    return getattr(7, name)",
            ("[hasattr(Fish$(), name) for name in NAMES]",),
        ),
    ),
    "dataclass": (
        "@dataclasses.dataclass(frozen=True, slots=True, weakref_slot=True)\nclass Fish$:",
        Part("weight: int = 0", ("dataclasses.asdict(Fish$(weight=1))",)),
    ),
    "named tuple": ("class Fish$(typing.NamedTuple):", Part("weight: int = 0")),
    "same field in an heir": (
        "class Fish$:",
        Part(
            _INIT,
            # A dataclass takes an inherited attribute for the default of its field.
            ("Fish$.__subclasses__()[0]().total$", "Fish$.__subclasses__()[0](2).total$"),
            below="@dataclasses.dataclass\nclass Cod$(Fish$):\n    total$: int",
        ),
    ),
}

QUESTIONS = {
    "hasattr": Part(test='return hasattr(Fish$(), "total$")'),
    "getattr": Part(test='return getattr(Fish$(), "total$", None)'),
    "name in a string": Part(test='return "{0.total$}".format(Fish$())'),
    "name in a variable": Part(
        test='names = ["total$", "weight"]\nreturn [hasattr(Fish$(), name) for name in names]'
    ),
    "except AttributeError": Part(
        test="""
        try:
            return Fish$().total$()
        except AttributeError:
            return "one fish"
        """
    ),
}
"""An element may gain the name of a moved method, unless code that `migrate` sees asks for it."""
