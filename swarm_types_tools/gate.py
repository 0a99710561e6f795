"""Our entry in `sys.meta_path`, and the variables that tell a child Python whether to compile.

Every start of Python beside an editable project imports this file, so it imports nothing else.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

VARIABLE = "SWARM_TYPES_RUN"
"""The variable that makes the child Pythons of a compiled program compile too.

Our `.pth` file reads it.
"""
CHECKING = "SWARM_TYPESCHECKING"
"""Marks the front end's processes. What they import must not wait for another front end."""


class Editable:
    """A project that is installed for editing, with our backend."""

    def __init__(self, root: str, folders: "list[str]", names: "set[str]") -> None:
        self.root = root
        self.folders = folders
        """What the install has put on `sys.path`."""
        self.names = names
        """The top-level names that may be the project's."""


class _Gate:
    """Passes imports on to the compiler, once that is loaded."""

    def __init__(self) -> None:
        self.editables: dict[str, Editable] = {}
        self.find: Callable[..., ModuleSpec | None] | None = None
        self.waiting: set[str] = set()
        """The names whose first import loads the compiler."""
        self.wake: Callable[[], None] = lambda: None
        """What loads it."""
        self.serves_doctests = False

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name in self.waiting:
            self.wake()
        if name == "doctest" and self.serves_doctests:
            from . import doctests

            if spec := doctests.find_spec(lambda: self.serves_doctests):
                return spec
        return self.find(name, path, target) if self.find else None

    def open(self) -> None:
        if not isinstance(sys.meta_path, _MetaPath):
            sys.meta_path = _MetaPath(sys.meta_path)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        self.serves_doctests = True
        if "doctest" in sys.modules:
            from . import doctests

            doctests.adapt(vars(sys.modules["doctest"]), lambda: self.serves_doctests)


class _MetaPath(list):  # type: ignore[type-arg]
    """A `sys.meta_path` that yields our gate first, wherever it is in the list.

    The finders of pytest and typeguard insert themselves at the front, and ask no other finder.
    """

    def __iter__(self) -> "Iterator[Any]":
        finders = self.copy()
        if gate in finders:
            finders.insert(0, finders.pop(finders.index(gate)))
        return iter(finders)


gate = _Gate()


def front_end_environment() -> "dict[str, str]":
    """Return the environment of a Python that compiles nothing, from its first import on."""
    return {name: os.environ[name] for name in os.environ if name != VARIABLE} | {CHECKING: "1"}


def stand_down() -> None:
    """Compile nothing in this process, or in those that it starts."""
    gate.find, gate.waiting, gate.serves_doctests = None, set(), False
    os.environ.pop(VARIABLE, None)
    os.environ[CHECKING] = "1"
