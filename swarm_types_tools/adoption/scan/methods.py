"""The methods of a collection subclass or a wrapper that need nothing but its elements."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from mypy import nodes

from .constraints import Constraints
from .forms import CONTAINER_NAMES
from .holders import Holder
from .program import Def, Function, Source, decorators, defs
from .usage import Body, Use, positional


class Method(NamedTuple):
    written: Def
    is_property: bool
    uses: set[Use]
    """What it does with the collection, itself or through `calls`."""
    calls: set[str]
    """The other methods of its class that it needs."""


def stateless(source: Source, holder: Holder, constraints: Constraints) -> list[Method]:
    found = {
        method.written.name: method
        for method in _free_methods(source, holder.cls, constraints)
        if _read_body(holder, method)
    }
    # A method that needs a stateful one has state too, and does what those that it calls do.
    while bound := [name for name, method in found.items() if method.calls - found.keys()]:
        for name in bound:
            del found[name]
    while behind := [
        (method, found[name])
        for method in found.values()
        for name in method.calls
        if found[name].uses - method.uses
    ]:
        for caller, callee in behind:
            caller.uses.update(callee.uses)
    # A method that only hands the collection out is how callers reach it.
    return [method for method in found.values() if method.uses - {Use.HANDS_OVER}]


def _free_methods(
    source: Source, cls: nodes.TypeInfo, constraints: Constraints
) -> Iterator[Method]:
    for name, symbol in cls.names.items():
        function = symbol.node
        if not isinstance(function, Function) or name in CONTAINER_NAMES:
            continue
        written, running = source.written(function), defs(function)[-1]
        if not (written and positional(written)) or running.is_static or running.is_class:
            continue
        is_property = "builtins.property" in decorators(function)
        if not (
            constraints.has_fixed_signature(function, cls)
            or constraints.must_stay(function, cls)
            or (constraints.is_callback(function) and not is_property)
        ):
            yield Method(written, is_property, set(), set())


def _read_body(holder: Holder, method: Method) -> bool:
    """Fill in what `method` uses and calls. Return `False` if it is tied to its instance."""
    body = Body(method.written)
    for mention in body.mentions(positional(method.written)[0].arg):
        parent, use = body.parents[mention], body.use(mention)
        if not isinstance(parent, ast.Attribute):
            if holder.storage and not (holder.is_iterable and use in (Use.LOOPS, Use.MEASURES)):
                return False
            method.uses.add(use)
        elif parent.attr == holder.storage:
            method.uses.add(body.use(parent))
        elif not holder.storage and holder.container.get(parent.attr):
            method.uses.add(Use.OPERATES if isinstance(parent.ctx, ast.Load) else Use.REBINDS)
        else:
            method.calls.add(parent.attr)  # If it is data, there is no such method.
    return not (Use.REBINDS in method.uses or body.mentions("super"))
