"""The one analysis: run every rule over the program."""

from collections.abc import Callable, Sequence
from typing import Any

from ..mypy_cache import despite_the_cache
from .findings import Finding
from .planning.context import Context
from .program import Code, Program
from .program.loading import load
from .rules import function, plain_call, query_set, static_helper, subclass, wrapper


def analyse(paths: Sequence[str], scratch: str | None = None) -> tuple[Program, list[Finding]]:
    """Return the program and its findings. `migrate` gives a `scratch` folder for mypy's cache."""
    return despite_the_cache(lambda: _analyse(paths, scratch))


def _analyse(paths: Sequence[str], scratch: str | None) -> tuple[Program, list[Finding]]:
    program = load(paths, calls := plain_call.CallLog(), scratch)
    context, classes = Context(program), list(program.classes.values())
    managers = {cls for cls in classes if query_set.kind(program, cls)}
    # A method must keep its name, as its calls do not change, so it has the first choice of names.
    rules: list[tuple[Code, Callable[[Context, Any], Finding | None], Sequence[Any]]] = [
        (Code.QUERY_SET, query_set.find, [cls for cls in classes if cls in managers]),
        (Code.SUBCLASS, subclass.find, [cls for cls in classes if cls not in managers]),
        (Code.WRAPPER, wrapper.find, [cls for cls in classes if cls not in managers]),
        (Code.STATIC_HELPER, static_helper.find, [m for c in classes for m in c.methods.values()]),
        (Code.FUNCTION, function.find, [f for source in program.sources for f in source.functions]),
    ]
    findings = [found for source in program.sources for found in calls.find(source)]
    for code, find, places in rules:
        heard = (one for one in places if not one.source.silence.covers_header(code, one.written))
        findings += filter(None, (find(context, place) for place in heard))
    return program, findings
