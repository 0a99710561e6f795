"""Ask the front end for the plan of a program.

It answers from a process of its own, so that the program meets nothing that mypy or another
plugin has imported or set.
"""

import marshal
import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

from ...extras import require
from ...gate import front_end_environment, stand_down
from ...trouble import Rejected, Trouble
from ..plans.cache import Cache
from ..plans.plan import Late, Plan, Request
from .__main__ import ANSWER_MARK, serve
from .interpreter import command_for


def approved(request: Request, *, may_fork: bool = False) -> Plan:
    """Return the plan for the current folder, or raise `Rejected` with mypy's output."""
    home = os.getcwd()  # noqa: PTH109
    plan = Cache(home).fresh(request) or ask(request, Late(), home, may_fork=may_fork)
    if plan.rejection:
        raise Rejected(*plan.rejection)
    return plan


def ask(request: Request, late: Late, home: str, *, may_fork: bool = False) -> Plan:
    """Return a plan that is fresh, and that has the `late` files. `Rejected` means there is none.

    A fork saves the start of a second Python, but is only for a process that has done nothing yet.
    """
    require("mypy")
    # In a fork, the pipe would get the number of a standard stream that is closed.
    if may_fork and sys.platform == "linux" and sys.stdin and sys.stdout and sys.stderr:
        output = _from_fork(request, late)
    else:
        output = _from_new_python(request, late, home)
    try:
        # What this Python prints as it starts, as a sitecustomize may, comes before the mark.
        kind, answer = marshal.loads(output.partition(ANSWER_MARK)[2])
    except EOFError:
        raise Trouble("mypy stopped without an answer; it has crashed or was killed") from None
    if kind == "rejected":
        raise Rejected(*answer)
    if kind == "trouble":
        raise Trouble(answer)
    return Plan(*answer)


def _from_new_python(request: Request, late: Late, home: str) -> bytes:
    fields: Any = tuple(request), tuple(late)
    try:
        return subprocess.run(
            command_for(str(__package__)),
            input=marshal.dumps(fields),
            stdout=subprocess.PIPE,
            cwd=home,
            env=front_end_environment(),
            check=False,
        ).stdout
    except OSError as error:
        raise Trouble(f"mypy cannot be started: {error}") from None


def _from_fork(request: Request, late: Late) -> bytes:
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        os.close(reader)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Standard input is left to the program.
        stand_down()  # Other plugins may import the project.
        if not sys.flags.safe_path:
            del sys.path[0]
        serve(request, late, writer)
    os.close(writer)
    try:
        with os.fdopen(reader, "rb") as pipe:
            return pipe.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        with suppress(ChildProcessError):  # This is raised if SIGCHLD is ignored.
            os.waitpid(child, 0)
