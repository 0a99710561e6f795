"""Large programs for mypy to check, with group calls or with the classmethod calls they mean."""

from pathlib import Path

_HEAD = "from typing import Self\nfrom swarm_types import Group, Swarm, groupmethod\n"
_METHODS_PER_CLASS = 10
_CLASSES_PER_MODULE = 10

COMMON_NAMES = (
    *("name", "get", "items", "total", "size", "render"),
    *("first", "text", "value", "keys", "format"),
)
"""Names that a user may give to group methods, and that other classes often have too."""

EXTENSION = """\
from decimal import Decimal
from swarm_types import Group, extend
@extend(Decimal)
def name(amounts: Group[Decimal]) -> str:
    return "amounts"
"""

_SMALL_MODULE = """\
from app.fish import Fish
class Herring(Fish):
    def __init__(self, weight: int) -> None:
        self.weight = weight
    {mark}
    def total(cls, school: Group[Self]) -> int:
        return sum(herring.weight for herring in school)
def report(school: Swarm[Herring], labels: dict[str, str]) -> str:
    lines = [f"{{key}}: {{label}}" for key, label in labels.items()]
    if {size} > 1:
        lines.append(labels.get("total", "") + str({total}))
    return ", ".join(lines)
"""


def common_methods(*, is_grouped: bool) -> str:
    """Return a module with a class `Fish`, which has a method for each of the common names."""
    methods = "".join(
        f"    {_mark(is_grouped)}\n"
        f"    def {name}(cls, school: Group[Self]) -> int:\n"
        "        return len(school)\n"
        for name in COMMON_NAMES
    )
    return f"{_HEAD}class Fish:\n{methods}"


def write_modules(folder: Path, modules: int, *, is_grouped: bool) -> None:
    """Write a package `app` of small modules, which each override one method and call two."""
    package = folder / "app"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "fish.py").write_text(common_methods(is_grouped=is_grouped))
    call = "school.{}()" if is_grouped else "Herring.{}(school)"
    text = _SMALL_MODULE.format(
        mark=_mark(is_grouped), size=call.format("size"), total=call.format("total")
    )
    for number in range(modules):
        (package / f"herring{number}.py").write_text(_HEAD + text)


def write_calls(folder: Path, methods: int, calls: int, *, is_grouped: bool) -> None:
    """Write a package `app` in `folder`. Each method has a name of its own."""
    package = folder / "app"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    classes = range(methods // _METHODS_PER_CLASS)
    for first in classes[::_CLASSES_PER_MODULE]:
        own = classes[first : first + _CLASSES_PER_MODULE]
        defined = "".join(_class(index, is_grouped) for index in own)
        (package / f"fish{first}.py").write_text(_HEAD + defined)
        used = "".join(_caller(index, is_grouped) for index in own for _ in range(calls // methods))
        numbered = used.format(*range(used.count("{}")))
        (package / f"use{first}.py").write_text(f"{_HEAD}from app.fish{first} import *\n{numbered}")


def _mark(is_grouped: bool) -> str:
    return "@groupmethod" if is_grouped else "@classmethod"


def _class(index: int, is_grouped: bool) -> str:
    return f"class Fish{index}:\n" + "".join(
        f"    {_mark(is_grouped)}\n"
        f"    def m{index}_{method}(cls, school: Group[Self], bonus: int) -> int:\n"
        "        return len(school) + bonus\n"
        for method in range(_METHODS_PER_CLASS)
    )


def _caller(index: int, is_grouped: bool) -> str:
    call = "    xs.{name}(1)\n" if is_grouped else "    Fish{index}.{name}(xs, 1)\n"
    return f"def use{{}}(xs: Swarm[Fish{index}]) -> None:\n" + "".join(
        call.format(index=index, name=f"m{index}_{method}") for method in range(_METHODS_PER_CLASS)
    )
