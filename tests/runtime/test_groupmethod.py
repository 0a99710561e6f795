"""`@groupmethod` and `@groupproperty` do what `@group` with `@classmethod` does."""

import abc
import asyncio
import enum
import inspect
from dataclasses import dataclass
from typing import NamedTuple, overload
from unittest import mock

import pytest

from swarm_types import SwarmList, group, groupmethod, groupproperty

SPELLINGS = {
    "one decorator": (groupmethod, groupproperty),
    "two decorators": (
        lambda function: group(classmethod(function)),
        lambda function: group(property=True)(classmethod(function)),
    ),
    "unmarked": (classmethod, classmethod),
}


class Fish:
    @groupmethod
    def who(cls, school, greeting="hello"):
        """Name the class."""
        return greeting, cls

    @groupproperty
    def size(cls, school):
        return len(school)


class Herring(Fish): ...


def test_they_are_called_on_a_swarm_and_on_the_class():
    school = SwarmList[Herring]([Herring()])
    assert (school.who("hi"), school.size) == (("hi", Herring), 1)
    assert (Fish.who([]), Fish.size([])) == (("hello", Fish), 0)
    assert (school.who.__doc__, str(inspect.signature(school.who))) == (
        "Name the class.",
        "(greeting='hello')",
    )
    assert isinstance(vars(Fish)["who"], classmethod)


@pytest.mark.parametrize("first", ["one decorator", "two decorators"])
@pytest.mark.parametrize("second", SPELLINGS)
def test_an_override_may_have_any_spelling(first, second):
    (base_method, base_property), (own_method, own_property) = SPELLINGS[first], SPELLINGS[second]

    class Eel:
        @base_method
        def trail(cls, eels):
            return [cls.__name__]

        @base_property
        def length(cls, eels):
            return 1

    class Moray(Eel):
        @own_method
        def trail(cls, eels):
            return ["own", *super().trail(eels)]

        @own_property
        def length(cls, eels):
            return 1 + super().length(eels)

    assert (SwarmList[Moray]().trail(), SwarmList[Moray]().length) == (["own", "Moray"], 2)


def test_a_property_cannot_override_a_method():
    # Python 3.11 wraps an error from __set_name__.
    with pytest.raises((TypeError, RuntimeError)) as caught:
        type("Eel", (Fish,), {"who": groupproperty(lambda cls, eels: None)})
    message = "Eel.who must keep property=False from Fish.who: mark it @groupmethod"
    assert str(caught.value.__cause__ or caught.value) == message


def test_overloaded_async_and_abstract_methods():
    class Eel(abc.ABC):
        @overload
        @groupmethod
        def twice(cls, eels, value: int) -> int: ...
        @overload
        @groupmethod
        def twice(cls, eels, value: str) -> str: ...
        @groupmethod
        def twice(cls, eels, value):
            return value * 2

        @groupmethod
        async def later(cls, eels):
            return len(eels)

        @groupmethod
        @abc.abstractmethod
        def hide(cls, eels): ...

    eels = SwarmList[Eel]()
    assert (eels.twice(2), eels.twice("a"), asyncio.run(eels.later())) == (4, "aa", 0)
    assert Eel.__abstractmethods__ == {"hide"}
    with pytest.raises(TypeError, match=r"^group method 'hide' of Eel is abstract"):
        eels.hide()


def test_classes_that_are_made_anew_or_have_members():
    class Pair(NamedTuple):
        left: int

        @groupproperty
        def lefts(cls, pairs):
            return [pair.left for pair in pairs]

    class Colour(enum.Enum):
        RED = 1

        @groupmethod
        def names(cls, colours):
            return [colour.name for colour in colours]

    @dataclass(slots=True)
    class Box:
        @groupmethod
        def kind(cls, boxes):
            return cls

    assert SwarmList[Pair]([Pair(1)]).lefts == [1]
    assert (SwarmList[Colour](Colour).names(), SwarmList[Box]().kind()) == (["RED"], Box)


def test_a_patch_is_seen():
    school = SwarmList[Herring]()
    with mock.patch.object(Fish, "who", autospec=True, return_value="patched"):
        assert school.who() == "patched"
    assert school.who() == ("hello", Herring)
