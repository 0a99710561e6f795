"""A subclass of `list` or another collection, with methods that need only its elements."""

import ast
import re

from swarm_types_mypy import fullnames

from ..findings import Finding, Move
from ..judging.containers import container_base, item_type
from ..judging.inference import PLURAL
from ..judging.methods import Holder, sort_out
from ..planning import relocation
from ..planning.context import Context
from ..planning.rebasing import base_argument
from ..program import Class, Code
from . import class_finding


def find(context: Context, cls: Class) -> Finding | None:
    # If mypy cannot find a base, a name such as `FishList` and a loop over `self` must do.
    is_hinted = cls.info.fallback_to_any and PLURAL.search(cls.name)
    is_hinted = is_hinted and re.search(r"(?m)\bin self(:$| |\)|\])", ast.unparse(cls.written))
    container = container_base(context.program, cls.info) or (is_hinted and cls.info.mro[-1])
    if not container:
        return None
    methods, staying = sort_out(Holder(cls, container.get), context.constraints)
    if not (methods and (element := context.inference.element(cls, item_type(cls.info)))):
        return None
    moves: list[Move] = []
    # A method comes after those that it calls, to know if they have moved.
    for method in sorted(methods, key=lambda method: len(method.calls - {method.routine.name})):
        left = method.calls & {move.routine.name for move in moves if move.obstacle}
        widest = cls.info.fullname if left else relocation.widest(method, container)
        moves.append(move := relocation.suggest(context, method, element, widest))
        with move.planning():
            relocation.plan(context, move, cls, widest)
            context.gains.add(cls, move)
    argument, is_known = base_argument(cls, element)
    late = f", with a classmethod __element_type__ that returns {element.name}"
    then = f", and add the base Swarm[{argument}]{'' if is_known else late}"
    then = "" if cls.info.has_base(fullnames.SWARM) else then
    kind = f"is a {container.name if container.name in ('list', 'set') else 'collection'}"
    return class_finding(Code.SUBCLASS, cls, kind, moves, then, staying)
