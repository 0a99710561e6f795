"""What is particular to `SwarmTuple`. Its operators and pickles are tested with the others'."""

from dataclasses import asdict, dataclass
from typing import TypeVar

import pytest

from swarm_types import ElementTypeError, SwarmTuple, element_type, group

E = TypeVar("E", covariant=True)


class Fish:
    @group
    @classmethod
    def who(cls, school):
        return cls.__name__


class Tagged: ...


class Herring(Tagged, Fish): ...


class Cod(Tagged, Fish): ...


class Row(SwarmTuple[E]): ...


class Herrings(SwarmTuple[Herring]): ...


def test_it_is_a_tuple():
    swarm = SwarmTuple[int](iter([1, 2]))
    assert (swarm, {(1, 2): "found"}[swarm], swarm.index(2)) == ((1, 2), "found", 1)
    assert repr(swarm) == "SwarmTuple[int]((1, 2))"
    with pytest.raises(TypeError, match="does not support item assignment"):
        swarm[0] = 3


def test_every_way_to_make_one():
    made = (
        SwarmTuple[Herring](),
        SwarmTuple(of=Herring),
        Row[Herring](),
        Row(of=Herring),
        Herrings(),
    )
    assert [swarm.who() for swarm in made] == ["Herring"] * 5
    assert type(made[0]) is type(made[1])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SwarmTuple[Fish](of=Fish), "the element type is given twice"),
        (lambda: Row[Fish](of=Fish), "the element type is given twice"),
        (lambda: Herrings(of=Cod), "Herrings holds Herring, and of=Cod is not a subclass"),
        (lambda: SwarmTuple(of="Fish"), "write the class without quotes"),
        (lambda: SwarmTuple().who(), "this SwarmTuple was made without an element type"),
    ],
)
def test_a_wrong_element_type_is_named(make, message):
    with pytest.raises(ElementTypeError, match=message):
        make()


def test_a_sum_after_an_upcast_has_the_shared_class_with_the_group_methods():
    cods = SwarmTuple[Cod]([Cod()])
    row = Row[Herring]([Herring()])
    both = row + cods
    assert (type(both), len(both), both.who()) == (type(Row[Fish]()), 2, "Fish")
    assert (row.who(), (cods + row).who()) == ("Herring", "Fish")
    assert type(Herrings() + cods) is type(SwarmTuple[Fish]())
    assert element_type(cods + SwarmTuple[int]()) is object
    assert element_type(SwarmTuple[int]() + SwarmTuple[float]()) is float
    assert type(cods + SwarmTuple()) is tuple


def test_asdict_rebuilds_it():
    @dataclass
    class Depths:
        metres: SwarmTuple[int]

    assert asdict(Depths(SwarmTuple[int]([1]))) == {"metres": (1,)}
