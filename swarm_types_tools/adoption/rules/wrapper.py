"""A class that wraps a collection, with methods that need only the elements."""

import ast

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..findings import Finding
from ..judging.containers import container_base, is_collection, item_type
from ..judging.inference import PLURAL
from ..judging.methods import Holder, sort_out
from ..planning.context import Context
from ..planning.relocation import suggest, widest
from ..program import Class, Code, Routine, Use, syntax
from . import class_finding

_MOST_STATE = 4
"""A class with more attributes has another job, unless it is named like a collection."""


def find(context: Context, cls: Class) -> Finding | None:
    is_other = cls.info.is_protocol or cls.info.tuple_type or cls.info.has_base("typing.Mapping")
    if is_other or cls.name.endswith("Mixin") or container_base(context.program, cls.info):
        return None
    # Its collection is the one that it is iterated by, or else all of its state.
    loop, index, length = (_method(context, cls, n) for n in ("__iter__", "__getitem__", "__len__"))
    state, is_named = _state(cls), PLURAL.search(cls.name) or is_collection(cls.info)
    read = _reads(loop) if loop else _reads(index) & _reads(index if is_named else length)
    text = ast.unparse(cls.written) if is_named else ""
    looped = [name for name in state if f" in self.{name}" in text]
    iterated = [name for name in [*state, *cls.methods] if name in read]
    storage, *others = iterated[:1] or looped or state or [""]
    held = elements.instance_of(state.get(storage) or types.NoneType())
    container = held.type if held and is_collection(held.type) else None
    is_keyed = held and held.type.has_base("typing.Mapping") and "values" not in read
    is_busy = others or (len(state) > _MOST_STATE and not is_named)
    if not storage or is_busy or is_keyed or (held and elements.is_swarm(held)):
        return None
    item = item_type(getattr(loop and loop.running.type, "ret_type", None))
    item = item_type(held) if container and isinstance(item, types.AnyType | None) else item
    is_declared = not isinstance(item, types.AnyType | None)
    if not (iterated or (container and is_declared) or (is_named and (container or not held))):
        return None
    holder = Holder(cls, storage=storage, is_iterable=bool(iterated))
    methods, staying = sort_out(holder, context.constraints)
    # A class that is never looped over is a data structure, such as a stack.
    wanted = {Use.LOOPS, Use.INDEXES, Use.DELEGATES} if iterated else {Use.LOOPS}
    is_wanted = any(method.uses & wanted for method in methods)
    if not (is_wanted and (element := context.inference.element(cls, item))):
        return None
    moves = [suggest(context, method, element, widest(method, container)) for method in methods]
    for move in moves:
        move.obstacle = "a wrapper is no collection class, so its callers would have to change"
    then = f", and pass self.{storage} for {moves[0].receiver}"
    return class_finding(Code.WRAPPER, cls, "wraps a collection", moves, then, staying)


def _state(cls: Class) -> dict[str, types.Type | None]:
    bases = [base for base in cls.info.mro if base.module_name not in ("builtins", "abc", "typing")]
    return {
        name: symbol.node.type
        for name, symbol in (pair for base in bases[::-1] for pair in base.names.items())
        if isinstance(symbol.node, nodes.Var) and name not in cls.aliases
        if not (symbol.node.is_classvar or name.isupper() or name.endswith("__"))
    }


def _method(context: Context, cls: Class, name: str) -> Routine | None:
    base = context.program.classes.get(cls.info.get_containing_type_info(name) or cls.info)
    return base.methods.get(name) if base else None


def _reads(method: Routine | None) -> set[str]:
    return syntax.attributes(method.written) if method else set()
