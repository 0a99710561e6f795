"""Our entry in `sys.meta_path`, and the variables that tell a child Python whether to compile.

Every start of Python beside an editable project imports this file, so it imports nothing else.
"""

import _imp
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

VARIABLE = "SWARM_TYPES_RUN"
"""The variable that makes the child Pythons of a compiled program compile too.

Our `.pth` file and `child.py` read it.
"""
CHECKING = "SWARM_TYPESCHECKING"
"""Nothing is compiled while this is set: what mypy's plugins import must not wait for mypy."""


class Editable:
    """A project that is installed for editing, with our backend."""

    def __init__(self, root: str, folders: "list[str]", names: "list[str]") -> None:
        self.root = root
        self.folders = folders
        """What the install has put on `sys.path`."""
        self.names = names
        """The top-level names that the install may serve in another way."""


class _Gate:
    """Passes imports on to the compiler, once that is loaded."""

    def __init__(self) -> None:
        self.editables: dict[str, Editable] = {}
        self.find: Callable[..., ModuleSpec | None] | None = None
        self.watch: Callable[[str], None] | None = None
        """Is told the name of each import, until it has loaded the compiler."""
        self.serves_doctests = False

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if CHECKING in os.environ:
            return None
        if self.watch:
            self.watch(name)
        if name == "doctest" and self.serves_doctests:
            from . import doctests

            if spec := doctests.find_spec(lambda: self.serves_doctests):
                return spec
        return self.find(name, path, target) if self.find else None

    def open(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        _ask_gate_first()
        self.serves_doctests = True
        if "doctest" in sys.modules:
            from . import doctests

            doctests.adapt(vars(sys.modules["doctest"]), lambda: self.serves_doctests)


gate = _Gate()
_pythons_search: "Callable[..., ModuleSpec | None]" = sys.modules["_frozen_importlib"]._find_spec


def _ask_gate_first() -> None:
    """Have Python ask the gate first, even if another finder has been put in front of it.

    The finders of pytest and typeguard insert themselves at the front, and ask no other finder.
    The gate cannot move back there, as a hook may count on its place to remove itself. Python has
    no public hook that comes before `sys.meta_path`, so we wrap its private search of that list.
    """
    for name in "_frozen_importlib", "importlib.util":
        if module := sys.modules.get(name):
            vars(module)["_find_spec"] = _search


def _search(
    name: str, path: "Sequence[str] | None", target: "ModuleType | None" = None
) -> "ModuleSpec | None":
    if sys.meta_path and sys.meta_path[0] is not gate:
        _imp.acquire_lock()  # Python holds this lock while it asks a finder.
        try:
            if spec := gate.find_spec(name, path, target):
                return spec
        finally:
            _imp.release_lock()
    return _pythons_search(name, path, target)


def front_end_environment() -> "dict[str, str]":
    """Return the environment of a Python that compiles nothing, from its first import on."""
    return {name: os.environ[name] for name in os.environ if name != VARIABLE} | {CHECKING: "1"}


def stand_down() -> None:
    """Compile nothing in this process, or in those that it starts."""
    os.environ.pop(VARIABLE, None)
    os.environ[CHECKING] = "1"
