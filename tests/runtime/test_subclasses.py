"""A container's own attributes win, and it has exactly the group methods of its element type."""

import abc
import copy
import dataclasses
import inspect
from collections import deque
from typing import Protocol, TypeVar, runtime_checkable
from unittest import mock

import pytest

from swarm_types import Swarm, SwarmList, extend, group

E = TypeVar("E")


class Fish:
    @group
    @classmethod
    def who(cls, school):
        return cls.__name__

    @group(property=True)
    @classmethod
    def size(cls, school):
        return len(school)


class Herring(Fish):
    @group
    @classmethod
    def taunt(cls, school):
        return "ha"


class Bird: ...


@pytest.fixture(params=["fixed", "generic"])
def used(request):
    """A class of swarms that has served calls already, and what makes one of `Fish`."""

    class Mixin: ...

    class School(SwarmList[Fish], Mixin): ...

    class Shoal(Swarm[E], deque[E], Mixin): ...

    cls, base = (School, School) if request.param == "fixed" else (Shoal, Shoal[Fish])
    assert (base().who(), base().size) == ("Fish", 0)
    return cls, base, Mixin


@pytest.mark.parametrize("name", ["who", "size"])
def test_attribute_of_the_instance_wins_until_it_is_deleted(used, name):
    _, make, _ = used
    swarm = make()
    setattr(swarm, name, "own")
    assert getattr(swarm, name) == "own"
    delattr(swarm, name)
    assert (swarm.who(), swarm.size) == ("Fish", 0)


def test_attribute_set_later_on_the_class_or_a_base_wins(used):
    cls, make, mixin = used
    for holder in cls, mixin:
        with mock.patch.object(holder, "who", "own", create=True):
            assert make().who == "own"
        assert make().who() == "Fish"


def test_attribute_that_a_later_subclass_brings_wins(used):
    _, base, _ = used

    class Named:
        who = "inherited"

    class Direct(base):
        who = "written"

    class Mixed(base, Named): ...

    assert (Direct().who, Mixed().who, base().who()) == ("written", "inherited", "Fish")


@pytest.mark.parametrize("slots", [False, True])
def test_field_takes_no_group_method_for_its_default(used, slots):
    _, base, _ = used

    @dataclasses.dataclass(slots=slots)
    class Counted(base):
        who: str
        depth: int

    assert [field.default for field in dataclasses.fields(Counted)] == [dataclasses.MISSING] * 2
    assert (Counted("own", 1).who, Counted("own", 1).size) == ("own", 0)


def test_instances_of_one_class_each_have_their_own_methods():
    class School(SwarmList[Fish]): ...

    class Deeper(School): ...

    class Shoal(deque[E], Swarm[E]): ...

    def facts(swarm):
        return hasattr(swarm, "who") and swarm.who(), hasattr(swarm, "taunt"), "taunt" in dir(swarm)

    fish, herring = ("Fish", False, False), ("Herring", True, True)
    for _ in "first", "kept":
        assert [facts(School()), facts(Deeper()), facts(Deeper(of=Herring))] == [
            fish,
            fish,
            herring,
        ]
        assert [facts(School(of=Herring)[:]), facts(School())] == [herring, fish]
        assert facts(copy.deepcopy(School(of=Herring))) == herring
        assert [facts(Shoal[cls]()) for cls in (Fish, Herring)] == [fish, herring]
        assert facts(Shoal[Bird]()) == (False, False, False)


def test_subclass_may_narrow_the_element_type_of_a_class_in_use():
    class School(SwarmList[Fish]): ...

    assert School().who() == "Fish"

    class Herrings(School, Swarm[Herring]): ...

    assert (Herrings().who(), Herrings().taunt(), School().who()) == ("Herring", "ha", "Fish")


def test_later_override_reaches_every_kind_of_class_in_use():
    class Coin: ...

    class Cent(Coin): ...

    class Purse(SwarmList[Coin]): ...

    class Jar(SwarmList[Cent]): ...

    class Bag(deque[E], Swarm[E]): ...

    @extend(Coin)
    def worth(coins):
        return "coins"

    swarms = Purse(), Purse(of=Cent), Jar(), Bag[Cent]()
    assert [swarm.worth() for swarm in swarms] == ["coins"] * 4
    extend(Cent, name="worth", overrides=worth)(lambda coins: "cents")
    assert [swarm.worth() for swarm in swarms] == ["coins", "cents", "cents", "cents"]


def test_group_method_set_on_the_element_after_its_container_was_used():
    class Eel: ...

    class Knot(SwarmList[Eel]): ...

    assert not hasattr(Knot(), "coil")
    Eel.coil = group(name="coil")(classmethod(lambda cls, eels: "coiled"))
    assert Knot().coil() == "coiled"


def test_names_of_other_element_types_do_not_show():
    @runtime_checkable
    class Taunts(Protocol):
        def taunt(self): ...

    class Shoal(deque[E], Swarm[E]): ...

    class School(SwarmList[Fish]): ...

    assert Shoal[Herring]().taunt() == "ha"
    for swarm in Shoal[Bird](), School(), SwarmList[Fish]():
        assert not isinstance(swarm, Taunts)
        assert inspect.getattr_static(swarm, "taunt", None) is None
        assert not hasattr(type(swarm), "taunt")
        assert [name for name in dir(type(swarm)) if not hasattr(type(swarm), name)] == []


def test_method_of_a_metaclass_is_not_hidden_by_an_unrelated_group_method():
    class Voter:
        @group
        @classmethod
        def register(cls, voters): ...

    class School(SwarmList[Fish], abc.ABC): ...

    assert issubclass(School.register(type("Virtual", (), {})), School)


def test_class_with_one_element_type_has_the_methods_as_functions():
    class School(SwarmList[Herring]): ...

    assert list(map(School.who, [School()])) == ["Herring"]
    assert {"who", "taunt"} <= set(dir(School))


def test_own_method_reaches_the_group_method_through_super():
    class School(SwarmList[Fish]):
        def who(self):
            return f"school of {super().who()}"

    assert [School().who(), School().who()] == ["school of Fish"] * 2


def test_getattr_of_a_container_without_an_element_type_is_asked():
    class Proxy(deque[E], Swarm[E]):
        def __getattr__(self, name):
            return f"proxied {name}"

    assert (Proxy().who, Proxy[Fish]().who()) == ("proxied who", "Fish")


def test_new_of_a_storage_that_comes_after_swarm_list_runs():
    class Tracked(list):
        def __new__(cls, *args):
            made = super().__new__(cls)
            made.is_tracked = True
            return made

    class School(SwarmList[Fish], Tracked): ...

    assert School([Fish()]).is_tracked
