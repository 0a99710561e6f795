"""`swarm-types run`: type-check a program, then run it compiled, as `python` would run it."""

# ruff: noqa: PTH109, PTH113, PTH118, PTH120  # pathlib is slow to import.

import builtins
import os
import runpy
import sys
from argparse import Namespace
from functools import partial
from importlib.machinery import PathFinder
from types import ModuleType

from ..folders import source_folders
from ..trouble import Trouble
from . import program
from .frontend.request import approved
from .importing import scripts
from .importing.importer import Loader, finish_lazy_imports
from .importing.planner import ProgramPlanner
from .plans.plan import Request


def main(arguments: Namespace) -> int:
    module: str | None = arguments.module
    home = os.getcwd()
    if module is not None:
        folder = home
        request = Request(module=_main_module(module, folder))
    elif os.path.isfile(arguments.script):
        folder = os.path.dirname(os.path.realpath(arguments.script))
        request = Request([arguments.script])
    else:
        raise Trouble(f"{arguments.script} is not a file; name a script, or a module after -m")
    request = request._replace(script_folder=folder, is_lenient=arguments.lenient)
    plan = approved(request, may_fork=True) if request.paths or request.module else None

    finish_lazy_imports()
    sys.argv = [arguments.script or "-m", *arguments.rest]
    if not sys.flags.safe_path:
        del sys.path[0]
    scripts.enter_folder(folder)
    planner = ProgramPlanner(request, home, plan)
    program.begin(planner)
    # Keep our own `__main__` module alive after it is replaced in sys.modules.
    arguments.launcher = sys.modules["__main__"]
    sys.modules["__main__"] = main_module = ModuleType("__main__")
    vars(main_module)["__builtins__"] = builtins
    arguments.is_running = True
    if module is not None:
        # As python -m does.
        scripts.as_program(partial(runpy._run_module_as_main, module))  # type: ignore[attr-defined]
    else:
        path = os.path.join(home, arguments.script)  # Keeps a `./`.
        loader = Loader(scripts.module_name(path), path, planner)
        scripts.as_program(partial(scripts.execute, loader, vars(main_module)))
    return 0


def _main_module(module: str, folder: str) -> str | None:
    """Return the module that `python -m module` runs, if it is the project's. Import nothing."""
    search = [folder, *source_folders(sys.path[1:])]
    for part in module.split("."):
        # Each part is looked up by itself. Given a dotted name, a namespace package would look for
        # its parent, which has not been imported.
        spec = PathFinder.find_spec(part, search) if part else None
        if spec is None:
            return None
        search = list(spec.submodule_search_locations or ())
    return _main_module(f"{module}.__main__", folder) if search else module
