"""Plans for files that the first check did not reach, as when a program imports one by name."""

import os
import sys
from pathlib import Path

from ..folders import is_installed, real_file, source_folders
from ..trouble import Rejected
from .plan import FilePlan, Plan, Request, digest
from .request import ask


def ask_late(request: Request, folder: str | None = None) -> Plan:
    """Return what can be planned of `request.late`. A file that mypy cannot read has no plan."""
    files = request.late or {}
    try:
        return ask(request, folder=folder) if files else {}
    except Rejected:
        # One syntax error stops mypy for all of them: halve the files until it is alone.
        items = list(files.items())
        halves = [items[: len(items) // 2], items[len(items) // 2 :]] if items[1:] else []
        plans = [ask_late(request._replace(late=dict(half)), folder) for half in halves]
        return {path: planned for plan in plans for path, planned in plan.items()}


class Planner:
    """The plan of a running program, which grows as the program imports more of the project."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._home = str(Path.cwd())
        self._is_ours = dict.fromkeys(map(os.path.realpath, sys.path), False)
        self._is_ours |= dict.fromkeys([self._home, *source_folders(sys.path)], True)

    def owns(self, file: str) -> bool:
        """Tell if `file` is one of the project's source files."""
        path = real_file(file)
        if path in self.plan:
            return True
        if is_installed(path):
            return False
        nearest = next(
            (folder for folder in map(str, Path(path).parents) if folder in self._is_ours), ""
        )
        return self._is_ours.get(nearest, False) and Path(path).is_file()  # Not in a zip file.

    def has_sites(self, file: str | None) -> bool:
        planned = self.plan.get(real_file(file)) if file else None
        return bool(planned and planned.sites)

    def planned(self, file: str, module: str, source: bytes) -> FilePlan:
        """Return the plan for `source`, which `file` holds now."""
        path, known = real_file(file), digest(source)
        if path not in self.plan or self.plan[path].digest != known:
            spelled = Path(file).absolute()  # A link belongs to the package that it is in.
            # pdb passes a subclass of `str`, which `marshal` refuses.
            files = self._neighbours(spelled, module) | {str(spelled): str(module)}
            search_path = [os.path.realpath(entry) for entry in sys.path if isinstance(entry, str)]
            plan = ask_late(Request(search_path=search_path, late=files), self._home)
            self.plan = plan | self.plan | {path: plan.get(path, FilePlan(known, [], []))}
        if self.plan[path].digest != known:
            raise ImportError(f"{path} changed while it was type-checked; start again")
        return self.plan[path]

    def _neighbours(self, path: Path, module: str) -> dict[str, str]:
        """Return the rest of the module's package, which saves a run of mypy for each file."""
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        return {
            str(file): f"{package}.{file.stem}"
            for file in (sorted(path.parent.glob("*.py")) if package else ())
            if file.stem != "__init__" and "." not in file.stem and file.is_file()
            if real_file(str(file)) not in self.plan and not file.with_suffix(".pyi").exists()
        }
