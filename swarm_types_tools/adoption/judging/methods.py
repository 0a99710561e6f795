"""The methods of a collection class that need nothing but its elements."""

import ast
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ..program import Body, Class, Function, Routine, Use, syntax
from .constraints import Constraints

CONTAINER_NAMES = {*dir(list), *dir(set), *dir(deque)}


class Holder(NamedTuple):
    """A class that exists to hold elements."""

    cls: Class
    inherits: Callable[[str], object] = lambda name: False  # Has its container this attribute?
    storage: str | None = None  # The attribute that a wrapper keeps its collection in.
    is_iterable: bool = True  # Is a loop over the holder a loop over its elements?
    is_manager: bool = False  # Django's may also reach the rows through `super()` or the model.


class Method(NamedTuple):
    routine: Routine
    uses: set[Use]  # What it does with the collection, itself or through `calls`.
    calls: set[str]  # The other methods of its class that it needs, however indirectly.


def sort_out(holder: Holder, constraints: Constraints) -> tuple[list[Method], dict[str, str]]:
    """Return the methods that could move, and for each of the others the reason that it cannot."""
    routines = {name: one for name, one in holder.cls.methods.items() if name != holder.storage}
    fixed = {n: why for n in routines if (why := _place(holder, routines[n], constraints))}
    found = {name: Method(routines[name], set(), set()) for name in routines if name not in fixed}
    stateful = {name: why for name in found if (why := _read_body(holder, found[name], fixed))}
    staying = fixed | stateful
    for name, method in found.items():
        for callee in (reached := [found[callee] for callee in method.calls]):
            reached += (found[further] for further in callee.calls - method.calls)
            method.calls.update(callee.calls)
            method.uses.update(callee.uses)
        if needed := method.calls & stateful.keys():
            staying.setdefault(name, f'it needs "{min(needed)}", which stays')
        elif method.uses <= {Use.HANDS_OVER} and not holder.is_manager:
            staying.setdefault(name, "it does nothing with the elements")
    return [method for name, method in found.items() if name not in staying], staying


def _place(holder: Holder, routine: Routine, constraints: Constraints) -> str | None:
    """Return why the method belongs to its class, whatever its body does."""
    if routine.name in CONTAINER_NAMES or holder.inherits(routine.name):
        return "it is part of the interface of a container"
    function = routine.running
    if function.is_static or function.is_class or not syntax.positional(routine.written):
        return "it belongs to the class, not to a collection"
    rival = constraints.rival(holder.cls.info, routine.name)
    return f'"{rival.name}" overrides it' if rival else constraints.reason(routine)


def _read_body(holder: Holder, method: Method, fixed: dict[str, str]) -> str | None:
    """Fill in what `method` uses and calls. Return what ties it to its instance, if anything."""
    cls, body = holder.cls, Body(method.routine.written)
    for mention in body.mentions(syntax.positional(method.routine.written)[0].arg):
        parent, use = body.parents[mention], body.use(mention)
        if not isinstance(parent, ast.Attribute):
            if holder.storage and not (holder.is_iterable and use is not Use.HANDS_OVER):
                return "it needs the wrapper itself"
            method.uses.add(use)
        elif (name := cls.aliases.get(parent.attr, [parent.attr])[0]) == holder.storage:
            method.uses.add(body.use(parent))
        elif name in cls.methods and name not in fixed:
            method.calls.add(name)
        elif holder.inherits(name) and isinstance(parent.ctx, ast.Load):
            is_overridden = name in fixed or name == "__class__"
            method.uses.update([Use.OPERATES, Use.HANDS_OVER] if is_overridden else [Use.OPERATES])
        elif name == "__class__" or isinstance(getattr(cls.info.get(name), "node", None), Function):
            method.uses.add(Use.HANDS_OVER)
        else:
            return f'it uses the state "{name}"'
    if Use.REBINDS in method.uses:
        return "it replaces the collection"
    return "it calls super()" if body.mentions("super") and not holder.is_manager else None
