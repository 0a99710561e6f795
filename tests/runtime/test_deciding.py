"""Where no type does, the elements decide. These tests use the sites as compiled code does."""

import asyncio
import enum
import gc
import io
import itertools
import pickle
import sys
import weakref
from collections import UserList, deque
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from unittest import mock

import pytest

from swarm_types import Swarm, SwarmList, extend, group, groupmethod, groupproperty
from swarm_types._compiled import Site, UntypedSite
from swarm_types._deciding import shared_class


class Bill:
    @groupmethod
    def payoff(cls, bills):
        return f"Bill.payoff for {cls.__name__}"

    @groupproperty
    def bill_count(cls, bills):
        return cls.__name__, len(bills)

    @group(name="in_arrears")
    @classmethod
    def in_arrears_of(cls, bills):
        return cls.__name__


class Refund(Bill):
    @groupmethod
    def payoff(cls, bills):
        return f"Refund.payoff for {cls.__name__}"


class Printed: ...


class Small(Refund, Printed): ...


class Large(Refund, Printed): ...


class Coupon:
    @groupmethod
    def payoff(cls, coupons):
        return f"Coupon.payoff for {cls.__name__}"


def read(receiver, name, *known):
    """Return `receiver.name`, having seen that a site gives the same answer a second time."""
    site = UntypedSite(name, *known)
    first, second = (getattr(site.on(receiver), name) for _ in range(2))
    assert first == second
    return first


def error_of(function, *arguments):
    with pytest.raises(AttributeError) as caught:
        function(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("classes", "ran"),
    [
        ([Refund], "Refund.payoff for Refund"),
        ([Refund, Bill], "Bill.payoff for Bill"),
        ([Bill, Refund], "Bill.payoff for Bill"),
        ([Small, Small], "Refund.payoff for Small"),
        ([Small, Large], "Refund.payoff for Refund"),
    ],
)
@pytest.mark.parametrize("container", [list, tuple, set, deque, UserList, dict.fromkeys])
def test_the_lookup_starts_at_the_most_specific_shared_class(container, classes, ran):
    assert read(container(cls() for cls in classes), "payoff")() == ran


def test_a_property_and_a_renamed_method():
    assert read([Small()], "bill_count") == ("Small", 1)
    assert read([Small()], "in_arrears")() == "Small"


def test_the_method_gets_the_collection_itself_and_can_be_pickled():
    bills = [Bill()]
    assert read(bills, "payoff").__self__ is bills
    assert pickle.loads(pickle.dumps(read(bills, "payoff")))() == "Bill.payoff for Bill"


def test_numbers_are_promoted():
    assert shared_class([int, float], "any_name") is float


def test_a_mock_with_a_spec_counts_as_that_class():
    assert read([mock.Mock(spec=Refund)], "payoff")() == "Refund.payoff for Refund"
    assert read([Small(), mock.Mock(spec=Large)], "payoff")() == "Refund.payoff for Refund"


def test_elements_that_share_no_method_are_named():
    assert str(error_of(read, [Bill(), Coupon()], "payoff")) == (
        "'list' object has no attribute 'payoff'; its elements (Bill, Coupon) share no class that "
        "has this group method: split them by class"
    )


def test_an_empty_collection_runs_the_only_definition():
    assert read([], "bill_count") == ("Bill", 0)
    assert read(set(), "in_arrears")() == "Bill"


def test_an_empty_collection_does_not_choose_among_definitions():
    error = error_of(read, [], "payoff")
    assert (error.name, str(error)) == (
        "payoff",
        "'list' object has no attribute 'payoff'; its element type is unknown and it is empty, so "
        "nothing shows that it means Bill.payoff or Coupon.payoff or Refund.payoff: annotate the "
        "receiver, or make it a swarm",
    )


def test_an_override_without_a_mark_is_another_definition():
    class Plank:
        @groupmethod
        def stack(cls, planks):
            return cls

    assert read([], "stack")() is Plank

    class Beam(Plank):
        @classmethod
        def stack(cls, planks): ...

    assert "Beam.stack or Plank.stack" in str(error_of(read, [], "stack"))


def test_a_definition_that_only_the_compiler_has_seen_counts():
    error = error_of(read, [], "bill_count", "", "Bill.bill_count", "Unloaded.bill_count")
    assert "Bill.bill_count or Unloaded.bill_count" in str(error)


