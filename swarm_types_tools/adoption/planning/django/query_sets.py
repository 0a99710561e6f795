"""The moves from a query set or a manager to its model."""

from collections.abc import Sequence

from ...findings import ClassFinding
from ...judging.django.families import Kind
from ...judging.methods import Method
from ...program import Class, annotations
from .. import landing, relocation, signatures
from ..planner import Planner
from ..relocation import Receiver
from . import checks, rewiring
from .leftovers import Leftovers

_RECEIVER_NAMES = "rows", "queryset"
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
            receiver = _receiver(planner, leftovers, finding.cls, method, target)
            relocation.relocate(planner, finding.cls, method, target, receiver)
    for cls in losing:
        with planner.attempt(*filter(planner.will_move, cls.methods.values())):
            rewiring.rewire(planner, leftovers, cls)


def _receiver(
    planner: Planner, leftovers: Leftovers, cls: Class, method: Method, model: Class
) -> Receiver:
    if not method.routine.is_annotated:
        return Receiver(_RECEIVER_NAMES, "")
    is_query_set = planner.facts.families.kind(cls) is Kind.QUERY_SET
    query_sets = [cls] if is_query_set else planner.facts.wiring.query_sets_behind(cls)
    own = cls if is_query_set else planner.facts.wiring.sole_query_set(cls)
    if own and own not in leftovers.gone:  # A chain must keep the methods that stay there.
        annotation = _own_class(planner, own, model)
    else:
        swarm = planner.importer.spell("swarm_types.django.SwarmQuerySet", model)
        annotation = f"{swarm}[{_model_argument(planner, own or cls, model)}]"

    renamed = {one.name: annotation for one in query_sets if one in leftovers.gone}
    if is_query_set:
        written = [one for part in method.routine.parts for one in annotations.of(part).values()]
        selves = [name for name in annotations.names(*written) if landing.is_self(name, cls.source)]
        renamed |= dict.fromkeys(selves, annotation)
    return Receiver(_RECEIVER_NAMES, annotation, renamed)


def _own_class(planner: Planner, query_set: Class, model: Class) -> str:
    planner.importer.bring(query_set.name, query_set.source, model)
    if (
        len(query_set.info.type_vars) == 1
        and signatures.declared_model(query_set) in query_set.info.type_vars
    ):
        return f"{query_set.name}[{planner.importer.spell('typing.Self', model)}]"
    return query_set.name


def _model_argument(planner: Planner, cls: Class, model: Class) -> str:
    """django-stubs checks the names of fields only for a named model, so such a name is kept."""
    if signatures.declared_model(cls) == model.name:
        return model.name
    return planner.importer.spell("typing.Self", model)
