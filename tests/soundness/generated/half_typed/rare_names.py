"""Generates names with few definitions, as an empty collection of unknown type counts them."""

from ..containers import ITERABLE
from ..program import Class, Definition, Module
from .program import RareNames

_SECONDS = [None, None, "marked", *["unmarked"] * 3, "unrelated", "extension"]


def generate_rare_names(random, seed):
    imported = Module("rare", [])
    rare = RareNames([], imported, Module("aside", [imported]), Module("executed", []))
    for letter in "ab":
        name, second = f"rare{seed}{letter}", random.choice(_SECONDS)
        home = imported if second else random.choice([imported, imported, rare.aside])
        attribute = random.choice([name, f"{name}_all"])
        first = Definition(Class(f"Rare{letter.upper()}", []), attribute, name, ITERABLE)
        first.is_property = random.random() < 0.25
        first.is_extension = second in (None, "unrelated") and random.random() < 0.3
        _define(first, home)
        if second:
            _define(_second(first, second), random.choices(rare.modules, [1, 2, 2])[0])
        rare.names.append(name)
    rare.names.append(f"rare{seed}diamond")
    imported.classes += _diamond(random, rare.names[-1])
    return rare


def _diamond(random, name):
    """Return classes of which two share two bases. A random hierarchy seldom has such a pair."""
    top, stranger = Class("Top", []), Class("Stranger", [])
    left, right = Class("Left", [top]), Class("Right", random.choice([[top], [top], []]))
    one, other = Class("One", [left, right]), Class("Other", random.sample([left, right], 2))
    for cls in stranger, *random.sample([top, left, right, one], random.randint(2, 4)):
        cls.methods[name] = Definition(cls, name, name, ITERABLE)
    return [top, stranger, left, right, one, other]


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
