"""The plan of a running program, which grows as the program imports more of the project."""

# This runs at every import, and pathlib is several times slower.
# ruff: noqa: PTH100, PTH113, PTH118, PTH120, PTH123

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from time import monotonic

from ...folders import is_installed, real_file, source_folders
from ...trouble import Rejected, Trouble
from ..plans.cache import Cache
from ..plans.inputs import digest, new_stamps, stamp
from ..plans.plan import FilePlan, Late, Plan, Request

_TRUSTED_SECONDS = 1.0
"""How long a tested plan counts as fresh, so that the imports at a start test it only once."""


class Planner(ABC):
    def __init__(self, request: Request, home: str, plan: Plan | None = None) -> None:
        """`home` is the folder that mypy runs in. A `plan` that is given must be fresh."""
        self.request = request
        self.home = home
        self.cache = Cache(home)
        self.plan = plan
        self._tested_at = monotonic()
        self._asked: set[str] = set()

    @abstractmethod
    def owns(self, file: str, module: str) -> bool:
        """Tell if `file` is one of the project's source files."""

    def adopts(self, script: str, module: str) -> bool:
        """Tell if `script`, which is about to run, is the project's."""
        return self.owns(script, module)

    def search_path(self) -> list[str]:
        """Return the folders that a file which is imported late may import from."""
        return []

    def planned(self, file: str, module: str) -> FilePlan:
        """Return the plan for `file` as it is now."""
        path = real_file(file)
        if not self.plan:
            self.plan = self.cache.fresh(self.request)
            self._tested_at = monotonic()
        elif path in self._asked or monotonic() - self._tested_at > _TRUSTED_SECONDS:
            if new_stamps(self.plan.inputs) is None:
                self._ask(file, module)
            self._tested_at = monotonic()
        self._asked.add(path)
        for is_last in False, True:
            found = self.plan.file(path) if self.plan else None
            if found and self._is_current(file, found):
                return found
            if not is_last:
                self._ask(file, module)
        raise ImportError(f"{file} changed while it was type-checked; start again")

    def _is_current(self, file: str, planned: FilePlan) -> bool:
        assert self.plan
        known_stamp, summary = self.plan.inputs.get(file, (None, None))
        if summary == planned.digest and known_stamp == stamp(file):
            return True
        with open(file, "rb", buffering=0) as stream:
            return digest(stream.read()) == planned.digest

    def _ask(self, file: str, module: str) -> None:
        old = self.plan or self.cache.saved(self.cache.key(self.request))
        late = Late(*old.late) if old else Late()
        if not (old and real_file(file) in old.files):
            # The path is not resolved, as a link belongs to the package that it is in. `module` is
            # converted because pdb passes a subclass of `str`, which marshal refuses.
            files = {**late.files, os.path.abspath(file): str(module)}
            late = Late(files, list(dict.fromkeys([*late.search_path, *self.search_path()])))
        # Imported late, as most starts need no process and `subprocess` is slow to import.
        ask = import_module("..frontend.request", __package__).ask
        try:
            self.plan = ask(self.request, late, self.home)
            # No checked module imports the file any more, so it must be named itself.
            if real_file(file) not in self.plan.files:
                late = late._replace(files={**late.files, os.path.abspath(file): str(module)})
                self.plan = ask(self.request, late, self.home)
        except (Rejected, Trouble) as stop:
            raise ImportError(f"{module} cannot be compiled: {stop}") from None
        self._tested_at = monotonic()


class ProgramPlanner(Planner):
    """For `run` and `pytest --swarm`: the current folder, and all source on `sys.path`."""

    def __init__(
        self, request: Request, home: str, plan: Plan | None = None, folders: Sequence[str] = ()
    ) -> None:
        super().__init__(request, home, plan)
        self.folders = list(dict.fromkeys([*folders, *source_folders(sys.path)]))
        self._is_ours = dict.fromkeys(map(os.path.realpath, sys.path), False)
        self._is_ours |= dict.fromkeys([os.path.realpath(home), *self.folders], True)

    def owns(self, file: str, module: str) -> bool:
        if is_installed(file):
            return False
        path = folder = real_file(file)
        if self.plan and path in self.plan.files:
            return True
        while folder not in self._is_ours and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        is_ours = self._is_ours[folder] if folder in self._is_ours else _is_off_path(path)
        return is_ours and not is_installed(path) and os.path.isfile(path)  # Not in a zip file.

    def search_path(self) -> list[str]:
        return source_folders(sys.path)


def _is_off_path(file: str) -> bool:
    """Tell if only a finder can have led to `file`, as that of an editable install does."""
    folders = (os.path.realpath(entry) for entry in sys.path if isinstance(entry, str))
    return not any(file.startswith(os.path.join(folder, "")) for folder in folders)
