"""What a compiled call does in half-typed code. It uses none of the product's code.

1. The receiver's own attribute wins, as does a swarm's group method. Where there is no type, a
   swarm always does what it does uncompiled.
2. A declared element type counts, unless it is missing at run time, or the first element is no
   instance of it and has a group method of the name. This looks only into a class that inherits
   a collection, and never into an iterator.
3. Otherwise the lookup starts at the most specific class that the elements share.
4. Without elements, the program's only definition of the name runs.
5. Any other object does what it does uncompiled.
"""

from typing import NamedTuple

from .. import diagnostics, model
from ..program import Call
from . import receivers
from .settings import DEAD_BY_CLASS, SKIPPED_POSITIONS

AS_UNCOMPILED = "as uncompiled"
ASKS_FOR_A_TYPE = "an AttributeError that says to annotate the receiver"


class Ruling(NamedTuple):
    reason: str
    outcome: str


def static(site, part):
    """Return mypy's answer for a site that declares a class, if mypy were to check it."""
    call = Call(None, [site.declared], site.name, site.arguments)
    return diagnostics.check(call, part.caller)


def is_checked(site, part):
    """Tell if a plain run of mypy looks at the call."""
    is_skipped = site.branch or site.position in SKIPPED_POSITIONS
    return not is_skipped and (site.is_annotated or part.checks_untyped_defs)


def is_typed(site, part):
    """Tell if the compiler knows an element type that has the method."""
    is_declared = site.declared and site.declared.element and site.branch != DEAD_BY_CLASS
    return bool(is_declared and static(site, part).compiled_for)


def declared_class(site, part):
    """Return the class that the declared element type is at run time, if there is one."""
    if not is_typed(site, part):
        return None
    return site.absent.replacement if site.absent else site.declared.element[0]


def found_for(cls, name, part):
    """Return the loaded definitions of `name` that `cls` has, rivals and all."""
    return model.definitions(cls, name, part.loaded_extensions)


def run_for(cls, site, part):
    found = model.in_scope(found_for(cls, site.name, part), part.caller)
    return _run_found(cls, found, site)


def _run_found(cls, found, site):
    if found and found[0].is_property and site.arguments:
        return "TypeError"  # The property's value cannot be called.
    return model.run_found(cls, found, site.arguments)


def candidates(name, part):
    """Return every definition of `name` in the program, with the overrides that have no mark."""
    modules = [*part.shared, *part.rare.modules]
    return [
        definition
        for module in modules
        for definition in module.definitions
        if definition.name == name or _is_unmarked_override(definition, name)
    ]


def _is_unmarked_override(definition, name):
    overridden = model.methods(definition.owner, definition.attribute)
    return definition.name is None and any(method.name == name for method in overridden)


def uncompiled(site, receiver, part):
    """Return what the call does under plain Python, or `None` if that is up to the receiver."""
    container = receiver.container
    if container is None or container.has(site.name):
        return None
    if container.is_swarm:
        return run_for(receiver.element, site, part)
    return None if container.is_element else "AttributeError"


def compiled(site, receiver, part):
    container = receiver.container
    if receiver.recipe in receivers.WITH_THE_ATTRIBUTE or (container and container.has(site.name)):
        return Ruling("the receiver's own attribute", AS_UNCOMPILED)
    if container is None:
        return Ruling("another object", AS_UNCOMPILED)
    if container.is_swarm and (
        found_for(receiver.element, site.name, part) or not is_typed(site, part)
    ):
        return Ruling("a swarm", AS_UNCOMPILED)
    if declared := declared_class(site, part):
        return _with_a_type(declared, site, receiver, part)
    if receivers.is_iterator(container):
        return Ruling("no type, an iterator", ASKS_FOR_A_TYPE)
    if not receivers.is_looked_into(container):
        # The error may add that the declared class is missing.
        return Ruling("another object", "AttributeError" if is_typed(site, part) else AS_UNCOMPILED)
    if not receiver.items:
        return _without_elements(site, part)
    how, outcome = _by_elements(receiver.items, site, part)
    return Ruling(f"no type, {how}", outcome)


def _with_a_type(declared, site, receiver, part):
    outcome = run_for(declared, site, part)
    if receiver.container.is_structural or not receivers.is_looked_into(receiver.container):
        return Ruling("the declared type, not looked into", outcome)
    if not receiver.items or declared in receiver.items[0].mro:
        return Ruling("the declared type, which fits", outcome)
    if not found_for(receiver.items[0], site.name, part):
        return Ruling("the declared type, on a fake", outcome)
    how, outcome = _by_elements(receiver.items, site, part)
    return Ruling(f"a wrong type, {how}", outcome)


def _by_elements(items, site, part):
    """Return how the elements decide, and the outcome."""
    shared = model.shared_classes(items)
    how = "one class" if len(set(items)) == 1 else "a shared class"
    if len(shared) > 1:
        how = "equally specific classes"
    while True:
        having = [cls for cls in shared if found_for(cls, site.name, part)]
        if not having:
            return "no shared method", "AttributeError"
        if len(having) == 1:
            return how, run_for(having[0], site, part)
        shared, how = model.shared_classes(having), "above equally specific classes"


def _without_elements(site, part):
    found = candidates(site.name, part)
    if len(found) > 1:
        return Ruling("no type, empty, several definitions", ASKS_FOR_A_TYPE)
    return Ruling("no type, empty, one definition", _run_found(found[0].owner, found, site))
