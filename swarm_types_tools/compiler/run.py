"""`swarm-types run`: check a program, then be its `python`."""

import builtins
import os
import runpy
import sys
from argparse import Namespace
from collections.abc import Iterable
from importlib.machinery import FrozenImporter, PathFinder
from pathlib import Path
from types import ModuleType, TracebackType

from swarm_types import Swarm
from swarm_types._dispatch import known_names

from ..folders import source_folders
from ..trouble import Trouble
from .importer import Finder, Loader, imported_files
from .plan import Request
from .planner import Planner
from .request import ask


def main(arguments: Namespace) -> int:
    module: str | None = arguments.module
    if module is not None:
        folder = str(Path.cwd())
        checked = _main_module(module, folder)
        request = Request(module=checked, script_folder=folder) if checked else None
    elif Path(arguments.script).is_file():
        folder = str(Path(arguments.script).resolve().parent)
        request = Request([arguments.script], script_folder=folder)
    else:
        raise Trouble(f"{arguments.script} is not a file; name a script, or a module after -m")
    plan = ask(request, may_fork=True) if request else {}

    sys.argv = [arguments.script or "-m", *arguments.rest]
    if not sys.flags.safe_path:
        sys.path[0] = folder
        _forget_shadowed(folder)
    planner = Planner(plan)
    Finder(planner).install()
    arguments.launcher = sys.modules["__main__"]  # It must outlive its place in sys.modules.
    sys.modules["__main__"] = program = ModuleType("__main__")
    vars(program)["__builtins__"] = builtins
    arguments.is_running = True
    try:
        if module is not None:
            runpy._run_module_as_main(module)  # type: ignore[attr-defined]  # As python -m does.
        else:
            path = os.path.join(Path.cwd(), arguments.script)  # noqa: PTH118  # Keeps a `./`.
            loader = Loader("__main__", path, planner)
            vars(program).update(__file__=path, __cached__=None, __loader__=loader)
            exec(loader.get_code("__main__"), vars(program))
    except BaseException as error:
        _explain(error)
        _report_from(error.__traceback__.tb_next if error.__traceback__ else None)
        raise
    return 0


def _main_module(module: str, folder: str) -> str | None:
    """Return the module that `python -m module` runs, if it is the project's. Import nothing."""
    search = [folder, *source_folders(sys.path[1:])]
    for part in module.split("."):
        # The last part alone: a namespace package with a dotted name looks for its parent.
        spec = PathFinder.find_spec(part, search) if part else None
        if spec is None:
            return None
        search = list(spec.submodule_search_locations or ())
    return _main_module(f"{module}.__main__", folder) if search else module


def _forget_shadowed(folder: str) -> None:
    """Let the program import its own `token.py`, say, though this command has Python's."""
    tops = {name: file for name, file in imported_files() if "." not in name}
    shadowed = {
        name
        for name, file in tops.items()
        if not (name == "__main__" or FrozenImporter.find_spec(name))
        and (spec := PathFinder.find_spec(name, [folder]))
        and spec.origin not in (None, file)
    }
    for name in [module for module in sys.modules if module.partition(".")[0] in shadowed]:
        del sys.modules[name]


def _explain(error: BaseException) -> None:
    """Say why a group call may have stayed as it was written."""
    if not (isinstance(error, AttributeError) and error.name in known_names):
        return
    if isinstance(error.obj, Iterable) and not isinstance(error.obj, Swarm | str | bytes):
        error.add_note(
            f'If "{error.name}" is meant as a group method, this call was not compiled: mypy '
            'takes the line for unreachable, or the receiver for "Any". Ask it with reveal_type().'
        )


def _report_from(first: TracebackType | None) -> None:
    """Have the traceback of an uncaught exception start in the program, not in this command."""
    hook = sys.excepthook

    def report(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        hook(kind, error.with_traceback(first), first)

    sys.excepthook = report
