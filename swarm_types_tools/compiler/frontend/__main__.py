"""The front end's process: it reads a request, and writes the plan or why there is none."""

import gc
import marshal
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

from ...extras import load
from ...trouble import Rejected, Trouble
from ..plans.plan import Late, Request

ANSWER_MARK = b"\0swarm-types\0"


def serve(request: Request, late: Late, descriptor: int) -> NoReturn:
    try:
        os.dup2(2, 1)  # Other plugins may print.
        answer = _answer(request, late)
        with os.fdopen(descriptor, "wb") as pipe:
            pipe.write(ANSWER_MARK + marshal.dumps(answer))
    except (KeyboardInterrupt, BrokenPipeError, SystemExit):
        pass  # Nobody waits for the answer, or mypy has said why there is none.
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        with suppress(Exception):
            sys.stdout.flush()
        os._exit(0)  # mypy exits this way too, as freeing its objects one by one is slow.


def _answer(request: Request, late: Late) -> tuple[str, Any]:
    # mypy sets this threshold too, but too late to speed up its own imports.
    gc.set_threshold(200_000, 30, 30)
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports("normal")  # mypy and its plugins count on the effects of imports.
    try:
        # Imported late, as the requesting process imports this file and must not load mypy.
        answer = load(f"{__package__}.answer")
        # What the imports made stays alive, so neither the collector nor the plugin need search it.
        gc.freeze()
        plan = answer.plan_for(request, late)
    except Rejected as rejected:
        return "rejected", (str(rejected), rejected.status)
    except Trouble as trouble:
        return "trouble", str(trouble)
    return "plan", tuple(plan)


if __name__ == "__main__":
    if not sys.stderr:  # It is closed, so this file gets its number.
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    request_fields, late_fields = marshal.load(sys.stdin.buffer)
    serve(Request(*request_fields), Late(*late_fields), os.dup(1))
