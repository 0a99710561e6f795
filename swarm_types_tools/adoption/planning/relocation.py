"""The move of a method from its class to the element class, whatever kind of class it leaves."""

import ast
from collections.abc import Mapping
from typing import NamedTuple

from ...names import free_name
from ..findings import ClassFinding
from ..judging.methods import Method
from ..plan import Heading, Move, Unsafe
from ..program import Class, Routine, annotations, syntax
from . import landing, obstacles, signatures
from .headings import heading
from .planner import Planner


class Receiver(NamedTuple):
    """What takes the place of `self`."""

    names: tuple[str, ...]
    """The first that the method does not use otherwise."""
    annotation: str
    renamed: Mapping[str, str] = {}
    """New text for the classes that other annotations name."""


def target_of(planner: Planner, finding: ClassFinding, method: Method) -> Class:
    """Check that `method` can leave its class, and return the class that it goes to."""
    if method.obstacle:
        raise Unsafe(method.obstacle)
    program, routine = planner.program, method.routine
    obstacles.editable(program, finding.cls.info)
    target = obstacles.editable(program, finding.element)
    obstacles.check_method(routine)
    aliases = _aliases(finding.cls, routine)
    for name in routine.name, *aliases:
        obstacles.check_leaving(program, finding.cls, name, [*routine.parts, *aliases.values()])
        planner.names.check_free(finding.element, name)
        if routine.is_property and (place := program.mentions.questions.guarded.get(name)):
            raise Unsafe(f"{place} may count on an AttributeError from the property")
        planner.gains.check_name(finding.element, name, finding.cls)
    return target


def relocate(
    planner: Planner, owner: Class, method: Method, target: Class, receiver: Receiver
) -> Move:
    """Plan the move. Unless this raises `Unsafe`, the names of the method are then taken."""
    routine = method.routine
    changed: dict[ast.AST, dict[str, str]] = {}
    for part in routine.parts:
        written = annotations.of(part).values()
        typed = signatures.needed_names(written, receiver.renamed)
        landing.land(planner, part, owner, target, typed)
        changed[part] = signatures.changed(planner, part, owner.source, target, receiver.renamed)
        planner.importer.release(owner.source, *(annotations.names(*written) - typed))
    names = [routine.name, *_aliases(owner, routine)]
    own, *aliases = [_heading(planner, target, routine, name) for name in names]
    is_used = syntax.identifiers(*routine.parts).__contains__
    move = Move(
        routine,
        target.info,
        own,
        cls=free_name(is_used, "cls", "cls_"),
        receiver=free_name(is_used, *receiver.names),
        target=target,
        annotations=changed,
        stand_ins=method.stand_ins,
        needless_imports=landing.needless_imports(routine, target),
        aliases=aliases,
    )
    if receiver.annotation:
        move.receiver_annotation = signatures.fitted(planner, receiver.annotation, target)
    for name in names:
        planner.names.take(target.info, name)
    planner.plan.moves[routine] = move
    return move


def _heading(planner: Planner, target: Class, routine: Routine, name: str) -> Heading:
    attribute = planner.names.attribute(target, name)
    return heading(planner.importer, target, name, attribute, is_property=routine.is_property)


def _aliases(cls: Class, method: Routine) -> dict[str, ast.stmt]:
    """Return the lines such as `old_name = method` that can move along with `method`."""
    if not _can_be_forwarded_to(method):
        return {}
    return {name: alias.line for name, alias in cls.aliases.items() if alias.method == method.name}


def _can_be_forwarded_to(method: Routine) -> bool:
    """An alias becomes a def that calls the first, with a frame and default values of its own."""
    defaults = syntax.defaults(method.written)
    has_mutable_default = any(isinstance(one, ast.List | ast.Set | ast.Dict) for one in defaults)
    counts_frames = not syntax.words(method.written).isdisjoint({"stacklevel", "_getframe"})
    return not (method.is_async or has_mutable_default or counts_frames)
