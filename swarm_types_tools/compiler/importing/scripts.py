"""Run a script compiled, as `python script.py` would run it.

Python does not import a script, so an import hook never sees it. But Python first offers the
script's path to `sys.path_hooks`, in case it is an archive with a `__main__` module, and so does
`runpy.run_path`. Our hook claims the path there.
"""

# ruff: noqa: PTH113, PTH120, PTH122  # pathlib is slow to import.

import os
import sys
from collections.abc import Callable
from importlib.machinery import FrozenImporter, ModuleSpec, PathFinder
from types import CodeType, FrameType, TracebackType
from typing import Any

from ...folders import entries
from ...gate import CHECKING
from .importer import Loader, finder, imported_files


def module_name(script: str) -> str:
    stem = os.path.splitext(os.path.basename(script))[0]  # noqa: PTH119
    return stem.replace(".", "_")


def path_hook(path: str) -> "_Script":
    return offered(path, sys._getframe().f_back is None)


def offered(path: str, is_command: bool) -> "_Script":
    """Take `path`, or raise `ImportError`. With `is_command`, Python itself is offering it."""
    planners = finder.planners() if os.path.isfile(path) and CHECKING not in os.environ else []
    if planner := next((one for one in planners if one.adopts(path, module_name(path))), None):
        # Python will put the script's folder on `sys.path`. It must be there already for mypy to
        # find what the script imports.
        if is_command:
            sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
        try:
            planned = planner.planned(path, module_name(path))
        # From a path hook, this error would only mean that the hook declines the path. The loader
        # will raise it again.
        except ImportError:
            planned = None
        finally:
            if is_command:
                del sys.path[0]
        if planned is None or planned.packed_sites or planned.errors:
            return _Script(Loader(module_name(path), path, planner, planned), is_command)
    raise ImportError("not a script with calls to compile")


class _Script:
    """Poses as an archive, and as the loader of its `__main__`, until the script starts."""

    def __init__(self, loader: Loader, is_command: bool) -> None:
        self._loader = loader
        self._is_command = is_command

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name == "__main__" else None

    def get_code(self, name: str) -> CodeType:
        return compile("__loader__.start(globals())", "<swarm-types>", "exec")

    def start(self, names: dict[str, Any]) -> None:
        path = self._loader.path
        sys.path.remove(path)
        sys.path_importer_cache.pop(path, None)
        if self._is_command:
            enter_folder(os.path.dirname(os.path.realpath(path)))
            names["__package__"] = None
            as_program(lambda: execute(self._loader, names))
        else:
            sys.argv[0] = path
            execute(self._loader, names)


def execute(loader: Loader, names: dict[str, Any]) -> None:
    names.update(__file__=loader.path, __cached__=None, __loader__=loader, __spec__=None)
    exec(loader.get_code(loader.name), names)


def enter_folder(folder: str) -> None:
    """Put `folder` first on `sys.path`, and forget the imported modules that its files shadow.

    The program then gets its own `token.py`, say, and not the standard one that we have imported.
    """
    if sys.flags.safe_path:
        return
    sys.path.insert(0, folder)
    listed = {entry.partition(".")[0] for entry in entries(folder)}
    shadowed = {
        name
        for name, file in imported_files()
        if name in listed and not (name == "__main__" or FrozenImporter.find_spec(name))
        if (spec := PathFinder.find_spec(name, [folder])) and spec.origin not in (None, file)
    }
    for name in [module for module in sys.modules if module.partition(".")[0] in shadowed]:
        del sys.modules[name]


def as_program(start: Callable[[], object]) -> None:
    """Call `start`. If an exception ends the process, its traceback begins in the program."""
    try:
        start()
    except BaseException as error:
        first = error.__traceback__
        while first and _is_ours(first.tb_frame):
            first = first.tb_next
        _report_from(first)
        raise


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__package__")).startswith("swarm_types_tools.")


def _report_from(first: TracebackType | None) -> None:
    hook = sys.excepthook

    def report(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        hook(kind, error.with_traceback(first), first)

    sys.excepthook = report
