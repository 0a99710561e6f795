"""What `migrate` says it has done, or would do."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from . import advice
from .engine import Analysis
from .findings import ClassFinding, Finding
from .plan import Move, Plan
from .program import Code, Routine, Source

_CLOSING = """\
The migrated code needs swarm-types and its mypy plugin, which "swarm-types init" sets up.
No migration can keep these, so run your tests:
- Code that inspects a class, as dir(), __mro__ and __qualname__ do, sees the changes.
- A swarm has every group method of its element class, and lets a group property be set.
- A group call takes two frames of the stack, so a deep recursion ends sooner.
- Code outside the given paths was not read. It cannot reach a moved method through super()."""
_FOR_WRAPPERS = "- A wrapper without a __repr__ of its own now shows its elements."
_FOR_QUERY_SETS = """\
- A slice of a query set that has fetched its rows is now a query set, and no list.
- A query set or manager has the moved methods only for their model.
- A class that was removed cannot be imported, and a pickle that names it does not load."""


class _Note(NamedTuple):
    path: str
    line: int
    text: str


def lines(analysis: Analysis, deleted: Collection[Source], *, is_trial: bool) -> list[str]:
    program, findings, plan = analysis
    left = [note for finding in findings for note in _left(finding, plan)]
    notes = sorted([*_done(plan, deleted, is_trial), *left])
    found = [f"{path}:{line}: {text}" for path, line, text in notes]
    verb = "Would move" if is_trial else "Moved"
    size = f"{analysis.moved_lines} of {program.lines} lines ({analysis.share:.1%})"
    found.append(f"{verb} {advice.counted(len(plan.moves), 'method')}, {size}; left {len(left)}")
    return found + _closing(findings, plan)


def _done(plan: Plan, deleted: Collection[Source], is_trial: bool) -> Iterator[_Note]:
    for routine, move in plan.moves.items():
        yield _Note(routine.source.path, routine.line, _moved(move, is_trial))
    verb = "would remove" if is_trial else "removed"
    for place, reason in plan.removed.items():
        label = place.label if isinstance(place, Routine) else place.name
        yield _Note(place.source.path, place.line, f"{verb} {label}: {reason}")
    for source in deleted:
        yield _Note(source.path, 1, f"{verb} the file: it has nothing left, and nothing imports it")


def _moved(move: Move, is_trial: bool) -> str:
    label = move.routine.label
    if not move.target:
        verb = "would mark" if is_trial else "marked"
        return f"{verb} {label} as a group method, which allows {advice.new_call(move)}"
    verb = "would move" if is_trial else "moved"
    aliases = "".join(f', with its alias "{alias.name}"' for alias in move.aliases)
    return f"{verb} {label} to {move.element.name}.{move.heading.attribute}{aliases}"


def _left(finding: Finding, plan: Plan) -> Iterator[_Note]:
    if not finding.routines:
        text = f"left the call of {finding.name}: it needs compiling"
        yield _Note(finding.file, finding.line, text)
    reasons = {routine: plan.left[routine] for routine in finding.routines if routine in plan.left}
    if isinstance(finding, ClassFinding) and finding.cls not in plan.removed:
        for routine, reason in finding.staying.items():
            # Nobody expects a special method to move.
            if not routine.name.endswith("__") and routine not in plan.removed:
                reasons[routine] = reason
    for routine, reason in reasons.items():
        yield _Note(finding.file, routine.line, f"left {routine.label}: {reason}")


def _closing(findings: list[Finding], plan: Plan) -> list[str]:
    codes = {finding.code for finding in findings if plan.moves.keys() & finding.routines}
    found = [_CLOSING] if codes else []
    if Code.WRAPPER in codes:
        found.append(_FOR_WRAPPERS)
    if Code.QUERY_SET in codes:
        found.append(_FOR_QUERY_SETS)
    return found
