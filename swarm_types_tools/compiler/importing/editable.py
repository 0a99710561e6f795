"""Compile the modules of projects that our backend has installed for editing."""

# This runs at every start, and pathlib is slow to import.
# ruff: noqa: PTH113, PTH118, PTH120, PTH123

import os

from ...extras import lacking
from ...folders import entries, is_installed, real_file
from ...gate import Editable, gate
from ..plans.plan import Request
from .importer import finder
from .planner import Planner

_SELDOM_IMPORTED = "test", "tests", "docs"
_SPACED = str.maketrans(".,;", "   ")


def compile_imports() -> None:
    finder.editables = [_EditablePlanner(project) for project in gate.editables.values()]
    finder.install()


class _EditablePlanner(Planner):
    def __init__(self, project: Editable) -> None:
        # The first run of mypy covers every package, which saves a run for each as it is imported.
        packages = {
            os.path.join(folder, name): name
            for folder in project.folders or [project.root]
            for name in sorted(entries(folder))
            if name in project.names and name not in _SELDOM_IMPORTED and name.isidentifier()
            if os.path.isfile(os.path.join(folder, name, "__init__.py"))
        }
        request = Request(search_path=project.folders, extra=packages, is_lenient=True)
        super().__init__(request, project.root)
        self._names = set(project.names)
        self._inside = tuple(
            os.path.join(os.path.realpath(folder), "")
            for folder in (project.root, *project.folders)
        )

    def owns(self, file: str, module: str) -> bool:
        return module.partition(".")[0] in self._names and self._holds(file)

    def adopts(self, script: str, module: str) -> bool:
        """Accept a script that imports the project or swarm_types, and the modules beside it."""
        if not self._holds(script):
            return False
        with open(script, "rb") as stream:
            lines = [line for line in stream if b"import" in line]
        words = b" ".join(lines).decode(errors="replace").translate(_SPACED).split()
        if {*self._names, "swarm_types"}.isdisjoint(words):
            return False
        beside = entries(os.path.dirname(os.path.realpath(script)))
        self._names.update(entry.partition(".")[0] for entry in beside)
        return True

    def _holds(self, file: str) -> bool:
        return not is_installed(file) and (
            file.startswith(self._inside) or real_file(file).startswith(self._inside)
        )

    def _ask(self, file: str, module: str) -> None:
        if package := lacking("mypy"):  # uv installs only what the project's lock file names.
            raise ImportError(
                f"{module} is installed for editing, and needs {package} to be compiled; add "
                '"swarm-types[mypy]" to the development dependencies, or install the project '
                "compiled, as with: uv sync --no-editable"
            )
        super()._ask(file, module)
