"""Collection subclasses and wrappers whose methods could move to the element class."""

from collections.abc import Iterator, Sequence

from mypy import types

from swarm_types_mypy.fullnames import LATE_ELEMENT_TYPE

from . import methods
from .constraints import Constraints
from .findings import Code, Finding, Move
from .forms import Forms
from .holders import Holder, holder, item_type
from .methods import Method
from .program import Program, Source
from .spelling import spelling
from .usage import Use

_SWARMS = {"builtins.list": "SwarmList", "builtins.set": "SwarmSet"}
_NAMED = 3
"""How many methods a message names."""


def find(
    program: Program, source: Source, constraints: Constraints, forms: Forms
) -> Iterator[Finding]:
    for cls in source.classes:
        if (found := holder(program, source, cls)) is None:
            continue
        code = Code.WRAPPER if found.storage else Code.SUBCLASS
        movable = methods.stateless(source, found, constraints)
        # A wrapper that never loops is a data structure, such as a stack.
        is_wanted = any(Use.LOOPS in each.uses or not found.storage for each in movable)
        if is_wanted and not source.is_silenced(code, cls.defn.line):
            moves = [_move(forms, found, each) for each in movable]
            message = _message(source, found, moves)
            yield Finding(
                source.path, cls.defn.line, code, cls.name, found.element.fullname, message, moves
            )


def _move(forms: Forms, found: Holder, method: Method) -> Move:
    if method.uses <= {Use.LOOPS, Use.MEASURES}:
        annotation = "Group[Self]"
    elif not found.container.is_generic():
        annotation = f'"{found.container.name}"'
    elif not found.storage and method.uses & {Use.DELEGATES, Use.HANDS_OVER}:
        annotation = f'"{found.cls.name}"'
    else:
        dots = ", ..." * (found.container.fullname == "builtins.tuple")
        annotation = f'"{found.container.name}[{found.element.name}{dots}]"'
    receiver = f"items: {annotation}"
    return forms.method(
        method.written, found.element, receiver, skipped=1, is_property=method.is_property
    )


def _message(source: Source, found: Holder, moves: Sequence[Move]) -> str:
    element, container = found.element.name, found.container
    if found.storage:
        kind, then = "wraps a collection", f"pass self.{found.storage} for items"
    elif (swarm := _SWARMS.get(container.fullname)) and found.cls.bases[0].type is container:
        kind, then = f"is a {container.name}", f"change its base to {_base(source, found, swarm)}"
    else:
        kind, then = "is a collection", f"add the base {_base(source, found, 'Swarm')}"
    names = [f'"{move.name}"' for move in moves]
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1} more"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return (
        f'Class "{found.cls.name}" {kind} of "{element}"; move {listed} to "{element}", '
        f"as in {moves[0].form}, and {then}"
    )


def _base(source: Source, found: Holder, swarm: str) -> str:
    item = types.get_proper_type(item_type(found.cls))
    if isinstance(item, types.TypeVarType):
        return f"{swarm}[{item.name}]"
    if spelled := spelling(source, found.element, found.cls.defn.line):
        return f"{swarm}[{spelled}]"
    name = found.element.name
    return f'{swarm}["{name}"], with a classmethod {LATE_ELEMENT_TYPE} that returns {name}'
