"""From findings to a plan: what each move writes, and the obstacles that keep one from it."""

from collections.abc import Mapping, Sequence

from ..findings import ClassFinding, Finding, HelperFinding
from ..judging.facts import Facts
from ..plan import Plan
from ..program import Code, Routine
from . import collection_classes, helpers
from .django import query_sets
from .planner import Planner


def plan_for(facts: Facts, findings: Sequence[Finding], left: Mapping[Routine, str]) -> Plan:
    """Return the plan that moves all that it can of `findings`, but nothing that is in `left`.

    One method's obstacle may be another's too, or keep a class from going. So planning starts anew
    until it meets no further obstacle, and no step has to undo another.
    """
    while True:
        plan = _try_planning(facts, findings, left)
        if len(plan.left) == len(left):
            return plan
        left = plan.left


def _try_planning(facts: Facts, findings: Sequence[Finding], left: Mapping[Routine, str]) -> Plan:
    planner = Planner(facts, findings, left)
    # A method must keep its name, as its calls do not change, so it has the first choice of names.
    classes = [finding for finding in findings if isinstance(finding, ClassFinding)]
    query_sets.plan(planner, [finding for finding in classes if finding.code is Code.QUERY_SET])
    for finding in classes:
        if finding.code is not Code.QUERY_SET:
            collection_classes.plan(planner, finding)
    for helper in findings:
        if isinstance(helper, HelperFinding):
            helpers.plan(planner, helper)
    return planner.plan
