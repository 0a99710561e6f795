"""`Chainable`'s methods give what plain Python gives, in a swarm like their receiver."""

import enum
import random
import weakref
from collections import deque
from dataclasses import dataclass
from typing import TypeVar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarm_types import (
    Chainable,
    ElementTypeError,
    Swarm,
    SwarmList,
    SwarmSet,
    SwarmTuple,
    element_type,
    group,
)

E = TypeVar("E")


@dataclass(frozen=True, slots=True, eq=False)
class Wolf(Chainable):
    age: int

    @group
    @classmethod
    def hunt(cls, pack):
        return f"{len(pack)} hunt"

    @group
    @classmethod
    def adults(cls, pack):
        return cls.where(pack, lambda wolf: wolf.age > 1)


class Dire(Wolf):
    @classmethod
    def hunt(cls, pack):
        return f"{len(pack)} maul"


class Pack(SwarmList[E]):
    def __init__(self, items, *, name="North"):
        super().__init__(items)
        self.name = name


class Herd(SwarmSet[Dire]): ...


class Row(SwarmTuple[Dire]): ...


class Ring(deque[E], Swarm[E]): ...


TUPLE = type(SwarmTuple[Dire]())
KEEPING = [SwarmList[Dire], SwarmTuple[Dire], Pack[Dire], Row]
SETS = [SwarmSet[Dire], Herd]
OTHERS = [Swarm[Dire], Ring[Dire]]


def is_odd(wolf):
    return wolf.age % 2


def age(wolf):
    return wolf.age


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(KEEPING + SETS + OTHERS), st.lists(st.integers(0, 4).map(Dire), max_size=6))
def test_results_equal_plain_pythons_and_keep_the_swarm(make, wolves):
    swarm = make(wolves)
    plain = list(swarm)
    if make not in OTHERS:
        swarm.name = "South"

    def check(result, expected, is_ordered=False):
        is_kept = make in KEEPING or (make in SETS and not is_ordered)
        kept = type(SwarmList[Dire]() if isinstance(swarm, Pack) else swarm)
        assert type(result) is (kept if is_kept else TUPLE)
        assert not hasattr(result, "name")
        assert result.hunt() == f"{len(expected)} maul"
        assert result == set(expected) if isinstance(result, set) else list(result) == expected

    odd, even = [one for one in plain if is_odd(one)], [one for one in plain if not is_odd(one)]
    check(swarm.where(is_odd), odd)
    check(swarm.adults(), [wolf for wolf in plain if wolf.age > 1])
    for result, expected in zip(swarm.partition(is_odd), (odd, even), strict=True):
        check(result, expected)
    for reverse in False, True:
        check(swarm.sorted_by(age, reverse), sorted(plain, key=age, reverse=reverse), True)
    mixed = plain.copy()
    random.Random(1).shuffle(mixed)
    check(swarm.shuffled(random.Random(1)), mixed, True)
    groups = swarm.group_by(age)
    assert (type(groups), list(groups)) == (dict, list(dict.fromkeys(map(age, plain))))
    for key, result in groups.items():
        check(result, [wolf for wolf in plain if wolf.age == key])
    assert list(swarm) == plain


@pytest.mark.parametrize("name", ["where", "partition", "sorted_by", "group_by"])
@pytest.mark.parametrize("make", [*KEEPING, *SETS, *OTHERS, iter])
def test_a_callback_runs_once_for_each_element(name, make):
    wolves, seen = [Dire(3), Dire(1), Dire(2)], []
    getattr(Dire, name)(make(wolves), lambda wolf: seen.append(wolf.age) or wolf.age)
    assert sorted(seen) == [1, 2, 3]


def test_shuffled_follows_the_seed_of_the_module():
    wolves = SwarmList[Wolf](map(Wolf, range(20)))
    orders = []
    for seed in 1, 1, 2:
        random.seed(seed)
        orders.append(wolves.shuffled())
    assert orders[0] == orders[1] != orders[2]


def test_by_class_lets_each_class_run_its_override():
    mixed = Pack[Wolf]([Dire(1), Wolf(2), Dire(3)])
    assert {cls: part.hunt() for cls, part in mixed.by_class().items()} == {
        Dire: "2 maul",
        Wolf: "1 hunt",
    }
    assert (type(mixed.by_class()[Dire]), SwarmList[Wolf]().by_class()) == (TUPLE, {})


def test_by_class_puts_a_proxy_with_the_class_that_it_stands_for():
    real = Dire(1)
    items = [Dire(2), weakref.proxy(real), Dire(3)]
    for receiver in SwarmList[Wolf](items), iter(items):
        found = Wolf.by_class(receiver)
        assert {cls: [wolf.age for wolf in part] for cls, part in found.items()} == {
            Dire: [2, 1, 3]
        }


def test_of_class_has_that_element_type_also_when_empty():
    mixed = Pack[Wolf]([Dire(1), Wolf(2)])
    assert (mixed.of_class(Dire), type(mixed.of_class(Dire))) == ((mixed[0],), TUPLE)
    assert (mixed.of_class(Wolf).hunt(), mixed[1:].of_class(Dire).hunt()) == ("2 hunt", "0 maul")
    with pytest.raises(ElementTypeError, match="the element type must be a class, not 'Dire'"):
        mixed.of_class("Dire")


def test_a_call_on_the_class_keeps_the_narrower_element_type():
    for receiver, element in (Swarm[Dire]([]), Dire), ([], Wolf), (SwarmList(), Wolf):
        assert element_type(Wolf.where(receiver, is_odd)) is element
    assert element_type(Dire.where(Swarm[object]([]), is_odd)) is Dire


def test_a_result_goes_through_rebuild():
    class Counted(SwarmList[Wolf]):
        def __rebuild__(self, items):
            new = Counted(items)
            new.size = len(new)
            return new

    assert Counted([Wolf(1), Wolf(2)]).where(is_odd).size == 1


def test_the_mixin_takes_nothing_from_a_class():
    class Colour(Chainable, enum.Enum):
        RED, GREEN = 1, 2

    assert SwarmList[Colour](Colour).where(lambda colour: colour.value > 1) == [Colour.GREEN]
    assert (type(Chainable), hasattr(Wolf(1), "__dict__")) == (type, False)
    assert not hasattr(SwarmList[int](), "where")
