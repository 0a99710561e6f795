"""Programs with a subclass of `list` or of another collection."""

import random
import re

from .element_parts import ELEMENTS, QUESTIONS
from .list_parts import BASES, HELPERS, METHODS, PROBES, TOTAL, TRAITS
from .programs import class_of, numbered, some, tests_of

IMPORTS = "import abc, collections, dataclasses, math, typing, warnings\n"
CLOCKS = "import time as clock$\nimport time as watch$\n"
VARIABLES = 'LIMITS$ = {"catch": 1}\nLIMIT$ = 1\nF$ = typing.TypeVar("F$", bound="Fish$")\n'
MIXIN = "class Mixin$:\n    def __str__(self) -> str:\n        return 'mixed'\n"
LAYOUTS = "one module", "two modules", "element last", "import cycle"


def generate(number):
    """Return the program that the seed `number` gives."""
    draw = random.Random(number)
    base, element = draw.choice([*BASES]), draw.choice([*ELEMENTS])
    can_come_first = base in ("quoted list", "generic list", "bare list", "bare user list")
    layout = draw.choice(LAYOUTS if can_come_first else LAYOUTS[:2])
    methods = draw.sample([*METHODS], 3)
    traits, helpers = some(draw, TRAITS, 0.12), some(draw, HELPERS, 0.25)
    if "state" in traits and "slots" in traits:
        traits.remove("slots")
    future = draw.choice(["", "from __future__ import annotations\n"])
    questions = some(draw, QUESTIONS, 0.08)

    header, own = ELEMENTS[element]
    in_fish = [own, *(HELPERS[name] for name in helpers)]
    in_shoal = [TOTAL, *(METHODS[name] for name in methods), *(TRAITS[name] for name in traits)]
    shoal = class_of(f"class Shoal$({BASES[base]}):", in_shoal)
    shoal += "def catch$() -> object:\n    return Shoal$([Fish$(weight=1)])\n"
    modules = _modules(layout, future, class_of(header, in_fish), shoal)

    parts = [*in_fish, *in_shoal, *(QUESTIONS[name] for name in questions)]
    tests, calls = tests_of(parts, "shoal, fishes")
    probes = [*PROBES, *(probe for part in parts for probe in part.probes), *calls]
    names = sorted({*re.findall(r"(?m)^    (?:async )?def (\w+\$)", shoal)})
    start = "from tools import *\nfrom sea$.fish import Fish$\nfrom sea$.shoal import *\n"
    files = {f"src/sea$/{name}.py": text for name, text in {"__init__": "", **modules}.items()}
    files["tests/check$.py"] = start + tests
    files["unseen/probe$.py"] = (
        f"from check$ import *\nNAMES = {names}\nfishes = [Fish$(weight=1), Fish$(weight=5)]\n"
        "shoal = Shoal$(fishes)\n"
        + "".join(f"print($, {probe!r}, outcome(lambda: ({probe})))\n" for probe in probes)
    )
    features = {base, layout, f"{element} element", *methods, *traits, *helpers, *questions}
    return numbered(number, features, files)


def _modules(layout, future, fish, shoal):
    top = future + IMPORTS + CLOCKS + VARIABLES + MIXIN
    imported, exported = "from .fish import Fish$\n", "from .shoal import Fish$ as Fish$\n"
    return {
        "one module": {"fish": exported, "shoal": top + fish + shoal},
        "element last": {"fish": exported, "shoal": top + shoal + fish},
        "two modules": {"fish": IMPORTS + fish, "shoal": top + imported + shoal},
        "import cycle": {
            "fish": f"{IMPORTS}from . import shoal\n{fish}",
            "shoal": f"{top}if typing.TYPE_CHECKING:\n    {imported}{shoal}",
        },
    }[layout]
