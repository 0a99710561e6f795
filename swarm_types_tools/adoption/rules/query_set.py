"""A Django `QuerySet` or `Manager` of one model, whose methods could stand in that model."""

from mypy import nodes

from ..findings import ClassFinding, Finding
from ..judging.django.families import Kind
from ..judging.django.sorters import ManagerSorter, QuerySetSorter
from ..judging.facts import Facts
from ..judging.methods import Sorter
from ..program import Class, Code


def find(facts: Facts, cls: Class) -> Finding | None:
    kind = facts.families.kind(cls)
    if kind is None:
        return None
    methods, staying = _sorter(facts, cls, kind).sort_out()
    model = _model(facts, cls) if methods else None
    if model is None:
        return None
    return ClassFinding.of(cls, model, Code.QUERY_SET, f"is a {kind}", (methods, staying))


def _sorter(facts: Facts, cls: Class, kind: Kind) -> Sorter:
    if kind is Kind.MANAGER:
        return ManagerSorter(cls, facts.constraints, facts.families, facts.wiring)
    return QuerySetSorter(cls, facts.constraints, facts.families)


def _model(facts: Facts, cls: Class) -> nodes.TypeInfo | None:
    """Return the model that all users of `cls` inherit, or else the one that it is named after."""
    model = facts.wiring.shared_model(cls)
    return model.info if model else facts.inference.namesake(cls)
