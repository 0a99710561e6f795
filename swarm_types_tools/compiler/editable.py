"""The projects that are installed for editing with our backend, once one of them is imported."""

# This runs at every start, and pathlib is slow to import.
# ruff: noqa: PTH113, PTH118

import os

from ..folders import entries, is_installed, real_file
from ..startup import Editable, gate
from .importer import finder
from .plan import Request
from .planner import Planner

_SELDOM_IMPORTED = "test", "tests", "docs"


def compile_imports() -> None:
    finder.editables = [_EditablePlanner(project) for project in gate.editables.values()]
    finder.install()


class _EditablePlanner(Planner):
    def __init__(self, project: Editable) -> None:
        # The first check has every package, which saves a check for each as it is imported.
        packages = {
            os.path.join(folder, name): name
            for folder in project.folders or [project.root]
            for name in sorted(entries(folder))
            if name in project.names and name not in _SELDOM_IMPORTED and name.isidentifier()
            if os.path.isfile(os.path.join(folder, name, "__init__.py"))
        }
        request = Request(search_path=project.folders, extra=packages, is_lenient=True)
        super().__init__(request, project.root)
        self._names = project.names
        self._inside = tuple(
            os.path.join(os.path.realpath(folder), "")
            for folder in (project.root, *project.folders)
        )

    def owns(self, file: str, module: str) -> bool:
        if module.partition(".")[0] not in self._names or is_installed(file):
            return False
        return file.startswith(self._inside) or real_file(file).startswith(self._inside)
