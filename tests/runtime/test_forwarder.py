"""From outside, a group method on any kind of swarm looks like an ordinary method."""

import asyncio
import inspect
import logging
import pickle
import warnings
from collections import deque
from typing import TypeVar
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typing_extensions import deprecated

from swarm_types import Swarm, SwarmList, SwarmSet, extend, group
from swarm_types._compiled import Site

E = TypeVar("E")


class Shoal(deque[E], Swarm[E]): ...


def fixed_subclass(element):
    class School(SwarmList[element]): ...

    return School()


def named_late(element):
    class Late(deque, Swarm):
        def __element_type__(self):
            return element

    return Late()


KINDS = {
    "view": lambda element: Swarm[element]([]),
    "SwarmList": lambda element: SwarmList[element](),
    "SwarmSet": lambda element: SwarmSet(of=element),
    "subclass": fixed_subclass,
    "generic container": lambda element: Shoal[element](),
    "__element_type__": named_late,
}


@pytest.fixture(params=KINDS)
def swarm_of(request):
    return KINDS[request.param]


def alters_data(function):
    function.alters_data = True
    return function


def test_attributes_show_however_they_were_set(swarm_of):
    class Order:
        @group
        @classmethod
        @alters_data
        def below(cls, orders): ...

        @group
        @alters_data
        @classmethod
        def between(cls, orders): ...

        @group(name="renamed")
        @classmethod
        async def in_the_body(cls, orders): ...

        in_the_body.alters_data = True

        @group
        @classmethod
        def afterwards(cls, orders): ...

        @group
        @classmethod
        def harmless(cls, orders): ...

    @extend(Order)
    @alters_data
    def extension(orders): ...

    orders = swarm_of(Order)
    Order.afterwards.__func__.alters_data = True
    names = ["below", "between", "renamed", "afterwards", "extension"]
    for _ in "first", "kept":
        marked = [n for n in [*names, "harmless"] if hasattr(getattr(orders, n), "alters_data")]
        assert marked == names


def test_attributes_are_those_of_the_override_that_runs():
    class Order:
        @group
        @classmethod
        def close(cls, orders): ...

    class Draft(Order):
        @classmethod
        def close(cls, orders): ...

        close.alters_data = True

    class Orders(SwarmList[Order]): ...

    makers = Orders, Shoal[Order], lambda: Orders(of=Draft), Shoal[Draft], Orders
    marks = [hasattr(make().close, "alters_data") for make in makers]
    assert marks == [False, False, True, True, False]


class Fish:
    @group
    @classmethod
    @deprecated("use attack")
    def bite(cls, school): ...

    @group
    @classmethod
    def warn(cls, school, text="old", *, level=2):
        warnings.warn(text, stacklevel=level)

    @group(property=True)
    @classmethod
    def size(cls, school):
        warnings.warn("old", stacklevel=2)

    @group
    @classmethod
    def log(cls, school):
        logging.getLogger("sea").warning("splash", stacklevel=2)

    @group(name="css")
    @classmethod
    def css_all(cls, school, query: str) -> str:
        """Select."""
        return query

    @group
    @classmethod
    async def later(cls, school):
        return "done"

    @group
    @classmethod
    def walk(cls, school):
        yield "step"


@extend(Fish, name="extended")
def warn_outside(school):
    warnings.warn("old", stacklevel=2)


USES = [
    lambda school: school.bite(),
    lambda school: school.warn(),
    lambda school: school.warn(text="older", level=2),
    lambda school: school.size,
    lambda school: school.extended(),
]
COMPILED_USES = [
    lambda school: Site("size").bind(school, Fish),
    lambda school: Site("bite").bind(school, Fish)(),
    lambda school: Site("warn").unbound(school, Fish)(school),
]


def places_of_warnings(use, school):
    with warnings.catch_warnings(record=True, action="always") as caught:
        use(school), use(school)
    return [(warning.filename, warning.lineno) for warning in caught]


@pytest.mark.parametrize("use", USES + COMPILED_USES)
def test_warning_points_at_the_caller(swarm_of, use):
    assert places_of_warnings(use, swarm_of(Fish)) == [(__file__, use.__code__.co_firstlineno)] * 2


@pytest.mark.parametrize("use", COMPILED_USES)
def test_warning_points_at_a_compiled_caller(use):
    assert places_of_warnings(use, []) == [(__file__, use.__code__.co_firstlineno)] * 2


def test_log_record_names_the_caller(swarm_of, caplog):
    swarm_of(Fish).log()
    assert [record.funcName for record in caplog.records] == ["test_log_record_names_the_caller"]


