"""Put parts together: a package, its test, and the probes that `migrate` never sees."""

import random
import re
from textwrap import dedent, indent
from typing import NamedTuple

from .parts import BASES, ELEMENTS, HELPERS, METHODS, PROBES, TOTAL, TRAITS

IMPORTS = "import abc, collections, dataclasses, math, typing, warnings\n"
CLOCKS = "import time as clock$\nimport time as watch$\n"
VARIABLES = 'LIMITS$ = {"catch": 1}\nLIMIT$ = 1\nF$ = typing.TypeVar("F$", bound="Fish$")\n'
MIXIN = "class Mixin$:\n    def __str__(self) -> str:\n        return 'mixed'\n"
LAYOUTS = "one module", "two modules", "element last", "import cycle"

TOOLS = """
import asyncio, copy, dataclasses, inspect, json, pickle, re, sys, types, warnings
from unittest import mock
import pydantic

def outcome(probe):
    try:
        return re.sub(" at 0x[0-9a-f]+", "", repr(probe()))
    except Exception as error:
        return type(error).__name__

def describe(items):
    return type(items).__name__, sorted(fish.weight for fish in items), hasattr(items, "landed")

def warned(call):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call()
    return [warning.filename for warning in caught]
"""


class Program(NamedTuple):
    number: int
    features: set[str]
    files: dict[str, str]


def generate(number):
    """Return the program that the seed `number` gives."""
    draw = random.Random(number)
    base, element = draw.choice([*BASES]), draw.choice([*ELEMENTS])
    can_come_first = base in ("quoted list", "generic list", "bare list", "bare user list")
    layout = draw.choice(LAYOUTS if can_come_first else LAYOUTS[:2])
    methods = draw.sample([*METHODS], 3)
    traits = [name for name in TRAITS if draw.random() < 0.12]
    helpers = [name for name in HELPERS if draw.random() < 0.25]
    if "state" in traits and "slots" in traits:
        traits.remove("slots")

    header, own = ELEMENTS[element]
    in_fish = [own, *(HELPERS[name] for name in helpers)]
    in_shoal = [TOTAL, *(METHODS[name] for name in methods), *(TRAITS[name] for name in traits)]
    fish = _block(header, [part.code for part in in_fish])
    shoal = "".join(f"{part.above}\n" for part in in_shoal)
    shoal += _block(f"class Shoal$({BASES[base]}):", [part.code for part in in_shoal])
    shoal += "".join(f"{part.below}\n" for part in in_shoal)
    shoal += "def catch$() -> object:\n    return Shoal$([Fish$(weight=1)])\n"
    future = draw.choice(["", "from __future__ import annotations\n"])
    top, imported = future + IMPORTS + CLOCKS + VARIABLES + MIXIN, "from .fish import Fish$\n"
    modules = {
        "one module": {"fish": "from .shoal import Fish$ as Fish$\n", "shoal": top + fish + shoal},
        "element last": {
            "fish": "from .shoal import Fish$ as Fish$\n",
            "shoal": top + shoal + fish,
        },
        "two modules": {"fish": IMPORTS + fish, "shoal": top + imported + shoal},
        "import cycle": {
            "fish": f"{IMPORTS}from . import shoal\n{fish}",
            "shoal": f"{top}if typing.TYPE_CHECKING:\n    {imported}{shoal}",
        },
    }[layout]

    parts = in_fish + in_shoal
    tests = [
        _block(f"def check{n}(shoal, fishes):", [p.test]) for n, p in enumerate(parts) if p.test
    ]
    probes = [*PROBES, *(probe for part in parts for probe in part.probes)]
    probes += [f"{test[4:].partition('(')[0]}(shoal, fishes)" for test in tests]
    names = sorted({*re.findall(r"(?m)^    (?:async )?def (\w+\$)", shoal)})
    start = "from tools import *\nfrom sea$.fish import Fish$\nfrom sea$.shoal import *\n"
    files = {f"src/sea$/{name}.py": text for name, text in {"__init__": "", **modules}.items()}
    files["tests/check$.py"] = start + "".join(tests)
    files["unseen/probe$.py"] = (
        f"from check$ import *\nNAMES = {names}\nfishes = [Fish$(weight=1), Fish$(weight=5)]\n"
        "shoal = Shoal$(fishes)\n"
        + "".join(f"print($, {probe!r}, outcome(lambda: ({probe})))\n" for probe in probes)
    )
    numbered = {
        name.replace("$", str(number)): files[name].replace("$", str(number)) for name in files
    }
    features = {base, layout, f"{element} element", *methods, *traits, *helpers}
    return Program(number, features, numbered)


def _block(header, bodies):
    return f"{header}\n" + "".join(indent(dedent(body).strip(), "    ") + "\n" for body in bodies)
