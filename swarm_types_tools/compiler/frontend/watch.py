"""Which files, folders and variables a check depends on. Each is observed before mypy reads it."""

# This runs for every path that mypy tries, and pathlib is several times slower.
# ruff: noqa: PTH100, PTH110, PTH112, PTH120

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import mypy

from swarm_types_mypy.internals import library
from swarm_types_mypy.internals.locating import LocatingFiles

from ... import opt_outs
from ...folders import is_installed, is_standard
from ..plans.inputs import Inputs, is_listed, observe

_MYPY = os.path.dirname(mypy.__file__) + os.sep
"""What is in here, typeshed above all, changes only with mypy's version."""


class Watch:
    def __init__(self) -> None:
        self._inputs: Inputs = {}
        self._folders: set[str] = set()
        self._absent: set[str] = set()
        self._asked: set[str] = set()
        """The paths seen so far, as mypy spells them. It asks for most paths many times."""
        for path in library.configuration_files():
            self._add(os.path.abspath(path))

    def settings(self, file: str | None) -> None:
        """Watch the variables that mypy's configuration `file` names, as `mypy_path` may."""
        text = Path(file).read_text(errors="replace") if file else ""
        for name in re.findall(r"\$\{?(\w+)", text):
            if name != "MYPY_CONFIG_FILE_DIR":  # mypy sets this one itself.
                self._add(f"${name}")

    def path(self, path: str) -> None:
        """Watch a file, or a path where there is nothing."""
        if path in self._asked or path.startswith(_MYPY):
            return
        self._asked.add(path)
        path = os.path.abspath(path)
        if not os.path.exists(path):
            self._absent.add(path)
        elif not os.path.isdir(path):
            self._add(path)

    def folder(self, path: str) -> None:
        if path not in self._folders and not path.startswith(_MYPY):
            path = os.path.abspath(path)
            self._folders.add(path)
            self._add(path)

    def inputs(self) -> Inputs:
        """Return all that was watched, with the code of plugins and what that has imported."""
        for module in list(sys.modules.values()):
            file = vars(module).get("__file__") if type(module) is type(sys) else None
            if isinstance(file, str) and not (is_installed(file) or is_standard(file)):
                self.path(file)
        for entry in filter(is_installed, sys.path):  # An upgrade renames a `.dist-info`.
            self.folder(entry)
        absent = (path for path in self._absent if not self._is_told_by_a_folder(path))
        return dict.fromkeys(absent, ((), "")) | self._inputs

    def _add(self, path: str) -> None:
        if path not in self._inputs:
            self._inputs[path] = observe(path)

    def _is_told_by_a_folder(self, absent: str) -> bool:
        """Tell if a watched folder must change for something to appear at the path `absent`."""
        folder, name = os.path.split(absent)
        while name and folder not in self._folders and not os.path.exists(folder):
            folder, name = os.path.split(folder)
        return folder in self._folders and is_listed(name)


class WatchedFiles(opt_outs.OpenedFiles, LocatingFiles):
    def __init__(self, watch: Watch, edit: Callable[[str, bytes], bytes]) -> None:
        """`edit` returns what mypy is to see of a project's file, given its path and text."""
        super().__init__()
        self.watch = watch
        self._edit = edit

    def stat_or_none(self, path: str) -> os.stat_result | None:
        self.watch.path(path)
        return super().stat_or_none(path)

    def listdir(self, path: str) -> list[str]:
        self.watch.folder(path)
        return super().listdir(path)

    def read(self, path: str) -> bytes:
        self.watch.path(path)
        return self._edit(path, self.original(path))
