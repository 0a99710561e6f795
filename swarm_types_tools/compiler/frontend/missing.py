"""The packages for which a run of mypy has no types."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec

from mypy.errorcodes import IMPORT_NOT_FOUND, IMPORT_UNTYPED

from swarm_types_mypy.internals.build import with_packages

from .run import Run

_CODES = IMPORT_NOT_FOUND.code, IMPORT_UNTYPED.code
_FILES = ".py", ".pyi"


class Missing:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._found = {module.name: module.path or "" for module in run.result.modules}
        self._by_importer = {
            module.name: {package for name in module.missing for package in self._package(name)}
            for module in run.modules.values()
        }
        packages = set().union(*self._by_importer.values())
        self.absent = set(filter(_is_absent, packages))
        """Those that are not installed here. The project's own mypy may well have their types."""
        messages = (message for report in run.reports.values() for message in report.messages)
        said = " ".join(message.text for message in messages if message.code in _CODES)
        self.reported = {name for name in packages if f'"{name}"' in said or f'"{name}.' in said}
        """Those that mypy reports. The project has told it to ignore the others."""

    def behind(self, path: str, origin: str) -> set[str]:
        """Return the packages that may hide a type in a file, given the `origin` of a `Doubt`."""
        if origin:
            return set(self._package(origin))
        reached = self._run.reached_from({self._run.modules[path].name})
        return set().union(*(self._by_importer.get(module, ()) for module in reached))

    def _package(self, module: str) -> Iterator[str]:
        """Yield the outermost part of `module` that is missing, below any shared namespace."""
        for name in with_packages(module):
            if name in sys.stdlib_module_names or self._found.get(name, "").endswith(_FILES):
                return  # It is a part of a package that is there, such as a generated module.
            if name not in self._found:
                yield name
                return


def _is_absent(package: str) -> bool:
    try:
        return find_spec(package) is None
    except ModuleNotFoundError:  # Python does not see the namespace that mypy has found.
        return True
