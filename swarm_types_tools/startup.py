"""What runs as Python starts, from a `.pth` file. It loads the compiler only once there is work.

Editable wheels call `watch_project` by name, so it must keep its parameters.
"""

# ruff: noqa: PTH100, PTH113, PTH118, PTH208  # pathlib is slow to import.

import os
import sys

from .gate import CHECKING, Editable, gate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def watch_project(root: str, folders: "list[str]", names: "list[str]") -> None:
    """Compile the modules in `folders`, and those with these top-level `names`, when imported."""
    if CHECKING in os.environ:
        return
    found = set(names)
    for folder in filter(os.path.isdir, folders):  # The project may have gained a package.
        found.update(entry.partition(".")[0] for entry in os.listdir(folder))
    if not gate.editables:
        sys.path_hooks.append(_path_hook)
    gate.editables[root] = Editable(root, folders, found)
    gate.waiting |= found
    gate.wake = _wake
    gate.open()


def _wake() -> None:
    if gate.waiting:
        gate.waiting = set()
        from .compiler.importing import editable

        editable.compile_imports()


def _path_hook(path: str) -> "Any":
    """Python offers the path of its script here. Pass on one that is in a project."""
    if os.path.isfile(path) and not _is_in(path, sys.prefix):
        is_ours = any(_is_in(os.path.realpath(path), root) for root in gate.editables)
        if is_ours and CHECKING not in os.environ:
            _wake()
            from .compiler.importing import scripts

            return scripts.offered(path, sys._getframe().f_back is None)
    raise ImportError("not a script of an editable project")


def _is_in(path: str, folder: str) -> bool:
    return os.path.abspath(path).startswith(os.path.join(folder, ""))
