"""A static method or classmethod that takes a collection first."""

from ..findings import Finding, HelperFinding
from ..judging.facts import Facts
from ..judging.subject import subject_element
from ..program import Code, Routine


def find(facts: Facts, method: Routine) -> Finding | None:
    function = method.running
    if not (function.is_static or function.is_class) or facts.constraints.reason(method):
        return None
    element = subject_element(facts.program, method)
    if element is None:
        return None
    if element is not function.info and _is_part_of_an_interface(facts, method):
        return None
    kind = "Classmethod" if function.is_class else "Static helper"
    return HelperFinding.of(method, element, Code.STATIC_HELPER, kind)


def _is_part_of_an_interface(facts: Facts, method: Routine) -> bool:
    """Tell if a subclass overrides it, or if it may override what mypy cannot see."""
    owner = method.running.info
    return owner.fallback_to_any or facts.constraints.rival(owner, method.name) is not None
