"""How mypy comes to have no type for a receiver, or one that may be wrong."""

from typing import NamedTuple

PLATFORM = "sunos5"
"""mypy checks for it, and the tests never run on it."""


class Setting(NamedTuple):
    """The start of a function that has the variable `receiver`, for any value that is passed.

    In `source`, `{0}` is the function's name, and `{1}` the type that mypy is told.
    """

    source: str
    element: str
    """The element type in `{1}`: "class", "Any", or "" if the source does not use `{1}`."""

    @property
    def is_annotated(self):
        return " -> " in self.source


_ANNOTATED = 'def {0}(receiver: "{1}") -> object:'
_GIVEN = "def {0}(given):\n    "
_INFERRED = _GIVEN + 'receiver = cast("{1}", given)'

SETTINGS = {
    "a receiver that is Any": Setting("def {0}(receiver: Any) -> object:", ""),
    "an element type that is Any": Setting(_ANNOTATED, "Any"),
    "a variable whose element type is Any": Setting(_INFERRED, "Any"),
    "an unannotated parameter": Setting("def {0}(receiver):", ""),
    "a variable that was a number": Setting(_GIVEN + "receiver = 0\n    receiver = given", ""),
    "a variable that held strings": Setting(
        _GIVEN + 'receiver = iter([""])\n    receiver = given', ""
    ),
    "an annotated parameter": Setting(_ANNOTATED, "class"),
    "a cast": Setting(
        'def {0}(given: object) -> object:\n    receiver = cast("{1}", given)', "class"
    ),
    "an inferred variable": Setting(_INFERRED, "class"),
    "a reused variable": Setting(
        _GIVEN + 'receiver = cast("{1}", [])\n    receiver = cast(list[object], given)', "class"
    ),
    "stale narrowing": Setting(
        "def {0}(given: object) -> object:\n"
        '    box: "Box[{1} | int]" = Box(0)\n'
        '    box.item = cast("{1}", [])\n'
        "    box.swap(given)\n"
        "    receiver = box.item",
        "class",
    ),
}
WRONG_IF_CHECKED = {
    "a variable that was a number",
    "a variable that held strings",
    "a reused variable",
}
"""mypy accepts these only without `check_untyped_defs`."""

# `{}` is the indented statement with the call. Each of these runs it, and mypy skips it.
SKIPPED = [
    f'if sys.platform != "{PLATFORM}":\n{{}}',
    "if not TYPE_CHECKING:\n{}",
    "door = Door()\nassert not door.is_open\ndoor.open()\nif door.is_open:\n{}",
]
DEAD_BY_CLASS = 'number = cast(int, "")\nif not isinstance(number, int):\n{}'
"""Here the compiler knows no types either."""

SKIPPED_POSITIONS = [
    "Remarked = Annotated[int, {}]",
    "class Inner(metaclass=TakesKeywords, key={}): ...",
]
EXPRESSIONS = ["receiver", "receiver", "same(receiver)", "Box(receiver).item"]
"""A site may take a faster path for a plain variable."""

FOR_MYPY_ALONE = ["TYPE_CHECKING", f'sys.platform == "{PLATFORM}"']
