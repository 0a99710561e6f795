"""Each test runs on `class FishList(list[Fish])` with an ordinary method, and then on swarms.

It states one result for all. So the first run shows what the library does for a list subclass, and
the others hold a swarm to that.
"""

import importlib
import sys
from typing import NamedTuple

import pytest

HEAD = """\
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from swarm_types import Group, Swarm, SwarmList, SwarmSet, SwarmTuple, group
{imports}

{fish_decorator}
@dataclass(frozen=True)
class Fish:
    weight: int
"""
ORDINARY = '''
{school_decorator}
class School({base}):
    {method_decorator}
    def total(self, times: int = 1) -> int:
        """Weigh the school."""
        return times * sum(fish.weight for fish in self)

    @property
    def size(self) -> int:
        return len(self)

    def heavy(self) -> "School":
        return School([fish for fish in self if fish.weight > 1])
    # more methods
'''
GROUP = '''
    @group
    @classmethod
    {method_decorator}
    def total(cls, school: Group[Self], times: int = 1) -> int:
        """Weigh the school."""
        return times * sum(fish.weight for fish in school)

    @group(property=True)
    @classmethod
    def size(cls, school: Group[Self]) -> int:
        return len(school)

    @group(name="heavy")
    @classmethod
    def heavy_ones(cls, school: Group[Self]) -> "SwarmTuple[Fish]":
        return SwarmTuple([fish for fish in school if fish.weight > 1], of=cls)
    # more methods
'''
WRAPPER = """
    def __init__(self, items: list[Fish]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Fish]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)
"""


class Side(NamedTuple):
    """One way to write a module `pond`, with the class `Fish` and a collection class `School`."""

    holder: str
    """What the collection is to a library: "list", "set", "tuple" or "other"."""
    body: str

    @property
    def is_swarm(self):
        return "@group" in self.body

    def source(self, imports="", class_decorator="", method_decorator=""):
        """`class_decorator` goes on the class that has the methods."""
        return (HEAD + self.body).format(
            imports=imports,
            fish_decorator=class_decorator if self.is_swarm else "",
            school_decorator=class_decorator,
            method_decorator=method_decorator,
        )


def _ordinary(holder, base, storage=""):
    return Side(holder, ORDINARY.replace("{base}", base) + storage)


SIDES = {
    "list subclass": _ordinary("list", "list[Fish]"),
    "SwarmList": Side("list", GROUP + "School = SwarmList[Fish]\n"),
    "SwarmList subclass": Side("list", GROUP + "class School(SwarmList[Fish]): ...\n"),
    "set subclass": _ordinary("set", "set[Fish]"),
    "SwarmSet": Side("set", GROUP + "School = SwarmSet[Fish]\n"),
    "tuple subclass": _ordinary("tuple", "tuple[Fish, ...]"),
    "SwarmTuple": Side("tuple", GROUP + "School = SwarmTuple[Fish]\n"),
    "wrapper class": _ordinary("other", "", WRAPPER),
    "view": Side("other", GROUP + "School = Swarm[Fish]\n"),
}


def pytest_generate_tests(metafunc):
    """A test that runs a command takes only the lists. Another may name sides to leave out."""
    if "side" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("without")
        names = [name for name in SIDES if name not in (marker.args if marker else ())]
        if "project" in metafunc.fixturenames:
            names = [name for name in names if SIDES[name].holder == "list"]
        metafunc.parametrize("side", [SIDES[name] for name in names], ids=names)


def pytest_configure(config):
    config.addinivalue_line("markers", "without(*sides): leaves out these sides of the table")


@pytest.fixture
def load(side, tmp_path, monkeypatch):
    """Writes the module `pond` with the options of `Side.source`, and imports it."""

    def load(**options):
        (tmp_path / "pond.py").write_text(side.source(**options), encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module("pond")

    yield load
    sys.modules.pop("pond", None)


@pytest.fixture
def pond(load):
    return load()


@pytest.fixture
def school(pond):
    return pond.School([pond.Fish(2)])
