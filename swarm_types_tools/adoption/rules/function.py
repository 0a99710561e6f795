"""A top-level function that takes a collection first."""

from ..findings import Finding
from ..judging.subject import subject_element
from ..planning.context import Context
from ..planning.helper import outside_element
from ..program import Code, Routine
from . import helper_finding


def find(context: Context, function: Routine) -> Finding | None:
    element = subject_element(context.program, function)
    if element is None or context.constraints.reason(function):
        return None
    return helper_finding(Code.FUNCTION, "Function", *outside_element(context, function, element))
