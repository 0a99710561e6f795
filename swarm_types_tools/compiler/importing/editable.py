"""Compile the modules of projects that our backend has installed for editing."""

# This runs at every start, and pathlib is slow to import.
# ruff: noqa: PTH113, PTH118, PTH120, PTH123

import os
import sys

from ...extras import lacking
from ...folders import entries, is_installed, is_standard, real_file, source_folders
from ...gate import Editable, gate
from ..plans.plan import Request
from .importer import finder
from .planner import Planner

_SELDOM_IMPORTED = "test", "tests", "docs"
_SPACED = str.maketrans(".,;", "   ")
_WITHOUT_COMPILER = """\
{module} is part of an editable project, and needs {package} to be compiled. Add the compiler:
  after uv sync or uv run:   uv add --dev mypy filelock
  after uv pip install -e:   uv pip install mypy filelock
  after pip install -e:      pip install mypy filelock
To run without it, install the project compiled: leave out -e, or pass --no-editable to uv."""


def compile_imports() -> None:
    finder.editables = [_EditablePlanner(project) for project in gate.editables.values()]
    finder.install()


class _EditablePlanner(Planner):
    def __init__(self, project: Editable) -> None:
        self._names = set(project.names)
        for folder in project.folders:  # The project may have gained a package.
            self._add_modules_in(folder)
        # The first run of mypy covers every package, which saves a run for each as it is imported.
        packages = {
            os.path.join(folder, name): name
            for folder in project.folders or [project.root]
            for name in sorted(entries(folder))
            if name in self._names and name not in _SELDOM_IMPORTED and name.isidentifier()
            if os.path.isfile(os.path.join(folder, name, "__init__.py"))
        }
        search_path = list(dict.fromkeys([*project.folders, *_lasting_folders()]))
        request = Request(search_path=search_path, extra=packages, is_lenient=True)
        super().__init__(request, project.root)
        self._inside = tuple(
            os.path.join(os.path.realpath(folder), "")
            for folder in (project.root, *project.folders)
        )

    def owns(self, file: str, module: str) -> bool:
        return module.partition(".")[0] in self._names and self._holds(file)

    def adopts(self, script: str, module: str) -> bool:
        """Accept a file that imports the project or swarm_types, and the modules beside it."""
        if not (self._holds(script) and os.path.isfile(script)):  # It may be in a zip file.
            return False
        with open(script, "rb") as stream:
            lines = [line for line in stream if b"import" in line]
        words = b" ".join(lines).decode(errors="replace").translate(_SPACED).split()
        if {*self._names, "swarm_types"}.isdisjoint(words):
            return False
        self._names.add(module.partition(".")[0])
        if "." not in module:
            self._add_modules_in(os.path.dirname(os.path.realpath(script)))
        return True

    def _add_modules_in(self, folder: str) -> None:
        self._names.update(entry.partition(".")[0] for entry in entries(folder))

    def _holds(self, file: str) -> bool:
        if is_installed(file) or is_standard(file):
            return False
        return file.startswith(self._inside) or real_file(file).startswith(self._inside)

    def _ask(self, file: str, module: str) -> None:
        if package := lacking("mypy"):  # uv ignores the requirements that we add to the wheel.
            raise ImportError(_WITHOUT_COMPILER.format(module=module, package=package))
        super()._ask(file, module)


def _lasting_folders() -> list[str]:
    """Return the source on `sys.path`, with what a server's `--pythonpath` has put there.

    The current folder and the script's are left out, as each new one would cost a run of mypy.
    """
    script = os.path.realpath(sys.argv[0] if sys.argv else "")
    passing = os.path.realpath(""), os.path.dirname(script)
    return [folder for folder in source_folders(sys.path) if folder not in passing]
