"""Which method a call on a swarm runs."""

import abc
import asyncio
import collections.abc
from collections import UserList, deque
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Optional, Self, TypeVar, TypeVarTuple, overload
from unittest import mock

import pytest
from typing_extensions import TypeAliasType

from swarm_types import Group, Swarm, SwarmList, SwarmSet, common_class, element_type, group

E = TypeVar("E")
K = TypeVar("K")


class Fish:
    @group
    @classmethod
    def who(cls, school: Group[Self]):
        return "Fish", cls

    @group
    @classmethod
    def echo(cls, school: Group[Self], *args, **kwargs):
        return school, args, kwargs

    def css(self):
        return "one"

    @group(name="css")
    @classmethod
    def css_all(cls, school: Group[Self]):
        return [fish.css() for fish in school]

    @group(property=True)
    @classmethod
    def size(cls, school: Group[Self]):
        return len(school)

    @group
    @classmethod
    def count(cls, school: Group[Self]):
        return "group count"


class Herring(Fish):
    @group
    @classmethod
    def who(cls, school: Group[Self]):
        return "Herring", super().who(school)

    @group
    @classmethod
    def taunt(cls, school: Group[Self]):
        return "ha"


class Cod(Fish): ...


class Shark: ...


class Shoal(deque[E], Swarm[E]): ...


class SwarmFirst(Swarm[E], deque[E]): ...


class School(SwarmList[E]): ...


class Tank(Swarm[E]):
    def __init__(self, items=()):
        self.items = list(items)

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)


HERRINGS = ("Herring", ("Fish", Herring))

carriers = pytest.mark.parametrize(
    "carrier", [Swarm, SwarmList, SwarmSet, Shoal, SwarmFirst, School, Tank]
)


@carriers
def test_empty_swarm_runs_the_declared_override(carrier):
    assert carrier[Herring]([]).who() == HERRINGS


@carriers
def test_elements_never_choose_the_method(carrier):
    assert carrier[Fish]([Herring(), Herring()]).who() == ("Fish", Fish)


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet, School])
def test_common_class_chooses_by_the_elements_on_request(carrier):
    herrings = [Herring(), Herring()]
    assert carrier(herrings, of=common_class(herrings, bound=Fish)).who() == HERRINGS


@carriers
def test_inherited_method_is_bound_on_the_element_type(carrier):
    assert carrier[Cod]([]).who() == ("Fish", Cod)


@carriers
def test_method_gets_the_receiver_and_the_arguments_as_given(carrier):
    swarm = carrier[Fish]([])
    school, args, kwargs = swarm.echo(1, 2, swarm=3, self=4)
    assert school is swarm
    assert (args, kwargs) == ((1, 2), {"swarm": 3, "self": 4})


@carriers
def test_name_lets_element_and_group_share_a_name(carrier):
    swarm = carrier[Herring]([Herring()])
    assert swarm.css() == ["one"]
    assert not hasattr(swarm, "css_all")


@carriers
def test_property_needs_no_parentheses(carrier):
    assert carrier[Herring]([Herring(), Herring()]).size == 2
    assert Herring.size([]) == 0


@carriers
def test_method_of_another_element_type_is_missing_with_the_reason(carrier):
    swarm = carrier[Fish]([])
    assert not hasattr(swarm, "taunt")
    with pytest.raises(AttributeError) as caught:
        swarm.taunt()
    assert str(caught.value) == (
        f"{type(swarm).__name__!r} object has no attribute 'taunt', "
        "and its element type Fish has no group method of that name"
    )


@carriers
def test_misspelt_name_gets_the_error_of_python_itself(carrier):
    swarm = carrier[Fish]([])
    with pytest.raises(AttributeError) as caught:
        swarm.ecco()
    assert str(caught.value) == f"{type(swarm).__name__!r} object has no attribute 'ecco'"
    assert (caught.value.obj, "echo" in dir(swarm)) == (swarm, True)  # For "Did you mean".


@carriers
def test_dir_lists_the_group_methods_of_the_element_type(carrier):
    assert {"who", "css", "size", "taunt"} <= set(dir(carrier[Herring]([])))
    assert "taunt" not in dir(carrier[Fish]([]))


