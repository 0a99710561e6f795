"""Keep only the moves after which mypy, with the plugin, reports nothing new."""

from collections.abc import Callable, Mapping

from ...progress import progress
from ..plan import Plan
from ..program import Program, Routine
from ..program.loading import Request
from .judge import Judge

Planning = Callable[[Mapping[Routine, str]], Plan]
"""Returns the plan that leaves some routines, each for a reason."""


def sift(request: Request, program: Program, planning: Planning, hoped: Plan) -> Plan:
    """Return `hoped` less the moves that fail.

    An error inside a moved method shows which move to drop. For any other error, the batch is tried
    again in halves.
    """
    judge = Judge(request, program)
    left = dict(hoped.left)
    batches = [list(hoped.moves)]
    with progress() as show:
        while batches:
            total, untried = len(hoped.moves), sum(map(len, batches))
            show(f"{total - untried} of {total} moves tried; type-checking")
            batch = batches.pop()
            later = {routine: "it has not been tried" for rest in batches for routine in rest}
            objections = judge.objections(planning(left | later))
            if not objections:
                continue
            if blamed := {one: objections[one] for one in batch if one in objections}:
                left |= blamed
                batches.append([routine for routine in batch if routine not in blamed])
            elif len(batch) > 1:
                batches += batch[len(batch) // 2 :], batch[: len(batch) // 2]
            else:
                left[batch[0]] = next(iter(objections.values()))
            batches = [rest for rest in batches if rest]
    return planning(left)
