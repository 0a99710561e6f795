"""Extensions of a protocol, a TypedDict or a union, as plain Python serves them."""

import copy
import json
import pickle
import typing
from collections.abc import Sized
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, NewType, NotRequired, Protocol, SupportsFloat, TypedDict, TypeVar

import cloudpickle
import pytest
from typing_extensions import TypeAliasType

from swarm_types import (
    Chainable,
    Swarm,
    SwarmList,
    SwarmSet,
    SwarmTuple,
    _lookup,
    element_type,
    extend,
    groupmethod,
    menu,
)
from swarm_types._compiled import StructuralSite, UntypedSite
from swarm_types._completion import group_methods

FROZEN = Path(__file__).with_name("pickles") / "unions"
T = TypeVar("T")


class Priced(Protocol):
    cents: int


class Weighed(Protocol):
    grams: int


class Sale(TypedDict):
    cents: int
    note: "NotRequired[str]"


class Visit(TypedDict):
    page: str


@dataclass(frozen=True)
class Fee:
    cents: int = 1


@dataclass
class Stone:
    grams: int = 1


class Toll:
    def __init__(self):
        self.cents = 1


class Cloud:
    def __init__(self):
        self.height = 1


class Fish(Chainable):
    @groupmethod
    def kind(cls, school):
        return cls


class Herring(Fish): ...


class Cod(Fish): ...


class Shoal(SwarmList[T]): ...


@pytest.fixture(autouse=True)
def no_extensions_left(monkeypatch):
    """A structural extension would outlast its test, as it belongs to no class that could go."""
    monkeypatch.setattr(_lookup, "_structural", {})
    _lookup.forget()
    yield
    _lookup.forget()


def extension(shape, label, name="sum_up", **options):
    def function(items):
        return label

    function.__name__ = function.__qualname__ = label
    return extend(shape, name=name, **options)(function)


def error_of(action, kind):
    with pytest.raises(kind) as caught:
        action()
    return str(caught.value)


def untyped(items, name="sum_up"):
    return getattr(UntypedSite(name).on(items), name)()


def is_offered(swarm):
    in_menu = "sum_up" in [item.name for item in menu(swarm)]
    return hasattr(swarm, "sum_up"), "sum_up" in dir(swarm), in_menu


@pytest.mark.parametrize(
    ("shape", "fitting", "others"),
    [
        (Priced, [Fee, Priced, Fee | Priced], [Stone, Weighed, Sale, int, object, Fee | None]),
        (Sized, [str, list[int], Sale, typing.Collection], [Fee, Toll, int]),
        (typing.Sized, [str], [int]),
        (SupportsFloat, [int, float], [str]),
        (
            Sale,
            [Sale, TypedDict("More", {"cents": int, "note": str, "n": int})],
            [Visit, dict, Fee],
        ),
        (Fish | None, [Herring, None, Herring | Cod | None], [Fee, object, Fish | Fee]),
        (typing.Optional[Priced], [Fee | None], [Stone | None]),  # noqa: UP045
        (TypeAliasType("Both", Herring | Cod), [Cod, Cod | Herring], [Fish]),
        (float | Sale, [int, bool | Sale], [complex]),
    ],
    ids=str,
)
def test_extension_is_offered_only_for_what_fits(shape, fitting, others):
    made_before = SwarmList[fitting[0]]()
    extension(shape, "ran")
    swarms = [made_before, *(SwarmList[one]() for one in fitting)]
    assert {(swarm.sum_up(), is_offered(swarm)) for swarm in swarms} == {("ran", (True,) * 3)}
    assert {is_offered(SwarmList[one]()) for one in others} == {(False,) * 3}


def test_first_element_shows_what_a_class_sets_on_self():
    extension(Priced, "ran")
    assert is_offered(SwarmList[Toll]([Toll()])) == (True, True, True)
    assert is_offered(Swarm[Cloud]([Cloud()])) == (False, False, False)
    assert is_offered(SwarmList[Toll]()) == (True, False, False)
    assert SwarmList[Toll]().sum_up() == "ran"


def test_unrelated_classes_keep_their_own_definitions_of_the_name():
    class Weather(Cloud):
        @groupmethod
        def sum_up(cls, days):
            return "weather"

    class Wind(Cloud): ...

    for shape, label in (Priced, "cents"), (Weighed, "grams"), (Sale, "sale"), (Visit, "visit"):
        extension(shape, label)
    extension(Wind, "wind")
    ran = [SwarmList[one]().sum_up() for one in (Weather, Wind, Fee, Stone, Sale, Visit)]
    assert ran == ["weather", "wind", "cents", "grams", "sale", "visit"]
    assert SwarmList[Toll]([Toll()]).sum_up() == "cents"