def test_a_class_that_is_defined_again_counts_once():
    def define():
        @dataclass(slots=True)
        class Brick:
            @groupmethod
            def lay(cls, bricks):
                return cls

        return Brick

    old, new = define(), define()
    assert read([], "lay")() is new
    assert str(error_of(read, [old(), new()], "lay")).endswith(
        "its elements (Brick, Brick) share no class that has this group method: make them anew, "
        "as a class was defined again"
    )


class Pair(NamedTuple):
    left: int

    @groupmethod
    def zip_pairs(cls, pairs):
        return cls


def test_the_only_definition_may_be_in_a_named_tuple():
    assert read([], "zip_pairs")() is Pair


def test_an_iterator_raises_and_is_not_consumed():
    bills = iter([Bill()])
    assert str(error_of(read, bills, "bill_count")) == (
        "'list_iterator' object has no attribute 'bill_count'; its element type is unknown and it "
        "is an iterator, so nothing shows that it means Bill.bill_count: annotate the receiver, or "
        "make it a swarm"
    )
    assert len(list(bills)) == 1


def test_an_async_generator_raises_and_is_not_started():
    async def sent():
        yield Bill()

    async def left(bills):
        return [bill async for bill in bills]

    bills = sent()
    assert "it is an iterator, so nothing shows" in str(error_of(read, bills, "bill_count"))
    assert len(asyncio.run(left(bills))) == 1


class Stream:
    def __iter__(self):
        raise AssertionError("it was read")


class Closed(list):
    def __iter__(self):
        raise ValueError("it is closed")


class Progress:
    """It wraps an iterator, and has all the methods of a collection."""

    def __init__(self, items, length=None):
        self._items, self._length = iter(items), length

    def __iter__(self):
        yield from self._items

    def __len__(self):
        return self._length

    def __contains__(self, item):
        return item in self._items


def test_a_wrapper_of_an_iterator_never_loses_elements_silently():
    unsized = Progress([Bill()])
    assert str(error_of(read, unsized, "bill_count")).endswith("has no attribute 'bill_count'")
    assert declared(Site("payoff", "", "Bill"), unsized) == "Bill.payoff for Bill"
    assert sum(1 for _ in unsized) == 1
    assert "has used them up" in str(error_of(read, Progress([Bill()], 1), "bill_count"))


def test_an_error_in_reading_the_elements_is_a_note():
    notes = error_of(read, Closed([Bill()]), "bill_count").__notes__
    assert notes == ["Its elements cannot be read: ValueError('it is closed')"]


class Guarded:
    def __getattribute__(self, name):
        return {"bill_count": 3}[name]


class Failing(list):
    @property
    def bill_count(self):
        return self.absent


class Unhashable(type):
    def __eq__(cls, other):
        return cls is other


class Odd(list, metaclass=Unhashable): ...


class Dynamic(list):
    def __getattr__(self, name):
        return name


class Empty(enum.Enum): ...


OTHERS = {
    "None": None,
    "text": "",
    "bytes": b"",
    "file": io.StringIO(),
    "numbers": [1],
    "a huge range": range(10**15),
    "a dict of words": {"a": Bill()},
    "a stream": Stream(),
    "a closed collection": Closed([Bill()]),
    "__getattribute__": Guarded(),
    "a failing property": Failing([Bill()]),
    "an unhashable class": Odd([Odd()]),
    "__getattr__": Dynamic([Bill()]),
    "an enum": Empty,
    "a module": sys,
    "a swarm": SwarmList[Refund](),
    "a swarm of another type": SwarmList[Printed]([Small()]),
}


@pytest.mark.parametrize("case", OTHERS)
def test_any_other_object_behaves_as_it_does_uncompiled(case):
    def outcome(function):
        try:
            return function(OTHERS[case], "bill_count")
        except AttributeError as error:
            return type(error), str(error), error.name

    assert outcome(read) == outcome(getattr)


def test_an_attribute_of_one_instance_wins():
    class Bills(list): ...

    own, plain = Bills([Bill()]), Bills([Bill()])
    own.bill_count = "own"
    site = UntypedSite("bill_count")
    assert [site.on(one).bill_count for one in (own, plain, own)] == ["own", ("Bill", 1), "own"]


def test_an_element_that_is_a_collection_makes_a_group_call():
    class Folder(Bill, list): ...

    assert read(Folder([Refund()]), "payoff")() == "Refund.payoff for Refund"
    assert read(Folder([1]), "payoff")([]) == "Bill.payoff for Folder"