@carriers
def test_every_carrier_is_a_swarm_and_a_collection(carrier):
    fish = Fish()
    swarm = carrier[Fish]([fish])
    assert isinstance(swarm, carrier)
    assert isinstance(swarm, Swarm)
    assert isinstance(swarm, collections.abc.Collection)
    assert (list(swarm), len(swarm), fish in swarm, Fish() in swarm) == ([fish], 1, True, False)
    assert element_type(swarm) is Fish


@carriers
@pytest.mark.parametrize(("name", "args"), [("who", ()), ("echo", (1,))])
def test_patch_is_seen_by_a_swarm_made_before_it(carrier, name, args):
    swarm = carrier[Cod]([])
    before = getattr(swarm, name)(*args)
    with mock.patch.object(Fish, name, return_value="patched") as patched:
        assert getattr(swarm, name)(*args) == "patched"
    patched.assert_called_once_with(swarm, *args)
    assert getattr(swarm, name)(*args) == before


def test_patch_before_the_first_lookup_does_not_outlast_itself():
    class Eel:
        @group
        @classmethod
        def coil(cls, eels):
            return "real"

    with mock.patch.object(Eel, "coil", return_value="patched"):
        eels = SwarmList[Eel]()
        assert eels.coil() == "patched"
    assert eels.coil() == "real"


@pytest.mark.parametrize("carrier", [SwarmList, Shoal, SwarmFirst, School])
def test_own_attribute_of_the_container_wins(carrier):
    fish = Fish()
    swarm = carrier[Fish]([fish])
    assert swarm.count(fish) == 1
    assert Fish.count(swarm) == "group count"


def test_instance_attribute_wins():
    swarm = SwarmList[Fish]()
    swarm.size, swarm.who = "own size", "own who"
    assert (swarm.size, swarm.who) == ("own size", "own who")


def test_failing_own_property_is_not_answered_by_a_group_method():
    class Broken(SwarmList[Fish]):
        @property
        def size(self):
            raise AttributeError("my own failure")

    with pytest.raises(AttributeError, match=r"^my own failure$"):
        Broken().size  # noqa: B018


def test_own_getattr_answers_what_is_not_a_group_method():
    class Loose(Tank[Fish]):
        def __getattr__(self, name):
            return f"loose {name}"

    class Looser(Loose): ...

    for swarm in Loose(), Looser():
        assert (swarm.who(), swarm.taunt, swarm.x) == (("Fish", Fish), "loose taunt", "loose x")


def test_swarm_itself_costs_no_public_name():
    Swarm[Fish]([]).who()
    assert [name for name in dir(Swarm) if not name.startswith("_")] == []
    assert (type(Swarm), Swarm.__slots__) == (type, ())


def test_element_type_comes_from_the_bases():
    class Fixed(deque[Herring], Swarm[Herring]): ...

    class Narrowed(Shoal[Herring]): ...

    class Deeper(Narrowed): ...

    class Keyed(Generic[K, E], Tank[E]): ...

    class Flipped(Keyed[E, K], Generic[K, E]): ...

    class Wrapped(UserList[E], Swarm[E]): ...

    class Frozen(Swarm[E], tuple[E, ...]): ...

    made = [Fixed(), Narrowed(), Deeper(), Keyed[str, Herring](), Flipped[Herring, str]()]
    made += [Wrapped[Herring](), Frozen[Herring]([Herring()])]
    assert [swarm.who() for swarm in made] == [HERRINGS] * 7


def test_init_sees_the_element_type():
    class Eager(deque[E], Swarm[E]):
        def __init__(self):
            self.first_answer = self.who()

    assert Eager[Herring]().first_answer == HERRINGS


def test_frozen_and_slotted_containers_keep_their_element_type():
    @dataclass(frozen=True)
    class Frozen(Tank[E]):
        items: tuple

    class Storage(Swarm[E]):
        __slots__ = ()
        __iter__ = Tank.__iter__
        __len__ = Tank.__len__

    class Slotted(Storage[E]):
        __slots__ = ("__orig_class__",)

    @dataclass(slots=True)
    class Fixed(Storage[Herring]):
        items: tuple

    assert [Frozen[Herring](()).who(), Slotted[Herring]().who(), Fixed(()).who()] == [HERRINGS] * 3


def test_mixins_and_diamonds_follow_the_mro():
    class Left(Fish):
        @classmethod
        def who(cls, school):
            return "Left", super().who(school)

    class Diamond(Left, Herring): ...

    assert Swarm[Diamond]([]).who() == ("Left", ("Herring", ("Fish", Diamond)))


