"""Makes mypy's search for modules agree with Python's, where no option does."""

import gc
import os
from collections.abc import Mapping

from .probe import COMMAND_NEEDS, probe

probe(COMMAND_NEEDS)

# ruff: noqa: E402  # The probe must come first.
from mypy.fscache import FileSystemCache
from mypy.modulefinder import FindModuleCache


class LocatingFiles(FileSystemCache):
    _located: Mapping[str, str] = {}

    def locate(self, modules: Mapping[str, str]) -> None:
        """Have the next run of mypy find each of `modules` at its path, should it be imported."""
        self._located = modules

    def listdir(self, path: str) -> list[str]:
        # mypy makes its finder only once it runs, and shows it to nobody. The first thing that the
        # finder does is to list a folder.
        for holder in gc.get_referrers(self) if self._located else ():
            if isinstance(holder, FindModuleCache):
                holder.results.update(self._located)
                self._located = {}
        return super().listdir(path)

    def exists_case(self, path: str, prefix: str) -> bool:
        """Hide a `store/` without `__init__.py` from a search that would also find `store.py`.

        Inside a namespace package, mypy would take the folder. Python takes the file.
        """
        if len(path) > len(prefix) and self.isfile(f"{path}.py") and self.isdir(path):
            inits = (os.path.join(path, f"__init__.{end}") for end in ("py", "pyi"))  # noqa: PTH118
            if not any(map(self.isfile, inits)):
                return False
        return super().exists_case(path, prefix)
