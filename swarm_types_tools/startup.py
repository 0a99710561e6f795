"""What runs as Python starts, from a `.pth` file. It imports nothing until there is work.

Editable wheels call `watch_project` by name, so it must keep its parameters.
"""

# ruff: noqa: PTH100, PTH113, PTH118, PTH208  # pathlib is slow to import.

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
_CHECKING = "SWARM_TYPES_CHECKING"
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
    """Our entry in `sys.meta_path`. It passes imports on to the compiler, once that is loaded."""

    def __init__(self) -> None:
        self.editables: dict[str, Editable] = {}
        self.find: Callable[..., ModuleSpec | None] | None = None
        self.waiting: set[str] = set()
        """The names whose first import loads the compiler."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name in self.waiting:
            self._wake()
        return self.find(name, path, target) if self.find else None

    def path_hook(self, path: str) -> "Any":
        """Python offers the path of its script here. Pass on one that is in a project."""
        if os.path.isfile(path) and not _is_in(path, sys.prefix):
            is_ours = any(_is_in(os.path.realpath(path), root) for root in self.editables)
            if is_ours and _CHECKING not in os.environ:
                self._wake()
                return _compiler("scripts").offered(path, sys._getframe().f_back is None)
        raise ImportError("not a script of an editable project")

    def _wake(self) -> None:
        if self.waiting:
            self.waiting = set()
            _compiler("editable").compile_imports()

    def open(self) -> None:
        if not isinstance(sys.meta_path, _MetaPath):
            sys.meta_path = _MetaPath(sys.meta_path)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)


def _compiler(module: str) -> "Any":
    return __import__(f"{__package__}.compiler.{module}", fromlist=["_"])


def _is_in(path: str, folder: str) -> bool:
    return os.path.abspath(path).startswith(os.path.join(folder, ""))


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


def watch_project(root: str, folders: "list[str]", names: "list[str]") -> None:
    """Compile the modules in `folders`, and those with these top-level `names`, when imported."""
    if _CHECKING in os.environ:
        return
    found = set(names)
    for folder in filter(os.path.isdir, folders):  # The project may have gained a package.
        found.update(entry.partition(".")[0] for entry in os.listdir(folder))
    if not gate.editables:
        sys.path_hooks.append(gate.path_hook)
    gate.editables[root] = Editable(root, folders, found)
    gate.waiting |= found
    gate.open()


def front_end_environment() -> "dict[str, str]":
    """Return the environment of a Python that compiles nothing, from its first import on."""
    return {name: os.environ[name] for name in os.environ if name != VARIABLE} | {_CHECKING: "1"}


def stand_down() -> None:
    """Compile nothing in this process, or in those that it starts."""
    gate.find, gate.waiting = None, set()
    os.environ.pop(VARIABLE, None)
    os.environ[_CHECKING] = "1"
