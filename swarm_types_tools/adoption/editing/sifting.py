"""Keep only the moves after which mypy, with the plugin, reports nothing new.

A trial takes as long as a run of mypy, so each should decide as many moves as it can.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ...progress import progress
from ..plan import Move, Plan
from ..program import Class, Program, Routine, syntax
from ..program.loading import Request
from .judge import Judge, Objection

Planning = Callable[[Mapping[Routine, str]], Plan]
"""Returns the plan that leaves some routines, each for a reason."""


def sift(request: Request, program: Program, planning: Planning, hoped: Plan) -> Plan:
    """Return `hoped` less the moves that fail."""
    judge = Judge(request, program)
    failed = _failures(judge, planning, hoped.left, list(hoped.moves.values()))
    # A move may have failed for want of one that has passed since, such as that of its caller.
    while 0 < len(failed) < len(hoped.moves):
        doubted = [move for routine, move in hoped.moves.items() if routine in failed]
        again = _failures(judge, planning, hoped.left, doubted)
        if len(again) >= len(failed):
            break
        failed = again
    return planning(hoped.left | failed)


def _failures(
    judge: Judge, planning: Planning, left: dict[Routine, str], pending: list[Move]
) -> dict[Routine, str]:
    """Return the moves that fail, with the reasons. A trial adds a batch to those that passed."""
    failed: dict[Routine, str] = {}
    batches = [pending]
    with progress() as show:
        while batches:
            untried = sum(map(len, batches))
            show(f"{len(pending) - untried} of {len(pending)} moves tried; type-checking")
            batch = batches.pop()
            later = {move.routine: "it has not been tried" for rest in batches for move in rest}
            plan = planning(left | failed | later)
            if objections := judge.objections(plan):
                # If only the loss of a move is new, it is the passed ones that needed it.
                batch = batch or list(plan.moves.values())
                blamed = _blamed(objections, batch)
                failed |= blamed
                rest = [move for move in batch if move.routine not in blamed]
                batches += [rest] if blamed else reversed(_halves(batch))
    return failed


def _blamed(objections: list[Objection], batch: list[Move]) -> dict[Routine, str]:
    """Return the moves that an error lies in, or for which it leaves no other suspect."""
    found: dict[Routine, str] = {}
    for objection in objections:
        if objection.routine:
            found.setdefault(objection.routine, objection.reason)
    if found:  # The other errors may follow from these.
        return found
    for objection in objections:
        match _suspects(objection, batch):
            case [move]:
                found.setdefault(move.routine, objection.reason)
    return found


def _suspects(objection: Objection, batch: list[Move]) -> list[Move]:
    """Return the moves that change the file of an error, or whose class it names, or else all."""
    words = syntax.words_in(objection.reason)
    found = []
    for move in batch:
        routine = move.routine
        is_named = routine.name in words or (routine.owner and routine.owner.name in words)
        paths = routine.source.path, (move.target or routine).source.path
        if is_named or objection.path in paths:
            found.append(move)
    return found or batch


def _halves(batch: list[Move]) -> tuple[list[Move], list[Move]]:
    """Split the moves of each class, so that the next trials narrow down all errors at once."""
    by_class: dict[Class | None, list[Move]] = defaultdict(list)
    for move in batch:
        by_class[move.routine.owner].append(move)
    second = {move for moves in by_class.values() for move in moves[(len(moves) + 1) // 2 :]}
    second = second or set(batch[len(batch) // 2 :])
    return [one for one in batch if one not in second], [one for one in batch if one in second]
