"""pickle, copy, cloudpickle, process pools and JSON keep a swarm what it was."""

import asyncio
import copy
import inspect
import io
import json
import multiprocessing
import pickle
import runpy
import subprocess
import sys
import textwrap
from array import array
from collections import ChainMap
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller
from pathlib import Path
from types import GenericAlias

import cloudpickle
import pytest

from swarm_types import (
    ElementTypeError,
    Swarm,
    SwarmList,
    SwarmSet,
    SwarmTuple,
    element_type,
    group,
)

PICKLES = Path(__file__).with_name("pickles")
KINDS = list(runpy.run_path(str(PICKLES / "pickled_pond.py"))["CARRIERS"])
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
CALLED = ("Herring", ["Ann", "Bo"])


def through_pickle(protocol):
    return lambda value: pickle.loads(pickle.dumps(value, protocol))


DEEP = {f"pickle {protocol}": through_pickle(protocol) for protocol in PROTOCOLS} | {
    "deepcopy": copy.deepcopy,
    "cloudpickle": lambda value: pickle.loads(cloudpickle.dumps(value)),
}


@pytest.fixture
def pond(monkeypatch):
    monkeypatch.syspath_prepend(PICKLES)
    import pickled_pond

    return pickled_pond


@pytest.fixture(params=DEEP)
def deep(request):
    return DEEP[request.param]


def facts(swarm):
    state = getattr(swarm, "__dict__", {})
    return type(swarm), swarm.roll_call(), state


@pytest.mark.parametrize("kind", KINDS)
def test_deep_round_trip_keeps_class_element_type_and_state(pond, kind, deep):
    swarm = pond.sample(kind)
    new = deep(swarm)
    assert facts(new) == facts(swarm)
    assert new.roll_call() == CALLED
    assert not {*map(id, new)} & {*map(id, swarm)}


@pytest.mark.parametrize("kind", KINDS)
def test_shallow_copy_shares_the_elements(pond, kind):
    swarm = pond.sample(kind)
    new = copy.copy(swarm)
    assert new is not swarm
    assert facts(new) == facts(swarm)
    assert {*map(id, new)} == {*map(id, swarm)}


@pytest.mark.parametrize("kind", KINDS)
def test_empty_swarm_keeps_its_element_type(pond, kind):
    empty = pond.CARRIERS[kind]([])
    assert [clone(empty).roll_call() for clone in DEEP.values()] == [("Herring", [])] * len(DEEP)


@pytest.mark.parametrize(
    "kind",
    [
        "view",
        "SwarmList",
        "SwarmSet",
        "SwarmSet with an attribute",
        "list subclass with __new__",
        "list subclass with append",
        "set subclass with __getstate__",
        "deque",
        "frozen dataclass",
    ],
)
def test_elements_may_refer_to_their_swarm(pond, kind, deep):
    # More than the recursion limit, which one level for each element would reach.
    swarm = pond.CARRIERS[kind]([pond.Herring(str(number)) for number in range(1500)])
    for fish in swarm:
        fish.school = swarm
    new = deep(swarm)
    assert facts(new) == facts(swarm)
    assert {id(fish.school) for fish in new} == {id(new)}


@pytest.mark.parametrize("kind", ["SwarmTuple with an attribute", "tuple subclass with __new__"])
def test_elements_and_attributes_may_refer_to_their_tuple(pond, kind, deep):
    swarm = pond.sample(kind)
    for holder in swarm, *swarm:
        holder.school = swarm
    new = deep(swarm)
    assert (type(new), new.roll_call(), vars(new).keys()) == (
        type(swarm),
        CALLED,
        vars(swarm).keys(),
    )
    assert {id(holder.school) for holder in (new, *new)} == {id(new)}


def test_list_may_hold_itself(deep):
    swarm = SwarmList[object]()
    swarm.append(swarm)
    new = deep(swarm)
    assert new[0] is new
    assert repr(new) == "SwarmList[object]([...])"


def test_view_stays_live_on_the_collection_that_travels_with_it(pond, deep):
    fishes = [pond.Herring("Ann")]
    fishes, view = deep((fishes, Swarm[pond.Herring](fishes)))
    fishes.append(pond.Herring("Bo"))
    assert view.roll_call() == CALLED


@pytest.mark.parametrize("carrier", [SwarmList, SwarmSet, SwarmTuple])
def test_swarm_without_an_element_type_stays_without(carrier, deep):
    new = deep(carrier([1]))
    assert repr(new) == repr(carrier([1]))
    with pytest.raises(ElementTypeError):
        element_type(new)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_copy_method_of_a_container_need_not_pass_the_element_type(pond, clone):
    class Chain(ChainMap, Swarm[pond.E]): ...

    class Numbers(array, Swarm[pond.E]): ...

    class Own(SwarmList[pond.E]):
        def __copy__(self, memo=None):
            return Own(self)

        __deepcopy__ = __copy__

    for swarm in (Chain[int]({1: 2}), Numbers[int]("i", [1]), Own[int]([1])):
        new = clone(swarm)
        assert (type(new), list(new), element_type(new)) == (type(swarm), [1], int)


