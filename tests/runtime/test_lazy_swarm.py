"""`LazySwarm`: what knows its element type, but is no collection."""

import asyncio
import copy
import pickle
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import pytest

from swarm_types import (
    Chainable,
    ElementTypeError,
    LazySwarm,
    Swarm,
    SwarmList,
    SwarmTuple,
    element_type,
    groupmethod,
    groupproperty,
)

E = TypeVar("E")


class Fish(Chainable):
    @groupmethod
    def heavy(cls, query):
        return query.having(f"{cls.__name__} is heavy")

    @groupproperty
    def table(cls, query):
        return cls.__name__.lower()

    @groupmethod
    async def counted(cls, stream):
        return cls.__name__, len([fish async for fish in stream])


class Herring(Fish):
    @groupmethod
    def heavy(cls, query):
        return super().heavy(query).having("for a herring")


@dataclass(frozen=True, slots=True)
class Query(LazySwarm[E]):
    conditions: tuple[str, ...] = ()

    def having(self, condition):
        return replace(self, conditions=(*self.conditions, condition))


class Stream(Generic[E], LazySwarm[E]):
    def __init__(self, model, rows):
        self.model, self.rows = model, rows

    def __element_type__(self):
        return self.model

    async def __aiter__(self):
        for row in self.rows:
            yield row


def test_steps_of_a_query_keep_the_element_type_and_run_its_override():
    query = Query[Herring]().having("first").heavy()
    assert query.conditions == ("first", "Herring is heavy", "for a herring")
    assert (element_type(query), query.table) == (Herring, "herring")
    assert {"heavy", "table"} <= set(dir(query))


def test_a_base_or_the_hook_may_give_the_element_type():
    class Herrings(Query[Herring]): ...

    assert Herrings().table == "herring"
    assert asyncio.run(Stream(Herring, [Herring()]).counted()) == ("Herring", 1)


@pytest.mark.parametrize(
    "copier", [copy.copy, copy.deepcopy, lambda query: pickle.loads(pickle.dumps(query))]
)
def test_copies_and_pickles_keep_the_element_type(copier):
    copied = copier(Query[Herring](("first",)))
    assert (copied.conditions, element_type(copied)) == (("first",), Herring)


def test_it_is_no_collection_and_keeps_its_own_repr_and_truth():
    query = Query[Fish]()
    assert not isinstance(query, Swarm | Collection)
    assert (repr(query), bool(query)) == ("Query(conditions=())", True)
    assert isinstance(SwarmList[Fish](), LazySwarm)


def test_a_chain_reads_an_iterable_one_and_keeps_its_element_type():
    class Lines(LazySwarm[E]):
        def __iter__(self):
            yield Herring()

    kept = Lines[Herring]().where(bool)
    assert (type(kept), len(kept)) == (type(SwarmTuple[Herring]()), 1)


def test_without_an_element_type_the_error_names_a_fix_that_works():
    with pytest.raises(ElementTypeError) as caught:
        Query().heavy()
    assert str(caught.value) == (
        "'Query' object has no attribute 'heavy': this Query was made without an element type, so "
        "it has no group methods: write Query[<element class>](...) where it is made"
    )


def test_a_view_refuses_a_stream():
    with pytest.raises(TypeError) as caught:
        Swarm[Fish](Stream(Fish, []))
    assert str(caught.value) == (
        "Swarm[Fish] cannot view a Stream, which is a stream: "
        "collect it with SwarmList[Fish]([item async for item in items])"
    )