def test_two_definitions_that_may_apply_are_refused():
    class Invoice(Fee):
        @groupmethod
        def sum_up(cls, invoices): ...

    class Parcel(Fee):
        grams = 1

    extension(Priced, "cents")
    extension(Weighed, "grams")
    start, here = "group method 'sum_up' of {} has two unrelated definitions, ", __name__
    for element, both in [
        (Invoice, f"Invoice.sum_up and {here}.cents"),
        (Parcel, f"{here}.cents and {here}.grams"),
        (Toll, f"{here}.cents and {here}.grams"),
    ]:
        message = error_of(lambda: SwarmList[element]().sum_up(), TypeError)  # noqa: B023
        assert message == f"{start.format(element.__name__)}{both}: give one another name="


def test_override_for_a_class_runs_for_it_and_its_subclasses():
    class Base(Toll): ...

    class Below(Base): ...

    root = extension(Priced, "root", property=True)
    extension(Base, "override", name=None, overrides=root)
    assert [SwarmList[one]().sum_up for one in (Below, Fee, Priced)] == ["override", "root", "root"]
    assert error_of(lambda: extend(Stone, overrides=root), TypeError) == (
        "overrides= takes a function that extends a base class of Stone, or what that fits, "
        f"not {root!r}: write it as in overrides=total"
    )
    assert error_of(lambda: extend(Fee | None, overrides=root), TypeError) == (
        "an extension of Fee | None cannot have overrides=, which is for a class: "
        "write one @extend for each class, or give it a name of its own"
    )


@pytest.mark.parametrize(
    ("extended", "fix"),
    [
        (NewType("UserId", int), "extend int, or make UserId a subclass of it"),
        (Any, "extend object"),
        (set[int], "write set without a subscript, and keep that in the first parameter"),
        (Literal["a"], "name the class of the elements, as in @extend(Decimal)"),
        (None, "name the class of the elements, as in @extend(Decimal)"),
    ],
    ids=str,
)
def test_what_cannot_be_extended_is_refused_with_a_fix(extended, fix):
    assert error_of(lambda: extend(extended), TypeError) == (
        "@extend takes a class, a Protocol, a TypedDict or a union of them, "
        f"not {extended!r}: {fix}"
    )


def test_extension_that_runs_again_replaces_itself_whatever_it_extends():
    class Plain: ...

    extension(Plain, "again")
    for shape, fitting, dropped in (Priced, Fee, Plain), (Stone | None, Stone, Fee):
        extension(shape, "again")
        assert SwarmList[fitting]().sum_up() == "again"
        assert is_offered(SwarmList[dropped]()) == (False, False, False)


def test_swarm_of_a_union_gives_group_methods_the_shared_class():
    both = SwarmList[Herring | Cod]()
    assert (element_type(both), both.kind(), repr(both)) == (Fish, Fish, "SwarmList[Fish]([])")
    assert repr(SwarmList[Fee | None]([None])) == "SwarmList[Fee | None]([None])"
    assert next(item.call() for item in menu(both) if item.name == "kind") is Fish
    assert type(both) is type(SwarmList[Herring | Cod]())


@pytest.mark.parametrize("element", [Herring | Cod, Fee | None, Priced, Sale], ids=str)
def test_slices_operators_copies_and_pickles_keep_the_element_type(element):
    extension(element, "ran")
    swarms = [kind[element]([]) for kind in (SwarmList, SwarmTuple, SwarmSet, Shoal, Swarm)]
    listed, fixed, unique, *_ = swarms
    made = [listed[:], listed + listed, listed * 2, fixed + fixed, unique | unique, unique - unique]
    for swarm in swarms:
        made += copy.copy(swarm), copy.deepcopy(swarm), pickle.loads(cloudpickle.dumps(swarm))
        made += (pickle.loads(pickle.dumps(swarm, protocol)) for protocol in (0, 2, 5))
    made.append(pickle.loads(pickle.dumps(type(swarms[3])))())
    assert {swarm.sum_up() for swarm in made} == {"ran"}


def test_operators_and_chains_keep_what_mypy_may_have_seen():
    extension(Priced, "priced")
    extension(Herring | Cod, "fish")
    assert (SwarmTuple[Fee]() + SwarmTuple[Toll]()).sum_up() == "priced"
    assert (SwarmList[Herring | Cod]() + SwarmList[Cod | Herring]()).sum_up() == "fish"
    assert Swarm[Herring | Cod]([]).where(bool).sum_up() == "fish"
    assert (
        type(SwarmList[Fee | None]() + SwarmList[None | Fee]()).__name__ == "SwarmList[Fee | None]"
    )


def test_container_of_a_protocol_takes_a_class_that_fits():
    class Basket(SwarmList[Priced]): ...

    assert element_type(Basket(of=Fee)) is Fee
    assert error_of(lambda: Basket(of=Stone), TypeError) == (
        "Basket holds Priced, and of=Stone is not a subclass of that: "
        "pass one that is, or leave of= out"
    )


