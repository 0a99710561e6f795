"""What runs as Python starts beside an editable project. It loads the compiler once there is work.

Editable wheels call `watch_project` by name, so it must keep its parameters.
"""

# ruff: noqa: PTH100, PTH109, PTH113, PTH118, PTH120, PTH208  # pathlib is slow to import.

import os
import sys

from .gate import CHECKING, Editable, gate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_listings: "dict[str, set[str]]" = {}
"""For each entry of `sys.path`, the names in it, or none if it is not in a project."""


def watch_project(root: str, folders: "list[str]", names: "list[str]") -> None:
    """Compile the modules in `folders`, and those with these top-level `names`, when imported."""
    if not gate.editables:
        sys.path_hooks.append(_path_hook)
    gate.editables[root] = Editable(root, folders, names)
    _listings.clear()
    gate.watch = _watch
    gate.open()


def _watch(module: str) -> None:
    """Load the compiler if `module` may be a project's."""
    top = module.partition(".")[0]
    for project in gate.editables.values():
        if top in project.names:
            return _wake()
    for entry in sys.path:
        if isinstance(entry, str) and top in _names_in(entry):
            return _wake()
    return None


def _names_in(entry: str) -> "set[str]":
    try:
        folder = entry or os.getcwd()
        if folder not in _listings:
            _listings[folder] = set()
            if _is_in_project(folder):
                _listings[folder] = {name.removesuffix(".py") for name in os.listdir(folder)}
    except OSError:  # Python passes over such an entry too.
        return set()
    return _listings[folder]


def _wake() -> None:
    if gate.watch:
        gate.watch = None
        from .compiler.importing import editable

        editable.compile_imports()


def _path_hook(path: str) -> "Any":
    """Python offers the path of its script here. Pass on one that is in a project."""
    if os.path.isfile(path) and _is_in_project(path) and CHECKING not in os.environ:
        _wake()
        from .compiler.importing import scripts

        return scripts.offered(path, sys._getframe().f_back is None)
    raise ImportError("not a script of an editable project")


def _is_in_project(path: str) -> bool:
    if path.startswith(os.path.dirname(os.__file__)):  # Spares a slow realpath.
        return False
    real = os.path.realpath(path)
    for project in gate.editables.values():
        is_in_its_environment = _is_in(sys.prefix, project.root) and _is_in(path, sys.prefix)
        if path in project.folders or (_is_in(real, project.root) and not is_in_its_environment):
            return True
    return False


def _is_in(path: str, folder: str) -> bool:
    return os.path.join(os.path.abspath(path), "").startswith(os.path.join(folder, ""))