def test_a_site_keeps_only_the_latest_class_alive():
    site, classes = UntypedSite("bill_count"), [type("Made", (), {}) for _ in range(3)]
    for cls in classes:
        site.on(cls())
    references = list(map(weakref.ref, classes))
    del classes, cls
    gc.collect()
    assert [bool(reference()) for reference in references] == [False, False, True]


# A declared type that is wrong


def declared(site, receiver):
    """Return the result of the call by each way into `site`, before and after it has warmed up."""
    ways = [
        lambda: site.bind(receiver)(),
        lambda: site.unbound(receiver)(receiver),
        lambda: site.reference(receiver)(),
    ]
    results = {way() for way in ways}
    site.bind([])
    (result,) = results | {way() for way in ways}
    return result


@pytest.mark.parametrize("container", [list, tuple, set, deque, UserList, dict.fromkeys])
@pytest.mark.parametrize(
    ("element", "ran"),
    [
        (Small(), "Refund.payoff for Refund"),
        (Bill(), "Bill.payoff for Bill"),
        (Coupon(), "Coupon.payoff for Coupon"),
        (Printed(), "Refund.payoff for Refund"),
        (mock.Mock(), "Refund.payoff for Refund"),
        (mock.Mock(spec=Coupon), "Refund.payoff for Refund"),
    ],
)
def test_a_first_element_of_another_class_decides_if_it_has_the_method(container, element, ran):
    assert declared(Site("payoff", "", "Refund"), container([element])) == ran


def test_an_error_in_a_property_of_the_receiver_is_raised():
    error = error_of(Site("bill_count", "", "Bill").bind, Failing([Bill()]))
    assert str(error) == "'Failing' object has no attribute 'absent'"


def test_a_declared_iterator_or_query_is_not_looked_into():
    class Query(Stream):
        def __len__(self):
            raise AssertionError("it was run")

    for receiver in itertools.repeat(Coupon()), Stream(), Query():
        assert declared(Site("payoff", "", "Bill"), receiver) == "Bill.payoff for Bill"


class Shaped(Protocol):
    sides: int


def test_a_declared_protocol_is_trusted():
    @extend(Shaped)
    def outline(shapes):
        return "declared"

    class Square:
        @groupmethod
        def outline(cls, squares): ...

    assert declared(Site("outline", "", "Shaped"), [Square()]) == "declared"


@pytest.mark.parametrize("receiver", [None, 3, "text"])
def test_a_receiver_that_is_no_collection_gets_the_usual_error(receiver):
    error = error_of(Site("payoff", "", "Bill").bind, receiver)
    assert str(error) == str(error_of(getattr, receiver, "payoff"))


Absent = None


@pytest.mark.parametrize("where", [("", "Absent"), ("", "Undefined"), ("no_such_module", "Bill")])
def test_the_elements_decide_if_the_class_cannot_be_found(where):
    assert Site("payoff", *where).bind([Refund()])() == "Refund.payoff for Refund"
    assert Site("bill_count", *where).bind([]) == ("Bill", 0)
    assert "annotate the receiver" in str(error_of(Site("payoff", *where).bind, []))
    assert str(
        error_of(Site("bill_count", *where, "Bill.bill_count", "Other.bill_count").bind, [])
    ) == (
        f"'list' object has no attribute 'bill_count', and the declared {where[1]} is not a class "
        "at this point; its element type is unknown and it is empty, so nothing shows that it "
        "means Bill.bill_count or Other.bill_count: annotate the receiver, or make it a swarm"
    )


def test_a_module_is_imported_only_if_needed_and_tried_only_once(tmp_path, monkeypatch, capsys):
    (tmp_path / "elsewhere.py").write_text("print('run'); import no_such_module")
    monkeypatch.syspath_prepend(tmp_path)
    site = Site("bill_count", "elsewhere", "Bill")
    assert (site.bind([Refund()]), capsys.readouterr().out) == (("Refund", 1), "")
    assert [site.bind([]), site.bind([])] == [("Bill", 0)] * 2
    assert capsys.readouterr().out == "run\n"


def test_a_swarm_keeps_its_own_type_whatever_its_elements():
    assert Site("payoff", "", "Coupon").bind(Swarm[Bill]([Refund()]))() == "Bill.payoff for Bill"
