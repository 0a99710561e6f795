"""Each mistake gets an error that says what to write."""

import dataclasses
from collections import deque
from typing import Any, NewType, Self, TypeVar

import pytest

from swarm_types import (
    ElementTypeError,
    Swarm,
    SwarmList,
    SwarmSet,
    SwarmTuple,
    element_type,
    extend,
    group,
    groupmethod,
    groupproperty,
)

E = TypeVar("E")


class Fish:
    @group
    @classmethod
    def size(cls, school):
        return len(school)


class Tagged: ...


class Herring(Fish, Tagged): ...


class Cod(Fish, Tagged): ...


class Shoal(deque[E], Swarm[E]): ...


class School(SwarmList[Herring]): ...


class Bag(SwarmList[E]):
    def __init__(self, kind=None, of=None):
        super().__init__(of=kind or of)


class Hollow(Swarm[Fish]): ...


def error_of(action, kind):
    with pytest.raises(kind) as caught:
        action()
    return str(caught.value)


NOT_A_CLASS = "the element type must be a class, not "
NAME_IT = ": name the class of the elements, as in Swarm[<element class>](items)"
PASS_OF = ": pass the class that it stands for with of=, as in of=cls"


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet, Shoal])
@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("Fish", f"{NOT_A_CLASS}'Fish': write the class without quotes"),
        (E, f"{NOT_A_CLASS}~E{PASS_OF}"),
        (Self, f"{NOT_A_CLASS}typing.Self{PASS_OF}"),
        (Any, f"{NOT_A_CLASS}typing.Any{NAME_IT}"),
        (NewType("Id", int), f"{NOT_A_CLASS}{__name__}.Id{NAME_IT}"),
        (3, f"{NOT_A_CLASS}3{NAME_IT}"),
        (
            Herring | Cod,
            f"the element type {__name__}.Herring | {__name__}.Cod is ambiguous, as its members "
            "share Fish and Tagged: name one of these",
        ),
    ],
)
def test_element_type_that_is_no_class_may_annotate_but_not_construct(carrier, declared, message):
    annotation = carrier[declared]
    assert error_of(lambda: annotation([]), ElementTypeError) == message


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda: Swarm([]),
            "Swarm() needs an element type: "
            "write Swarm[<element class>](items) or Swarm(items, of=cls)",
        ),
        (lambda: Swarm([], of=3), f"{NOT_A_CLASS}3{NAME_IT}"),
        (
            lambda: Swarm[int]([], of=int),
            "the element type is given twice, in swarm_types.Swarm[int] and in of=: remove one",
        ),
        (
            lambda: SwarmList[int](of=int),
            "the element type is given twice, in swarm_types.SwarmList[int] and in of=: remove one",
        ),
        (
            lambda: Swarm[int, str]([]),
            "swarm_types.Swarm[int, str] has more type arguments than Swarm takes: "
            "for elements of several classes, name a base that they share",
        ),
        (
            lambda: School(of=Cod),
            "School holds Herring, and of=Cod is not a subclass of that: "
            "pass one that is, or leave of= out",
        ),
        (
            lambda: Bag[Fish](of=Fish),
            f"the element type is given twice, in {__name__}.Bag[{__name__}.Fish] and in of=: "
            "remove one",
        ),
        (
            lambda: Bag[Fish](Cod),
            f"the element type is given twice, in {__name__}.Bag[{__name__}.Fish] and in of=: "
            "remove one",
        ),
        (
            lambda: element_type([]),
            "a plain list has no element type: "
            "make it a swarm, as in Swarm[<element class>](items)",
        ),
    ],
)
def test_missing_or_conflicting_element_type(action, message):
    assert error_of(action, ElementTypeError) == message


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (SwarmList, "SwarmList"),
        (SwarmSet, "SwarmSet"),
        (Shoal, "Shoal"),
    ],
)
def test_carrier_without_its_type_fails_at_the_first_group_call(make, name):
    swarm = make()
    assert not hasattr(swarm, "no_class_has_this")
    assert error_of(lambda: swarm.size(), ElementTypeError) == (
        f"'{name}' object has no attribute 'size': "
        f"this {name} was made without an element type, so it has no group methods: "
        f"write {name}[<element class>](...) where it is made, "
        "or view it with Swarm[<element class>](items)"
    )


def test_swarm_without_its_type_is_not_disturbed_by_other_classes_group_methods():
    class Door:
        @group
        @classmethod
        def keys(cls, doors): ...

    for swarm in SwarmList([(1, 2)]), SwarmSet([(1, 2)]), SwarmTuple([(1, 2)]), Shoal([(1, 2)]):
        assert (hasattr(swarm, "keys"), getattr(swarm, "size", None)) == (False, None)
        assert dict(swarm) == {1: 2}


def test_asdict_builds_carriers_without_a_type():
    @dataclasses.dataclass
    class Sea:
        depths: SwarmList[int]

    assert dataclasses.asdict(Sea(SwarmList[int]([1]))) == {"depths": [1]}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda: Swarm[Fish](),
            "Swarm[Fish]() is a view and needs a collection: for a new one, SwarmList[Fish]()",
        ),
        (
            lambda: Swarm[Fish](fish for fish in [Fish()]),
            "Swarm[Fish] cannot view a generator, which may be an iterator that a first call "
            "would use up: collect it with SwarmList[Fish](items)",
        ),
        (
            lambda: Swarm[str]("abc"),
            "Swarm[str] cannot view a str: pass a collection, such as [text]",
        ),
        (
            lambda: Swarm(b"abc", of=int),
            "Swarm[int] cannot view a bytes: pass a collection, such as [text]",
        ),
        (
            lambda: Swarm[Fish](Fish()),
            "Swarm[Fish] views a collection, not one Fish: write Swarm[Fish]([item])",
        ),
        (
            Hollow,
            "Hollow inherits Swarm but has no storage: define __iter__ and __len__, "
            "or inherit SwarmList, SwarmSet or LazySwarm",
        ),
    ],
)
def test_nothing_to_hold_the_elements(action, message):
    assert error_of(action, TypeError) == message