@pytest.mark.parametrize("frozen", sorted(FROZEN.glob("*.json")), ids=lambda path: path.stem)
def test_frozen_pickles_of_unions_load(frozen):
    extension(int | str | None, "ran")
    for kind, data in json.loads(frozen.read_text(encoding="utf-8")).items():
        loaded = pickle.loads(bytes.fromhex(data))
        assert (type(loaded).__name__, set(loaded)) == (f"{kind}[int | str | None]", {1, None})
        assert loaded.sum_up() == "ran"


def test_elements_decide_by_their_keys_attributes_and_classes():
    for shape, label in (Priced, "cents"), (Sale, "sale"), (Visit, "visit"), (Fish | None, "fish"):
        extension(shape, label)
    receivers = [{"cents": 1}], [{"page": ""}], [Toll(), SimpleNamespace(cents=1)], [None, Cod()]
    assert list(map(untyped, receivers)) == ["sale", "visit", "cents", "fish"]
    missing = "'list' object has no attribute 'sum_up'"
    assert error_of(lambda: untyped([{"other": 1}]), AttributeError) == missing
    assert error_of(lambda: untyped([Fee(), Stone()]), AttributeError) == (
        f"{missing}; its first element fits Priced, but another does not: leave such elements out"
    )
    assert error_of(lambda: untyped([{"cents": 1, "page": ""}]), TypeError) == (
        "group method 'sum_up' of dict has two unrelated definitions, "
        f"{__name__}.sale and {__name__}.visit: give one another name="
    )
    assert group_methods("rows.sum", {"rows": [{"page": ""}]}) == ("sum", ["sum_up"])
    assert group_methods("rows.sum", {"rows": [Stone()]}) == ("sum", [])


def test_empty_collection_without_a_type_runs_the_only_definition():
    extension(Sale | None, "sale", name="tally")
    assert untyped([], "tally") == "sale"
    extension(Visit, "visit", name="tally")
    assert error_of(lambda: untyped([], "tally"), AttributeError) == (
        "'list' object has no attribute 'tally'; its element type is unknown and it is empty, "
        f"so nothing shows that it means {__name__}.sale or {__name__}.visit: "
        "annotate the receiver, or make it a swarm"
    )


def test_compiled_call_yields_only_to_elements_that_show_another_definition(monkeypatch):
    monkeypatch.setitem(globals(), "cents", extension(Priced, "cents"))
    extension(Weighed, "grams")
    site = StructuralSite("sum_up", "", "cents", "Priced")
    receivers = [], iter([Stone()]), [Fee()], [Cloud()], [Stone()], SwarmList[Stone]()
    ran = [site.bind(receiver)() for receiver in receivers]
    assert ran == ["cents", "cents", "cents", "cents", "grams", "grams"]
    gone = StructuralSite("sum_up", "", "gone", "Gone")
    assert error_of(lambda: gone.bind([1]), AttributeError) == (
        "'list' object has no attribute 'sum_up', and gone is not an extension at this point"
    )


def library(member):
    return f"""
        from typing import Protocol
        from swarm_types import extend
        class Wanted(Protocol):
            {member}: int
        @extend(Wanted)
        def total(items):
            return __name__
    """


def test_rivals_in_two_modules_go_by_what_the_caller_holds_and_survive_a_reload(project):
    caller = (
        "import {}\nfrom swarm_types import SwarmList\nask = lambda cls: SwarmList[cls]().total()"
    )
    main = """
        import importlib, by_cents, by_grams, by_both
        from swarm_types import groupmethod
        class Parcel:
            cents = grams = 0
        class Fee:
            cents = 0
        class Half(Fee):
            def __init__(self):
                self.grams = 0
        class Invoice(Fee):
            @groupmethod
            def total(cls, items):
                return "own"
        def answer(caller, cls):
            try:
                return caller.ask(cls)
            except TypeError:
                return "clash"
        for _ in range(2):
            for caller in by_cents, by_grams, by_both:
                print(*(answer(caller, cls) for cls in (Parcel, Fee, Half, Invoice)))
            importlib.reload(by_cents.cents)
    """
    project.write({"cents.py": library("cents"), "grams.py": library("grams"), "main.py": main})
    for name, held in ("cents", "cents"), ("grams", "grams"), ("both", "cents, grams"):
        project.write({f"by_{name}.py": caller.format(held)})
    done = project.python("main.py")
    expected = ["cents cents cents clash", "grams cents grams own", "clash cents cents clash"]
    assert (done.stderr, done.stdout.splitlines()) == ("", expected * 2)


def test_held_extension_that_a_class_leaves_open_wins_over_one_in_a_held_package(project):
    main = """
        import lib, grams
        from swarm_types import SwarmList
        __import__("lib.cents")
        class Half:
            cents = 0
            def __init__(self):
                self.grams = 0
        print(SwarmList[Half]().total())
    """
    project.write({"lib/cents.py": library("cents"), "grams.py": library("grams"), "main.py": main})
    project.write({"lib/__init__.py": ""})
    assert project.python("main.py").stdout == "grams\n"