def test_swarm_made_by_a_resolved_hint_round_trips(pond, deep):
    hint = GenericAlias(SwarmList, pond.Herring)  # What typing makes of SwarmList["Herring"].
    assert deep(hint(pond.sample("view"))[:]).roll_call() == CALLED


def test_alias_and_bound_group_method_round_trip(pond, deep):
    assert deep(SwarmList[pond.Herring]) == SwarmList[pond.Herring]
    for kind in ("view", "SwarmList", "deque"):
        assert deep(pond.sample(kind).roll_call)() == CALLED


def names_in(value, protocol):
    named = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}")
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(value, protocol))).load()
    return named


PUBLIC = {f"swarm_types.{name}" for name in ("Swarm", "SwarmList", "SwarmSet", "SwarmTuple")}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_pickles_name_only_public_classes(pond, protocol):
    named = names_in([pond.sample(kind) for kind in KINDS], protocol)
    assert {name for name in named if name.startswith("swarm_types")} == PUBLIC


def test_restricted_unpickler_needs_only_the_documented_names(pond):
    builtin = SwarmList | SwarmSet | SwarmTuple
    swarms = [pond.sample("view"), *(x for x in map(pond.sample, KINDS) if isinstance(x, builtin))]
    named = names_in(swarms, pickle.DEFAULT_PROTOCOL)
    others = {name for name in named - PUBLIC if not name.startswith("pickled_pond.")}
    builtins = {f"builtins.{name}" for name in ("getattr", "list", "set", "tuple")}
    assert others == {"_operator.getitem", *builtins}


def frozen_pickles():
    for path in sorted(PICKLES.glob("*.json")):
        for kind, by_protocol in json.loads(path.read_text(encoding="utf-8")).items():
            for protocol, data in by_protocol.items():
                yield pytest.param(kind, data, id=f"{path.stem} {kind} {protocol}")


@pytest.mark.parametrize(("kind", "data"), list(frozen_pickles()))
def test_pickle_of_an_earlier_release_loads(pond, kind, data):
    loaded = pickle.loads(bytes.fromhex(data))
    assert facts(loaded) == facts(pond.sample(kind))
    assert loaded.roll_call() == CALLED


def test_pickle_loads_after_the_slot_for_its_element_type_is_removed(pond, monkeypatch):
    class Creel(pond.Wrapper[pond.E]):
        __slots__ = ()

    monkeypatch.setattr(pond, "Creel", Creel)
    frozen = json.loads((PICKLES / "0.6.0.json").read_text(encoding="utf-8"))["slots"]
    assert [pickle.loads(bytes.fromhex(x)).roll_call() for x in frozen.values()] == [CALLED] * 3


def test_every_kind_of_swarm_has_a_frozen_pickle():
    assert {case.values[0] for case in frozen_pickles()} == set(KINDS)


def test_process_pool_takes_and_returns_every_kind(pond):
    swarms = [pond.sample(kind) for kind in KINDS]
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(methodcaller("roll_call"), swarms)) == [CALLED] * len(KINDS)
        assert list(map(facts, pool.map(copy.copy, swarms))) == list(map(facts, swarms))
        assert pool.submit(swarms[0].roll_call).result() == CALLED


def test_cloudpickle_sends_the_classes_of_a_script_to_another_process():
    sender = """
        import sys, cloudpickle
        from collections import deque
        from typing import TypeVar
        from swarm_types import Swarm, SwarmList, SwarmSet, group

        E = TypeVar("E")

        class Fish:
            @group(name="who")
            @classmethod
            def who_all(cls, school):
                return f"{len(school)} {cls.__name__}"

        class Herring(Fish): ...
        class School(SwarmList[Herring]): ...
        class Shoal(deque[E], Swarm[E]): ...

        Herring.known = SwarmList[Herring]()
        kinds = Swarm[Herring], SwarmList[Herring], SwarmSet[Herring], School, Shoal[Herring]
        sys.stdout.buffer.write(cloudpickle.dumps([kind([Herring()]) for kind in kinds]))
    """
    receiver = "import pickle, sys; print([x.who() for x in pickle.load(sys.stdin.buffer)])"
    data = b""
    for program in (sender, receiver):
        command = [sys.executable, "-c", textwrap.dedent(program)]
        data = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    assert data.decode().strip() == str(["1 Herring"] * 5)


def test_json_takes_a_swarm_list_as_a_list():
    class Depths(SwarmList[int]): ...

    value = {"a": SwarmList[int]([1, 2]), "b": Depths([3])[:]}
    assert json.dumps(value) == '{"a": [1, 2], "b": [3]}'
    assert json.dumps(value, indent=1) == json.dumps({"a": [1, 2], "b": [3]}, indent=1)
    assert json.dumps([Swarm[int]((1,)), SwarmSet[int]([2])], default=list) == "[[1], [2]]"


class Page:
    @group(name="fetch")
    @classmethod
    async def fetch_all(cls, pages, retries=0):
        return len(pages) + retries


def test_bound_coroutine_method_with_another_name_round_trips(deep):
    fetch = SwarmList[Page]([Page()]).fetch
    assert inspect.iscoroutinefunction(fetch)
    assert str(inspect.signature(fetch)) == "(retries=0)"
    assert asyncio.run(deep(fetch)(retries=1)) == asyncio.run(copy.copy(fetch)(1)) == 2