def method(cls, school): ...
def lonely(cls): ...
def nothing(): ...
def __len__(cls, school): ...


WRITE = "write @groupmethod alone above def method(cls, items, ...)"
NO_ARGUMENTS = (
    "takes no arguments: write it without parentheses, or for another name "
    'write @group(name="total"), then @classmethod'
)
LEAVE_ONE = "leave only @groupmethod or @groupproperty"
TWICE = "method is marked twice: remove one decorator"
DUNDER = (
    "a group method cannot be named '__len__', as Python gives names that start with two "
    'underscores its own meaning: pass @group one like name="total"'
)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: group(method), f"@group marks a classmethod, not method: {WRITE}"),
        (lambda: group(staticmethod(method)), f"@group marks a classmethod, not method: {WRITE}"),
        (lambda: group(Fish), f"@group marks a classmethod, not Fish: {WRITE}"),
        (
            lambda: group(property(method)),
            "@group marks a classmethod, not a property object: "
            "write @groupproperty alone above def method(cls, items, ...)",
        ),
        (
            lambda: group(classmethod(property(method))),
            "@group marks a method, not a property object: "
            "for a property, write @groupproperty alone",
        ),
        (lambda: group("css"), "@group takes its name by keyword: write @group(name='css')"),
        (lambda: group(group(classmethod(method))), TWICE),
        (lambda: group(groupmethod(method)), TWICE),
        (lambda: groupproperty(groupmethod(method)), TWICE),
        (lambda: groupmethod(), f"@groupmethod {NO_ARGUMENTS}"),
        (lambda: groupmethod("css"), f"@groupmethod {NO_ARGUMENTS}"),
        (lambda: groupproperty(name="css"), f"@groupproperty {NO_ARGUMENTS}"),
        (
            lambda: groupmethod(classmethod(method)),
            f"@groupmethod cannot stand above @classmethod: {LEAVE_ONE}",
        ),
        (
            lambda: groupproperty(property(method)),
            f"@groupproperty cannot stand above @property: {LEAVE_ONE}",
        ),
        (
            lambda: groupmethod({}),
            "@groupmethod marks a function, not a dict object: "
            "write it above def method(cls, items, ...)",
        ),
        (lambda: groupmethod(__len__), DUNDER),
        (
            lambda: groupmethod(lonely),
            "group method lonely has no parameter for its collection: "
            "write def lonely(cls, items, ...)",
        ),
        (
            lambda: group(classmethod(lonely)),
            "group method lonely has no parameter for its collection: "
            "write def lonely(cls, items, ...)",
        ),
        (
            lambda: group(name="two words"),
            "a group method cannot be named 'two words': pass @group a name like name=\"total\"",
        ),
        (lambda: group(name="__len__"), DUNDER),
        (lambda: group(classmethod(__len__)), DUNDER),
        (
            lambda: extend(list[int]),
            "@extend takes the class of the elements, not list[int]: "
            "write it as in @extend(Decimal)",
        ),
        (
            lambda: extend(Fish)(Cod),
            f"@extend marks a plain function, not {Cod!r}: "
            "write it above a def, or use @groupmethod in the class",
        ),
        (
            lambda: extend(Fish)(nothing),
            "extension nothing has no parameter for its collection: write def nothing(items, ...)",
        ),
        (
            lambda: extend(Cod, overrides=True),
            "overrides= takes a function that extends a base class of Cod, not True: "
            "write it as in overrides=total",
        ),
    ],
)
def test_decorator_on_the_wrong_thing(action, message):
    assert error_of(action, TypeError) == message


@pytest.mark.parametrize(
    ("attribute", "options", "message"),
    [
        ("size", {"name": "length"}, "Eel.size must keep name='size' from Fish.size"),
        (
            "size",
            {"property": True},
            "Eel.size must keep property=False from Fish.size: mark it @groupmethod",
        ),
        (
            "length",
            {"name": "size"},
            "group method 'size' of Eel has two unrelated definitions, Fish.size and Eel.length: "
            "give one another name=",
        ),
    ],
)
def test_class_that_breaks_a_family_is_refused(attribute, options, message):
    # Python 3.11 wraps an error from __set_name__.
    with pytest.raises((TypeError, RuntimeError)) as caught:
        type("Eel", (Fish,), {attribute: group(**options)(classmethod(method))})
    assert str(caught.value.__cause__ or caught.value) == message


@pytest.mark.parametrize("wrapper", [classmethod, staticmethod, property])
def test_group_method_under_a_builtin_decorator_is_refused_at_its_first_use(wrapper):
    eel = type("Eel", (), {"coil": wrapper(groupmethod(method))})
    assert error_of(SwarmList[eel], TypeError) == (
        f"group method Eel.coil is under @{wrapper.__name__}: {LEAVE_ONE}"
    )
