"""A slice, an operator or a chain never has state that was made for other elements."""

import copy
import pickle
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

import pytest

from swarm_types import Chainable, SwarmList, SwarmSet, SwarmTuple, element_type, group

E = TypeVar("E")


class Fish(Chainable):
    def __init__(self, hunger=0):
        self.hunger = hunger

    @group
    @classmethod
    def who(cls, school):
        return cls.__name__


class Herring(Fish): ...


class Cod(Fish): ...


CHAINS = [
    lambda swarm: swarm.where(bool),
    lambda swarm: swarm.partition(bool)[0],
    lambda swarm: swarm.group_by(bool)[True],
]
OF_SEQUENCES = [
    lambda swarm: swarm[:],
    lambda swarm: swarm * 1,
    lambda swarm: 1 * swarm,
    lambda swarm: swarm + swarm[:0],
    lambda swarm: swarm.sorted_by(id),
    lambda swarm: swarm.shuffled(),
    *CHAINS,
]
OF_LISTS = [*OF_SEQUENCES, lambda swarm: swarm.copy()]
OF_SETS = [
    lambda swarm: swarm.copy(),
    lambda swarm: swarm | swarm,
    lambda swarm: swarm & swarm,
    lambda swarm: swarm - set(),
    lambda swarm: swarm ^ (swarm - swarm),
    *CHAINS,
]


class Haul(SwarmList[E]):
    __slots__ = ("boat", "unset")

    def __init__(self, items, *, boat="Petrel"):
        super().__init__(items)
        self.boat, self.index_by_id = boat, {id(fish): fish for fish in self}


class BigHaul(Haul[Herring]): ...


class Counting:
    """A library's base, which does not know of swarms."""

    def __init__(self, items):
        super().__init__(items)
        self.size = len(self)


class Counted(Counting, SwarmList[Herring]): ...


class CountedLast(SwarmList[Herring], Counting, list): ...


@dataclass(eq=False, repr=False)
class Net(SwarmList[Herring]):
    catch: list

    def __post_init__(self):
        self.extend(self.catch)


class Tank(Counting, SwarmSet[E]): ...


class Pair(SwarmTuple[Herring]):
    def __new__(cls, items):
        new = super().__new__(cls, items)
        new.size = len(new)
        return new


WITH_CONSTRUCTOR = [
    *((make, SwarmList, OF_LISTS) for make in (Haul[Herring], BigHaul, Counted, CountedLast, Net)),
    (Tank[Herring], SwarmSet, OF_SETS),
    (Pair, SwarmTuple, OF_SEQUENCES),
]


@pytest.mark.parametrize(("make", "kind", "remakes"), WITH_CONSTRUCTOR)
def test_a_class_with_a_constructor_gives_a_bare_swarm(make, kind, remakes):
    swarm = make([Herring()])
    for new in (remake(swarm) for remake in remakes):
        assert (type(new), vars(new)) == (type(kind[Herring]()), {})
        assert (list(new), new.who()) == (list(swarm), "Herring")


@pytest.mark.parametrize("make", [make for make, *_ in WITH_CONSTRUCTOR])
def test_copy_and_pickle_keep_the_class_and_the_state(make):
    swarm = make([Herring()])
    shallow, loaded = copy.copy(swarm), pickle.loads(pickle.dumps(swarm))
    assert (type(shallow), shallow.__getstate__()) == (type(swarm), swarm.__getstate__())
    assert (list(shallow), shallow is swarm) == (list(swarm), False)
    assert (type(loaded), vars(loaded).keys()) == (type(swarm), vars(swarm).keys())
    assert (shallow.who(), loaded.who()) == ("Herring", "Herring")


def test_copy_follows_the_hooks_of_the_class():
    class Stateful(SwarmSet[E]):
        def __getstate__(self):
            return "saved"

        def __setstate__(self, state):
            self.restored = state

    class Reduced(SwarmList[E]):
        def __reduce__(self):
            return Reduced, (self[::-1],)

    stateful, reduced = copy.copy(Stateful[int]([1])), copy.copy(Reduced[int]([1, 2]))
    assert (stateful, stateful.restored, element_type(stateful)) == ({1}, "saved", int)
    assert (reduced, element_type(reduced)) == ([2, 1], int)


def test_a_sum_of_two_element_types_is_bare_too_and_changes_no_other_swarm():
    both = Haul[Herring]([Herring()]) + SwarmList[Cod]([Cod()])
    assert (type(both), vars(both), len(both)) == (type(SwarmList[Fish]()), {}, 2)
    assert "who" in vars(type(SwarmList[Herring]()).__bases__[-1])


def test_a_swarm_without_an_element_type_gives_one_without():
    assert repr(Haul([1])[:]) == "SwarmList([1])"


class Named(Protocol):
    def name(self): ...


class School(Named, SwarmList[E]):
    _hunger = None

    def hunger(self):
        if self._hunger is None:
            self._hunger = sum(fish.hunger for fish in self)
        return self._hunger

    @cached_property
    def hungriest(self):
        return max(fish.hunger for fish in self)


@pytest.mark.parametrize("remake", OF_LISTS)
def test_a_class_without_a_constructor_keeps_its_class_but_no_attribute(remake):
    school = School[Herring](map(Herring, [1, 9]))
    assert (school.hunger(), school.hungriest) == (10, 9)
    del school[1]
    new = remake(school)
    assert (type(new), new.hunger(), new.hungriest, new.who()) == (type(school), 1, 1, "Herring")


def test_a_slice_keeps_an_element_type_that_an_attribute_gave():
    class Rows(SwarmList[E]):
        model = Fish

        def __element_type__(self):
            return self.model

    rows = Rows()
    rows.model = Herring
    assert rows[:].who() == "Herring"


class Indexed(SwarmList[E]):
    def __init__(self, name, items):
        super().__init__(items)
        self.name = name
        self.by_hunger = {fish.hunger: fish for fish in self}

    def __rebuild__(self, items):
        return Indexed(self.name, items)


@pytest.mark.parametrize("remake", OF_LISTS)
def test_rebuild_says_how_a_subclass_is_remade_and_need_not_pass_the_element_type(remake):
    school = Indexed[Herring]("North", map(Herring, [1, 2]))
    del school[0]
    new = remake(school)
    assert (new.name, list(new.by_hunger), new.who()) == ("North", [2], "Herring")


def test_rebuild_serves_the_set_operators():
    class Sized(SwarmSet[int]):
        def __rebuild__(self, items):
            new = super().__rebuild__(items)
            new.size = len(new)
            return new

    one, two = Sized([1, 2, 3]), Sized([3, 4])
    assert [new.size for new in (one | two, one & two, one - two, one ^ two)] == [4, 1, 2, 3]


def test_rebuild_that_returns_no_swarm_is_named():
    class Forgetful(SwarmList[int]):
        def __rebuild__(self, items):
            return list(items)

    with pytest.raises(TypeError) as error:
        Forgetful()[:]
    assert str(error.value) == (
        "Forgetful.__rebuild__ returned a list: return a new Forgetful of the items"
    )