def test_bound_method_describes_itself(swarm_of):
    school = swarm_of(Fish)
    method = school.css
    assert (method.__self__ is school, method == school.css) == (True, True)
    # Only a forwarder has the name that collections call.
    name = "css_all" if hasattr(school, "__element_type__") else "css"
    assert (method.__name__, method.__doc__, method.__module__) == (name, "Select.", __name__)
    assert str(inspect.signature(method)) == "(query: str) -> str"
    assert inspect.iscoroutinefunction(school.later) and asyncio.run(school.later()) == "done"
    assert inspect.isgeneratorfunction(school.walk) and list(school.walk()) == ["step"]


def test_bound_method_pickles_under_the_name_that_collections_call(monkeypatch, tmp_path):
    (tmp_path / "tags.py").write_text(
        "from collections import deque\nfrom typing import TypeVar\nfrom swarm_types import *\n"
        "E = TypeVar('E')\nclass Bag(deque[E], Swarm[E]): ...\nclass Tag:\n"
        "    @group(name='css')\n    @classmethod\n    def css_all(cls, tags): return len(tags)\n"
        "class Tags(SwarmList[Tag]): ...\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import tags

    for make in tags.Tags, tags.Bag[tags.Tag], SwarmList[tags.Tag]:
        assert pickle.loads(pickle.dumps(make([tags.Tag()]).css))() == 1


def test_surplus_argument_is_called_that(swarm_of):
    with pytest.raises(TypeError) as caught:
        swarm_of(Fish).css("a", "b")
    assert str(caught.value) == "Fish.css_all() takes 3 positional arguments but 4 were given"


PARAMETERS = [
    "",
    "a",
    "a, b",
    "a, b=8",
    "a, /",
    "a, /, b=8, *, c=9",
    "*, a",
    "a=7, *, b, c=9",
    "a, b, c, _0=6",
    "a, b=1, c=2, d=3, e=4",
    "*a",
    "a, **b",
]


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except TypeError:
        return TypeError


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    st.sampled_from(sorted(KINDS)),
    st.sampled_from(PARAMETERS),
    st.lists(st.sampled_from([None, 1, ...]), max_size=4),
    st.dictionaries(st.sampled_from(["a", "b", "c", "_0"]), st.sampled_from([None, 2]), max_size=3),
)
def test_method_and_mock_get_the_arguments_as_they_were_passed(kind, parameters, args, kwargs):
    names = {"group": group}
    method = f"def method(cls, school, {parameters}): return locals()"
    exec(f"class Eel:\n @group\n @classmethod\n {method}", names)
    eel = names["Eel"]
    school = KINDS[kind](eel)
    expected = outcome(eel.method, school, *args, **kwargs)
    assert outcome(school.method, *args, **kwargs) == expected
    if expected is not TypeError:
        with mock.patch.object(eel, "method") as patched:
            school.method(*args, **kwargs)
        assert patched.mock_calls == [mock.call(school, *args, **kwargs)]


def test_patch_at_the_first_use_leaves_no_trace(swarm_of):
    class Eel:
        @group
        @classmethod
        @alters_data
        def coil(cls, eels, turns):
            return turns

    with mock.patch.object(Eel, "coil", classmethod(lambda cls, eels, other: "patched")):
        eels = swarm_of(Eel)
        assert eels.coil(1) == "patched"
    assert (eels.coil(turns=2), eels.coil.alters_data) == (2, True)


def test_attribute_that_is_no_identifier_never_becomes_code(swarm_of):
    def method(cls, school):
        return "ran"

    attribute = "x(); raise SystemExit #"
    method.__qualname__ = f"Odd.{attribute}"
    odd = type("Odd", (), {attribute: group(name="total")(classmethod(method))})
    assert swarm_of(odd).total() == "ran"


@pytest.mark.parametrize("name", ["first", "own"])
def test_a_property_that_raises_attribute_error_runs_once_if_the_class_comes_first(name):
    class Queue(list, Swarm):
        @classmethod
        def __element_type__(cls):
            return Job

        @property
        def own(self):
            return self.pop().missing

    class Job:
        @group(property=True)
        @classmethod
        def first(cls, jobs):
            return jobs.pop().missing

    queue = Queue([Job(), Job()])
    message = f"^the property '{name}' of Queue raised an AttributeError$"
    with pytest.raises(AttributeError, match=message):
        getattr(queue, name)
    assert len(queue) == 1


def test_a_class_of_swarms_may_list_object_among_its_bases():
    class Job:
        @group
        @classmethod
        def size(cls, jobs):
            return len(jobs)

    class Queue(list, Swarm[Job], object): ...  # noqa: UP004

    assert Queue([Job()]).size() == 1
