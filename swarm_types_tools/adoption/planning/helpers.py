"""The move of a helper, which stays where it is and gets a decorator, so its calls stay too."""

import ast

from mypy import nodes

from ...names import free_name
from ..findings import HelperFinding
from ..plan import Heading, Move, Unsafe
from ..program import Class, Routine, syntax
from . import obstacles
from .headings import heading
from .planner import Planner


def plan(planner: Planner, finding: HelperFinding) -> None:
    helper, element = finding.helper, finding.element
    if not planner.will_move(helper):
        return
    with planner.attempt(helper):
        name = planner.names.for_helper(element, helper.name)
        if helper.owner is None:
            move = _as_extension(planner, helper, element, name)
        elif helper.owner.info is element:
            move = _as_group_method(planner, helper, helper.owner, name)
        else:
            raise Unsafe(f'it would have to leave "{helper.owner.name}", so its calls would change')
        planner.gains.check_name(element, name)
        planner.names.take(element, name)
        planner.plan.moves[helper] = move


def _as_group_method(planner: Planner, helper: Routine, owner: Class, name: str) -> Move:
    program = planner.program
    if planner.facts.constraints.callers.is_called_on_an_instance(helper):
        raise Unsafe(f"it is called on one element; write {helper.label} there")
    if place := program.mentions.modules.marked.get(helper.name):
        raise Unsafe(f"{place} may set an attribute on it, which a classmethod refuses")
    obstacles.editable(program, owner.info)
    obstacles.check_method(helper)
    obstacles.check_name(program, owner, helper.name, [*helper.parts])
    if helper.running.is_class:
        cls = helper.positional[0]
    else:
        cls = free_name(syntax.identifiers(*helper.parts).__contains__, "cls", "cls_")
    marked = heading(planner.importer, owner, name, helper.name)
    return Move(helper, owner.info, marked, cls, helper.positional[helper.collection_index])


def _as_extension(planner: Planner, function: Routine, element: nodes.TypeInfo, name: str) -> Move:
    spelled = function.source.variables.spelling(element, function.line)
    if not spelled:
        raise Unsafe(f'@extend needs "{element.name}" to exist above it, also at run time')
    obstacles.check_place(planner.program, function)
    obstacles.check_making(planner.program, element)
    # In an import cycle, `sea.Fish` may not exist yet.
    if "." in spelled and not _has_run_already(spelled, function):
        raise Unsafe(f'"{spelled}" may not exist yet when the def runs; import it by name')
    extend = planner.importer.spell("swarm_types.extend", function)
    arguments = spelled if name == function.name else f'{spelled}, name="{name}"'
    marked = Heading(name, function.name, (f"{extend}({arguments})",))
    return Move(function, element, marked, "", function.positional[0])


def _has_run_already(dotted_name: str, function: Routine) -> bool:
    """Tell if the `def` evaluates that name as it is, in an annotation."""
    if function.source.postpones_annotations:
        return False
    parts = dotted_name.split(".")
    return any(syntax.dotted_name(node) == parts for node in ast.walk(function.written.args))
