"""What runs as Python starts, from a `.pth` file. It imports nothing until there is work.

Editable wheels call `watch_project` by name, so it must keep its parameters.
"""

# ruff: noqa: PTH208  # pathlib is slow to import.

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

VARIABLE = "SWARM_TYPES_RUN"
"""Tells every Python that a compiled program starts to compile too. Our `.pth` file reads it."""


class Editable:
    """A project that is installed for editing, with our backend."""

    def __init__(self, root: str, folders: "list[str]", names: "set[str]") -> None:
        self.root = root
        self.folders = folders
        """What the install has put on `sys.path`."""
        self.names = names
        """The top-level names that may be the project's."""


class _Gate:
    """Our entry in `sys.meta_path`. It passes imports on to the compiler, once that is loaded."""

    def __init__(self) -> None:
        self.editables: dict[str, Editable] = {}
        self.find: Callable[..., ModuleSpec | None] | None = None
        self.waiting: set[str] = set()
        """The names at whose import the compiler is loaded."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name in self.waiting:
            self.waiting = set()
            __import__(f"{__package__}.compiler.editable", fromlist=["_"]).compile_imports()
        return self.find(name, path, target) if self.find else None

    def open(self) -> None:
        if not isinstance(sys.meta_path, _MetaPath):
            sys.meta_path = _MetaPath(sys.meta_path)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)


class _MetaPath(list):  # type: ignore[type-arg]
    """Has the gate asked first, wherever it stands: pytest's and typeguard's finders go to the
    front, and ask no other."""

    def __iter__(self) -> "Iterator[Any]":
        finders = self.copy()
        if gate in finders:
            finders.insert(0, finders.pop(finders.index(gate)))
        return iter(finders)


gate = _Gate()


def watch_project(root: str, folders: "list[str]", names: "list[str]") -> None:
    """Compile the modules in `folders`, and those with these top-level `names`, when imported."""
    found = set(names)
    for folder in filter(os.path.isdir, folders):  # The project may have gained a package.
        found.update(entry.partition(".")[0] for entry in os.listdir(folder))
    gate.editables[root] = Editable(root, folders, found)
    gate.waiting |= found
    gate.open()


def stand_down() -> None:
    """Compile nothing in this process, or in those that it starts."""
    gate.find, gate.waiting = None, set()
    os.environ.pop(VARIABLE, None)
