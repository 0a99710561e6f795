"""Programs with a class that wraps a collection."""

import random
import re

from .element_parts import ELEMENTS, QUESTIONS
from .programs import class_of, numbered, some, table, tests_of
from .wrapper_parts import (
    ALWAYS,
    ITERATIONS,
    LENGTHS,
    METHODS,
    PROBES,
    SAME_ITERATIONS,
    SHAPES,
    STORAGES,
    TRAITS,
)

IMPORTS = "import collections, collections.abc, dataclasses, typing, weakref\n"
VARIABLES = 'LIMIT$ = 1\nF$ = typing.TypeVar("F$", bound="Fish$")\n'
LAYOUTS = "one module", "two modules", "element last"

TEST = """\
import collections, weakref
from tools import *
from lake$.fish import Fish$
from lake$.tank import *
SPARE = Fish$(weight=7)
def store$(fishes):
    return MADE
"""
PROBING = """
for sizes in [5, 1, 3], []:
    for text, probe in PROBES.items():
        fishes = [Fish$(weight=size) for size in sizes]
        tank = self = Tank$(store$(fishes))
        print($, sizes, text, outcome(lambda: probe(tank, fishes)), "leaves", weights(STORED))
"""


def generate(number):
    """Return the program that the seed `number` gives."""
    draw = random.Random(number)
    storage, shape = draw.choice([*STORAGES]), draw.choice([*SHAPES])
    element, layout = draw.choice([*ELEMENTS]), draw.choice(LAYOUTS)
    # The usual forms come more often, as they let more methods move.
    iteration = draw.choice([*SAME_ITERATIONS, *ITERATIONS])
    length = draw.choice([*["same length"] * 5, *LENGTHS])
    methods = draw.sample([*METHODS], 5)
    traits, questions = some(draw, TRAITS, 0.1), some(draw, QUESTIONS, 0.08)
    future = draw.choice(["", "from __future__ import annotations\n"])
    if (storage, element) == ("weak keys", "named tuple"):  # A tuple has no weak references.
        element = "plain"
    if shape == "sequence":  # It must have a length, and has an index of its own.
        length = "same length" if length == "no length" else length
        traits = [name for name in traits if name != "__getitem__"]

    fish_header, in_fish = ELEMENTS[element]
    tank_header, own = SHAPES[shape]
    in_tank = [own, ITERATIONS[iteration], LENGTHS[length], *ALWAYS]
    in_tank += [*(METHODS[name] for name in methods), *(TRAITS[name] for name in traits)]
    tank = class_of(tank_header, in_tank)
    if shape == "generic":
        tank = tank.replace("Iterator[Fish$]", "Iterator[F$]")
        tank = tank.replace("STORAGE", STORAGES[storage].annotation.replace("Fish$", "F$"))
    modules = _modules(layout, future, class_of(fish_header, [in_fish]), tank)

    parts = [in_fish, *in_tank, *(QUESTIONS[name] for name in questions)]
    tests, calls = tests_of(parts, "tank, fishes")
    probes = table([*PROBES, *(p for part in parts for p in part.probes), *calls], "tank, fishes")
    names = sorted({*re.findall(r"(?m)^    (?:async )?def (\w+\$)", tank)})
    files = {f"src/lake$/{name}.py": text for name, text in {"__init__": "", **modules}.items()}
    files["tests/check$.py"] = TEST + tests
    files["unseen/probe$.py"] = f"from check$ import *\nNAMES = {names}\nPROBES = {probes}{PROBING}"
    files = {name: _with_storage(text, STORAGES[storage]) for name, text in files.items()}
    features = {storage, shape, layout, f"{element} element", iteration, length}
    return numbered(number, {*features, *methods, *traits, *questions}, files)


def _modules(layout, future, fish, tank):
    top = future + IMPORTS + VARIABLES
    imported, exported = "from .fish import Fish$\n", "from .tank import Fish$ as Fish$\n"
    return {
        "one module": {"fish": exported, "tank": top + fish + tank},
        "element last": {"fish": exported, "tank": top + tank + fish},
        "two modules": {"fish": f"{IMPORTS}LIMIT$ = 2\n{fish}", "tank": top + imported + tank},
    }[layout]


def _with_storage(text, storage):
    text = text.replace("STORAGE", storage.annotation).replace("STORED", storage.stored)
    return text.replace("MADE", storage.made).replace("ADD", storage.addition)
