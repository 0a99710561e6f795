"""The move of a helper: a function or static method that has the collection as a parameter."""

import ast

from mypy import nodes

from ...names import free_name
from ..findings import Move, Unsafe
from ..program import Routine, syntax
from .context import Context


def suggest(context: Context, helper: Routine, element: nodes.TypeInfo) -> Move:
    names = [parameter.arg for parameter in syntax.positional(helper.written)]
    if not helper.running.is_class:
        names.insert(0, free_name(syntax.identifiers(*helper.parts).__contains__, "cls", "cls_"))
    name = context.names.group_name(element, helper.name)
    attribute = name if helper.owner and helper.name.startswith("__") else helper.name
    return Move(helper, element, name, attribute, names[0], names[1])


def outside_element(context: Context, helper: Routine, element: nodes.TypeInfo) -> tuple[Move, str]:
    """Return the move and its advice. It stays in its module if it can, with the names it needs."""
    move, source = suggest(context, helper, element), helper.source
    is_beside = helper.owner and element.module_name == source.tree.fullname
    spelled = "" if is_beside else source.variables.spelling(element, helper.line)
    if helper.owner:
        move.obstacle = f'it would have to leave "{helper.owner.name}", so its calls would change'
    elif not spelled:
        move.obstacle = f'@extend needs "{element.name}" to exist above it, also at run time'
    if not spelled:
        is_taken = element.get(move.name)
        move.attribute = context.names.attribute(element, move.name) if is_taken else move.name
        return move, f'move it to "{element.name}" as {move.form}'
    move.marker, move.extended = "extend", spelled
    if helper.owner:
        return move, f"make it a function, and write {move.form} above it"
    with move.planning():
        context.check_place(helper)
        context.check_maker(element)
        # In an import cycle `sea.Fish` may not exist yet, unless an annotation runs it already.
        is_run = spelled in map(ast.unparse, ast.walk(helper.written.args))
        if "." in spelled and (source.postpones_annotations or not is_run):
            raise Unsafe(f'"{spelled}" may not exist yet when the def runs; import it by name')
        context.gains.check_name(move, move.name)
        move.marker = context.importer.spell(move, "swarm_types.extend", helper)
    return move, f"write {move.form} above it"
