"""Large programs for mypy to check, with group calls or with the classmethod calls they mean."""

from pathlib import Path

_HEAD = "from typing import Self\nfrom swarm_types import Group, Swarm, groupmethod\n"
_METHODS_PER_CLASS = 10
_CLASSES_PER_MODULE = 10


def write(folder: Path, methods: int, calls: int, *, is_grouped: bool) -> None:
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


def _class(index: int, is_grouped: bool) -> str:
    mark = "@groupmethod" if is_grouped else "@classmethod"
    return f"class Fish{index}:\n" + "".join(
        f"    {mark}\n"
        f"    def m{index}_{method}(cls, school: Group[Self], bonus: int) -> int:\n"
        "        return len(school) + bonus\n"
        for method in range(_METHODS_PER_CLASS)
    )


def _caller(index: int, is_grouped: bool) -> str:
    call = "    xs.{name}(1)\n" if is_grouped else "    Fish{index}.{name}(xs, 1)\n"
    return f"def use{{}}(xs: Swarm[Fish{index}]) -> None:\n" + "".join(
        call.format(index=index, name=f"m{index}_{method}") for method in range(_METHODS_PER_CLASS)
    )
