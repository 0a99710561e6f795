"""The one analysis: find what could move, plan the moves, and try them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from .. import extras
from ..mypy_cache import despite_the_cache
from ..other_plugins import PluginFailed
from ..trouble import Trouble
from .findings import Finding
from .judging.facts import Facts
from .plan import Plan
from .planning import plan_for
from .program import Class, Code, Program, Routine
from .program.loading import Request, load
from .rules import function, plain_call, query_set, static_helper, subclass, wrapper

Place = TypeVar("Place", Class, Routine)


class Analysis(NamedTuple):
    program: Program
    findings: list[Finding]
    plan: Plan

    @property
    def moved_lines(self) -> int:
        return sum(routine.lines for routine in self.plan.moves)

    @property
    def share(self) -> float:
        return self.moved_lines / (self.program.lines or 1)


def analyse(request: Request, scratch: str, *, is_lenient: bool) -> Analysis:
    """The trials keep mypy's cache in `scratch`, as it then describes code that no file has."""
    try:
        facts, findings = despite_the_cache(lambda: _find(request, is_lenient))
    except PluginFailed as failure:
        raise Trouble(
            f'the mypy plugin "{failure.plugin}" has failed with {failure.summary}; '
            "give it what it needs, or pass --config-file with settings that do not load it"
        ) from None
    planning = partial(plan_for, facts, findings)
    plan = planning({})
    if plan.moves and extras.lacking("migrate"):
        reason = 'only the extra "migrate" can tell if it moves; install that'
        plan = planning(plan.left | dict.fromkeys(plan.moves, reason))
    elif plan.moves:
        from .editing import sifting

        plan = sifting.sift(request._replace(scratch=scratch), facts.program, planning, plan)
    in_order = sorted(findings, key=lambda finding: (finding.file, finding.line))
    return Analysis(facts.program, in_order, plan)


def _find(request: Request, is_lenient: bool) -> tuple[Facts, list[Finding]]:
    calls = plain_call.CallLog()
    facts = Facts(load(request, calls, is_lenient=is_lenient))
    sources = facts.program.sources.values()
    classes = list(facts.program.classes.values())
    methods = [method for cls in classes for method in cls.methods.values()]
    functions = [one for source in sources for one in source.functions]
    return facts, [
        *(found for source in sources for found in calls.find(source)),
        *_run(facts, Code.QUERY_SET, query_set.find, classes),
        *_run(facts, Code.SUBCLASS, subclass.find, classes),
        *_run(facts, Code.WRAPPER, wrapper.find, classes),
        *_run(facts, Code.STATIC_HELPER, static_helper.find, methods),
        *_run(facts, Code.FUNCTION, function.find, functions),
    ]


def _run(
    facts: Facts,
    code: Code,
    rule: Callable[[Facts, Place], Finding | None],
    places: Sequence[Place],
) -> Iterator[Finding]:
    for place in places:
        is_silenced = place.source.silence.covers_header(code, place.written)
        if not is_silenced and (finding := rule(facts, place)):
            yield finding