def test_abstract_group_method_keeps_its_class_abstract():
    class Base(abc.ABC):
        @group
        @classmethod
        @abc.abstractmethod
        def hide(cls, school): ...

    class Sole(Base):
        @classmethod
        def hide(cls, school):
            return "in the sand"

    assert Base.__abstractmethods__ == {"hide"}
    assert Swarm[Sole]([]).hide() == "in the sand"


def test_overloaded_and_async_methods():
    class Eel:
        @overload
        @group
        @classmethod
        def twice(cls, eels, value: int) -> int: ...
        @overload
        @group
        @classmethod
        def twice(cls, eels, value: str) -> str: ...
        @group
        @classmethod
        def twice(cls, eels, value):
            return value * 2

        @group
        @classmethod
        async def later(cls, eels):
            return len(eels)

    eels = SwarmList[Eel]([Eel()])
    assert (eels.twice(2), eels.twice("a"), asyncio.run(eels.later())) == (4, "aa", 1)


class Box(Generic[E]): ...


@pytest.mark.parametrize(
    ("declared", "cls"),
    [
        (Box[int], Box),
        (Annotated[Herring, "fresh"], Herring),
        (Herring | Cod, Fish),
        (Optional[Fish], object),  # noqa: UP045
        (TypeAliasType("Catch", Herring | Cod), Fish),
        (list[Any], list),
    ],
)
@carriers
def test_declared_type_stands_for_a_class(carrier, declared, cls):
    assert element_type(carrier[declared]([])) is cls


@pytest.mark.parametrize("carrier", [SwarmList, SwarmSet])
def test_class_of_a_swarm_makes_another_of_its_element_type(carrier):
    cls = type(carrier[Herring]())
    assert (cls([]).who(), cls([], of=Cod).who()) == (HERRINGS, ("Fish", Cod))


def test_generic_alias_takes_its_argument_later():
    assert SwarmList[E][Herring]().who() == HERRINGS


def test_view_is_live_and_copies_nothing():
    fishes = {}
    view = Swarm[Fish](Swarm[Herring](fishes.values()))
    fishes["nemo"] = nemo = Herring()
    assert (list(view), view.size, view.who()) == ([nemo], 1, ("Fish", Fish))


def test_repr_shows_the_element_type():
    made = [Swarm[int]((1,)), SwarmList[int]([1]), SwarmSet[int]([1]), School[int]([1])]
    assert list(map(repr, [*made, Tank[int]([1]), SwarmList([1])])) == [
        "Swarm[int]((1,))",
        "SwarmList[int]([1])",
        "SwarmSet[int]({1})",
        "School[int]([1])",
        "Tank[int]([1])",
        "SwarmList([1])",
    ]


def test_alias_in_the_class_body_is_no_clash():
    class Tag:
        @group(name="css")
        @classmethod
        def css_all(cls, tags):
            return len(tags)

        select_all = css_all

    assert SwarmList[Tag]([Tag()]).css() == Tag.select_all([Tag()]) == 1


@pytest.mark.parametrize("args", [(), (1,), (None,), (1, 2, 3)])
@pytest.mark.parametrize("kwargs", [{}, {"first": 1, "swarm": 2}])
def test_arguments_arrive_as_they_were_passed(args, kwargs):
    class Echo:
        @group
        @classmethod
        def echo(cls, echoes, /, *args, **kwargs):
            return args, kwargs

    assert SwarmList[Echo]().echo(*args, **kwargs) == (args, kwargs)


@pytest.mark.parametrize("name", ["register", "mro"])
def test_metaclass_of_a_container_hides_nothing(name):
    class Voter:
        @group(name=name)
        @classmethod
        def enrol(cls, voters):
            return "enrolled"

    class Roll(SwarmList[Voter], abc.ABC): ...

    for swarm in Roll(), SwarmList[Voter](), Swarm[Voter]([]):
        assert getattr(swarm, name)() == "enrolled"


def test_container_with_variadic_type_parameters():
    e, rest = TypeVar("e"), TypeVarTuple("rest")

    class Before(SwarmList[e], Generic[e, *rest]): ...

    class After(SwarmList[e], Generic[*rest, e]): ...

    swarms = Before[Fish](), Before[Fish, int, str](), After[Fish](), After[int, str, Fish]()
    assert [element_type(swarm) for swarm in swarms] == [Fish] * 4
