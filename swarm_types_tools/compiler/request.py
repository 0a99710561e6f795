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

from ..trouble import Rejected, Trouble
from .frontend.__main__ import serve
from .plan import FilePlan, Plan, Request, Site


def ask(request: Request, *, may_fork: bool = False, folder: str | None = None) -> Plan:
    """Return the plan, or raise `Rejected` with mypy's output.

    A fork saves the start of a second Python, but is only for a process that has done nothing yet.
    """
    if may_fork and sys.platform == "linux":
        output = _from_fork(request)
    else:
        fields: Any = tuple(request)
        command = [sys.executable, "-P", "-m", f"{__package__}.frontend"]
        output = subprocess.run(
            command, input=marshal.dumps(fields), stdout=subprocess.PIPE, cwd=folder, check=False
        ).stdout
    try:
        kind, answer = marshal.loads(output)
    except EOFError:
        raise Trouble("mypy stopped without an answer; it has crashed or was killed") from None
    if kind == "rejected":
        raise Rejected(*answer)
    if kind == "trouble":
        raise Trouble(answer)
    return {
        path: FilePlan(known, [Site(*fields) for fields in sites], errors)
        for path, (known, sites, errors) in answer.items()
    }


def _from_fork(request: Request) -> bytes:
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        os.close(reader)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # The input is the program's.
        if not sys.flags.safe_path:
            del sys.path[0]
        serve(request, writer)
    os.close(writer)
    try:
        with os.fdopen(reader, "rb") as pipe:
            return pipe.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        with suppress(ChildProcessError):  # If SIGCHLD is ignored.
            os.waitpid(child, 0)
