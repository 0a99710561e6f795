"""A top-level function that takes a collection first."""

from ..findings import Finding, HelperFinding
from ..judging.facts import Facts
from ..judging.subject import subject_element
from ..program import Code, Routine


def find(facts: Facts, function: Routine) -> Finding | None:
    element = subject_element(facts.program, function)
    if element is None or facts.constraints.reason(function):
        return None
    return HelperFinding.of(function, element, Code.FUNCTION, "Function")
