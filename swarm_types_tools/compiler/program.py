"""A program that runs compiled, in its own process and in every Python that it starts.

A child learns of the program from an environment variable, which our start-up files look for.
"""

import os
import sys

from ..extras import lacking
from ..gate import VARIABLE

# `request` and `loading` are needed only later. They are imported now because by then a file of
# the program may shadow a module that they import.
from .frontend import request  # noqa: F401
from .importing import loading, scripts  # noqa: F401
from .importing.importer import finder
from .importing.planner import ProgramPlanner
from .plans.cache import Cache
from .plans.plan import Request

_MALFORMED = (
    f"swarm-types: warning: {VARIABLE} is ignored, as its value is not one that swarm-types has "
    'set; unset it, and use "swarm-types run" to run a program compiled'
)


def begin(planner: ProgramPlanner) -> None:
    fields = [planner.home, planner.cache.key(planner.request), *planner.folders]
    os.environ[VARIABLE] = "\n".join(fields)
    _compile_with(planner)


def join() -> None:
    """Compile as the program named in the environment does. Our start-up files call this."""
    if finder.program or lacking("mypy"):
        return
    home, _, rest = os.environ[VARIABLE].partition("\n")
    key, *folders = rest.split("\n")
    if not (os.path.isabs(home) and key.isalnum()):  # noqa: PTH117
        del os.environ[VARIABLE]  # The warning is then given once, and not by each child.
        if sys.stderr:
            print(_MALFORMED, file=sys.stderr)
        return
    saved = Cache(home).saved(key)
    asked = Request(*saved.request) if saved else Request(search_path=folders, is_lenient=True)
    _compile_with(ProgramPlanner(asked, home, folders=folders))


def _compile_with(planner: ProgramPlanner) -> None:
    finder.program = planner
    finder.install()
    if scripts.path_hook not in sys.path_hooks:
        sys.path_hooks.append(scripts.path_hook)
