"""After `stubs --plain`, each checker types a call on a plain collection as mypy does."""

import re

import pytest

SEQUENCES = [
    "list[Sprat]",
    "tuple[Sprat, ...]",
    "tuple[Sprat, Sprat]",
    "deque[Sprat]",
    "Sequence[Sprat]",
    "MutableSequence[Sprat]",
    "UserList[Sprat]",
    "Tank",
    "Pair",
    "list[Sprat] | tuple[Sprat, ...]",
    "= sorted(sprats, key=id)",
    "= [sprat for sprat in sprats]",
    "= [Sprat(), Sprat()]",
    "= sprats[1:] + sprats",
]
COLLECTIONS = [
    "set[Sprat]",
    "frozenset[Sprat]",
    "AbstractSet[Sprat]",
    "Collection[Sprat]",
    "Group[Sprat]",
    "dict[Sprat, int]",
    "Mapping[Sprat, int]",
    "= by_name.values()",
    "= dict.fromkeys(sprats).keys()",
    "= {sprat for sprat in sprats}",
]
ITERABLES = [
    "Iterable[Sprat]",
    "Iterator[Sprat]",
    "Generator[Sprat, None, None]",
    "= (sprat for sprat in sprats)",
    "= iter(sprats)",
    "= reversed(sprats)",
    "= filter(None, sprats)",
    "= map(same, sprats)",
    "= chain(sprats, sprats)",
    "= islice(sprats, 2)",
]

HEAD = """\
from collections import UserList, deque
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from collections.abc import MutableSequence, Sequence, Set as AbstractSet
from itertools import chain, islice
from typing import NamedTuple, Self, assert_type
from sea import Fish, Herring, Sprat
from swarm_types import Group, SwarmList, group

class Tank(list[Sprat]): ...

class Pair(NamedTuple):
    left: Sprat
    right: Sprat

def same(sprat: Sprat) -> Sprat:
    return sprat

class Anchovy(Herring):
    @group
    @classmethod
    def oldest(cls, school: Iterable[Self], above: int = 0) -> Self:
        return next(iter(school))

    @group
    @classmethod
    def regroup(cls, school: Group[Self]) -> SwarmList[Self]:
        assert_type(school.attack(), bool)
        assert_type([fish for fish in school], list[Self])
        school.attack("hard")  # wrong
        return assert_type(school.heavy(), SwarmList[Self])

def anchovies(school: list[Anchovy]) -> None:
    assert_type((fish for fish in school).oldest(above=1), Anchovy)
    (fish for fish in school).oldest("1")  # wrong
"""
OF_ITERABLES = """\
    assert_type(school.first, Sprat)
    school.frist  # wrong
    school.last  # wrong
"""
OF_COLLECTIONS = """\
    assert_type(school.attack(2, loud=True), bool)
    assert_type(school.total, bool)
    assert_type(school.heavy(), SwarmList[Sprat])
    assert_type(school.pick("big"), list[Sprat])
    school.attack("hard")  # wrong
    school.atack()  # wrong
    school.covered()  # wrong
    school.viewed()  # wrong
"""


def function(number, receiver, body):
    if receiver.startswith("="):
        head = f"(sprats: list[Sprat], by_name: dict[str, Sprat]) -> None:\n    school {receiver}"
    else:
        head = f"(school: {receiver}) -> None:"
    return f"\ndef use_{number}{head}\n{OF_ITERABLES}{body}"


def calls():
    bodies = {
        **dict.fromkeys(SEQUENCES, OF_COLLECTIONS + "    assert_type(school.leader(), Sprat)\n"),
        **dict.fromkeys(COLLECTIONS, OF_COLLECTIONS + "    school.leader()  # wrong\n"),
        **dict.fromkeys(ITERABLES, "    school.attack()  # wrong\n"),
    }
    return HEAD + "".join(function(n, *each) for n, each in enumerate(bodies.items()))


def on_lists(text):
    """Return a module of the sample with lists for its swarms, less what only a swarm can do."""
    text = re.sub(r"(?<!some): (Swarm|SwarmList|Net)\[", ": list[", text)
    # `count` is the list's own, and a class of the sample takes `label` from every list. A list
    # has a leader, and cannot be the key of a cache.
    return re.sub(r".*(shapes\.count|fishes\.(label|leader|remembered))\(.*\n", "", text)


@pytest.fixture(scope="module", params=["pyright", pytest.param("mypy", marks=pytest.mark.slow)])
def plain(request, new_workspace):
    made = new_workspace(with_sample=True)
    lists = {
        f"{name}_lists.py": on_lists((made.root / f"{name}.py").read_text())
        for name in ("right", "wrong")
    }
    made.write({"calls.py": calls(), **lists})
    made.write_plain_stubs(original=request.param)
    return made


@pytest.mark.parametrize("checker", ["pyright", "ty", "pyrefly", "mypy"])
def test_types_are_exact_and_each_mistake_is_an_error(checker, plain):
    found = plain.mypy("--strict", ".") if checker == "mypy" else getattr(plain, checker)()
    mistakes = plain.marked("# wrong")
    assert {place: text for place, text in found.items() if place not in mistakes} == {}
    assert mistakes - found.keys() == set()
    assert len(mistakes) > 200


@pytest.mark.parametrize("checker", ["pyright", "ty", "pyrefly"])
def test_copy_beside_a_stub_without_its_bases_leaves_collections_as_they_were(
    checker, workspace, lender
):
    """As when a branch from before `--plain` is checked out."""
    calls = "numbers = [1, 2]\nnumbers.misspelt()  # wrong\nfirst: int = numbers[0]\n"
    workspace.write({"calls.py": calls})
    workspace.borrow_typeshed(lender)
    assert workspace.run("swarm-types", "stubs", ".").startswith("Wrote ")
    assert getattr(workspace, checker)().keys() == workspace.marked("# wrong")
