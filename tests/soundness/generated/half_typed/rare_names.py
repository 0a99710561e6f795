"""Generates names with one or two definitions, for calls on empty collections of unknown type."""

from ..containers import ITERABLE
from ..program import Class, Definition, Module
from .program import RareNames

_SECONDS = [None, None, None, "marked", "unmarked", "unmarked", "unrelated", "extension"]


def generate_rare_names(random, seed):
    imported = Module("rare", [])
    rare = RareNames([], imported, Module("aside", [imported]), Module("executed", []))
    for letter in "abc":
        name, second = f"rare{seed}{letter}", random.choice(_SECONDS)
        home = imported if second else random.choice([imported, imported, rare.aside])
        attribute = random.choice([name, f"{name}_all"])
        first = Definition(Class(f"Rare{letter.upper()}", []), attribute, name, ITERABLE)
        first.is_property = random.random() < 0.25
        first.is_extension = second in (None, "unrelated") and random.random() < 0.3
        _define(first, home)
        if second:
            _define(_second(first, second), random.choice(rare.modules))
        rare.names.append(name)
    return rare


def _second(first, kind):
    bases = [first.owner] if kind in ("marked", "unmarked") else []
    return Definition(
        Class(f"Second{first.owner.name[-1]}", bases),
        f"{first.name}_too" if kind == "extension" else first.attribute,
        None if kind == "unmarked" else first.name,
        ITERABLE,
        is_property=first.is_property,
        is_extension=kind == "extension",
    )


def _define(definition, module):
    module.classes.append(definition.owner)
    if definition.is_extension:
        module.extensions.append(definition)
    else:
        definition.owner.methods[definition.attribute] = definition
