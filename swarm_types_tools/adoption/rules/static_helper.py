"""A static method or classmethod that takes a collection first."""

from ..findings import Finding, Unsafe
from ..judging.subject import subject_element
from ..planning.context import Context
from ..planning.helper import outside_element, suggest
from ..program import Code, Routine
from . import helper_finding


def find(context: Context, method: Routine) -> Finding | None:
    function, constraints = method.running, context.constraints
    is_helper = (function.is_static or function.is_class) and not constraints.reason(method)
    if not (is_helper and (element := subject_element(context.program, method))):
        return None
    kind = "Classmethod" if function.is_class else "Static helper"
    if element is not function.info:
        if function.info.fallback_to_any or constraints.rival(function.info, method.name):
            return None  # It belongs to the interface of its class, or may for all mypy knows.
        return helper_finding(Code.STATIC_HELPER, kind, *outside_element(context, method, element))
    move, then = suggest(context, method, element), ""
    with move.planning():
        if function.fullname in constraints.called_on_instance:
            then = ", and call it on the class, not on one element"
            raise Unsafe(f"it is called on one element; write {method.label} there")
        if place := context.program.mentions.marked.get(method.name):
            raise Unsafe(f"{place} may set an attribute on it, which a classmethod refuses")
        cls = context.editable(element)
        context.check_method(method, cls, method.name, [*method.parts])
        context.gains.check_name(move, move.name)
        move.marker = context.importer.spell(move, "swarm_types.group", cls)
    return helper_finding(Code.STATIC_HELPER, kind, move, f"write it as {move.form}{then}")
