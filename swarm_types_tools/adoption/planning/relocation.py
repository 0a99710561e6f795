"""The move of a method from its collection class to the element class."""

import ast
import re

from mypy import nodes, types

from ...names import free_name
from ..findings import Move, Unsafe
from ..judging.containers import is_collection, item_type
from ..judging.methods import Method
from ..program import Class, Use, syntax
from . import landing
from .context import Context
from .rebasing import rebase


def suggest(context: Context, method: Method, element: nodes.TypeInfo, container: str) -> Move:
    """Return the move of `method`, under another attribute: an element must not gain its name."""
    routine, taken = method.routine, syntax.identifiers(*method.routine.parts).__contains__
    name = context.names.group_name(element, routine.name, set())
    first = free_name(taken, "cls", "cls_"), free_name(taken, "items", "elements")
    move = Move(routine, element, name, context.names.attribute(element, name), *first)
    if any(map(syntax.annotations, routine.parts)):
        is_bare = container == routine.running.info.fullname and not routine.running.info.type_vars
        argument = f"[{element.name}{', ...' if container == 'builtins.tuple' else ''}]"
        move.annotation = container.rpartition(".")[2] + ("" if is_bare else argument)
    return move


def widest(method: Method, container: nodes.TypeInfo | None) -> str:
    """Return the full name of the widest class of collections that `method` works on."""
    cls, uses = method.routine.running.info, method.uses - {Use.LOOPS, Use.MEASURES}
    is_base = container in cls.mro
    if container is None or not uses:
        return "swarm_types.Swarm" if method.calls and is_base else "swarm_types.Group"
    is_special = method.calls or cls.get("__getitem__") is not container.get("__getitem__")
    is_standard = container.module_name in ("builtins", "collections") and is_collection(container)
    if is_base and (is_special or not is_standard or uses & {Use.DELEGATES, Use.HANDS_OVER}):
        return cls.fullname
    is_read = uses == {Use.INDEXES} and container.has_base("typing.Sequence")
    return "collections.abc.Sequence" if is_read else container.fullname


def plan(context: Context, move: Move, cls: Class, container: str) -> None:
    """Complete `move`, so that `migrate` can make it, or raise `Unsafe`."""
    routine, mentions = move.routine, context.program.mentions
    context.editable(cls.info)
    move.target = target = context.editable(move.element)
    aliases = {alias: line for alias, (name, line) in cls.aliases.items() if name == routine.name}
    # An alias becomes a def that calls the first, with a frame and default values of its own.
    is_mutable = any(ast.unparse(one)[0] in "[{" for one in syntax.defaults(routine.written))
    if is_mutable or re.search(r"\basync def\b|stacklevel|_getframe", routine.text):
        aliases = {}
    free = [move.name, *(context.names.group_name(move.element, alias, set()) for alias in aliases)]
    for name in routine.name, *aliases:
        context.check_method(routine, cls, name, [*routine.parts, *aliases.values()])
        if name not in free:
            raise Unsafe(f'another group method has the name "{name}"')
        if place := mentions.on_class(cls.name, name):
            raise Unsafe(f'{place} takes "{name}" from the class, or overrides it')
        if routine.is_property and (place := mentions.guarded.get(name)):
            raise Unsafe(f"{place} may count on an AttributeError from the property")
        context.gains.check_name(move, name)
    move.aliases = {alias: context.names.attribute(move.element, alias) for alias in aliases}
    for part in routine.parts:
        landing.check(context, move, part, cls, target)
    rebase(context, move, cls, target)
    move.marker = context.importer.spell(move, "swarm_types.group", target)
    if move.annotation:
        name, bracket, rest = move.annotation.partition("[")
        if container == cls.info.fullname:
            landing.bring(context, move, name, target)
        else:
            name = context.importer.spell(move, container, target)
        item = item_type(cls.info)
        if isinstance(item, types.TypeVarType) and not cls.info.defn.type_args:
            landing.bring(context, move, item.name, target)
            rest = rest.replace(target.name, item.name)
        quote = "" if target.source.postpones_annotations else '"'
        move.annotation = f"{quote}{name}{bracket}{rest}{quote}"
