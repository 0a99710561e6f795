"""The moves from a query set or a manager to its model."""

from collections.abc import Sequence

from ...findings import ClassFinding
from ...judging.django.families import Kind
from ...program import Class, Routine
from .. import relocation
from ..planner import Planner
from ..relocation import Receiver
from . import checks, rewiring, row_types
from .leftovers import Leftovers

_RECEIVER_NAMES = "rows", "queryset", "all_rows"
"""The first is as long as `self`, so that the lines of the body keep their alignment."""


def plan(planner: Planner, findings: Sequence[ClassFinding]) -> None:
    moving = [
        (finding, method)
        for finding in findings
        for method in finding.methods
        if planner.will_move(method.routine)
    ]
    losing = list(dict.fromkeys(finding.cls for finding, _ in moving))
    leftovers = Leftovers(planner, losing)
    for finding, method in moving:
        with planner.attempt(method.routine):
            checks.check(planner, finding, method)
            target = relocation.target_of(planner, finding, method)
            receiver = _receiver(planner, leftovers, finding.cls, method.routine, target)
            relocation.relocate(planner, finding.cls, method, target, receiver)
    for cls in losing:
        with planner.attempt(*filter(planner.will_move, cls.methods.values())):
            rewiring.rewire(planner, leftovers, cls)


def _receiver(
    planner: Planner, leftovers: Leftovers, cls: Class, method: Routine, model: Class
) -> Receiver:
    if not method.is_annotated:
        return Receiver(_RECEIVER_NAMES, "")
    annotation = row_types.of_receiver(planner, leftovers, method, cls, model)
    wiring = planner.facts.wiring
    # Its annotations must name the rows as the receiver's does, so that the calls can be chained.
    renamed = [one.name for one in wiring.query_sets_behind(cls) if one in leftovers.gone]
    if sole := wiring.sole_query_set(cls):
        renamed.append(sole.name)
    if planner.facts.families.kind(cls) is Kind.QUERY_SET:
        renamed.append("Self")
    return Receiver(_RECEIVER_NAMES, annotation, dict.fromkeys(renamed, annotation))
