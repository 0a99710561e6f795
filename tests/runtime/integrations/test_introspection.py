"""`unittest.mock`, `typing`, `inspect` and `help` see a group method as the method that it is."""

import inspect
import pydoc
from collections import deque
from typing import Self, TypeVar, get_args, get_origin, get_type_hints
from unittest import mock

import pytest

import swarm_types
from swarm_types import Group, Swarm, SwarmList, SwarmSet, element_type, group

E = TypeVar("E")


class Shark: ...


class Fish:
    @group
    @classmethod
    def swarm_attack(cls, school: Group[Self], target: "Shark", *, times: int = 1) -> int:
        """Attack together."""
        return len(school) * times

    @group(name="rest")
    @classmethod
    def rest_all(cls, school: "Swarm[Fish]") -> str:
        """Rest together."""
        return "resting"

    @group(property=True)
    @classmethod
    def size(cls, school: Group[Self]) -> int:
        return len(school)


class Herring(Fish): ...


class Shoal(deque[E], Swarm[E]): ...


class School(SwarmList[E]): ...


@pytest.fixture(params=[Swarm, SwarmList, SwarmSet, Shoal, School])
def school(request):
    return request.param[Herring]([Herring()])


@pytest.mark.parametrize("autospec", [None, True])
@pytest.mark.parametrize("owner", [Fish, Herring])
def test_patch_gets_the_swarm_and_the_arguments_and_then_ends(school, owner, autospec):
    with (
        mock.patch.object(owner, "swarm_attack", autospec=autospec, return_value=7) as attack,
        mock.patch.object(owner, "rest_all", autospec=autospec, return_value=8) as rest,
        mock.patch.object(owner, "size", autospec=autospec, return_value=9) as size,
    ):
        assert (school.swarm_attack("shark", times=2), school.rest(), school.size) == (7, 8, 9)
    assert attack.mock_calls == [mock.call(school, "shark", times=2)]
    assert rest.mock_calls == size.mock_calls == [mock.call(school)]
    assert (school.swarm_attack("shark"), school.rest(), school.size) == (1, "resting", 1)


def test_autospec_checks_the_arguments(school):
    with mock.patch.object(Fish, "swarm_attack", autospec=True), pytest.raises(TypeError) as error:
        school.swarm_attack()
    assert str(error.value) == "missing a required argument: 'target'"


def test_spy_runs_the_real_method(school):
    with mock.patch.object(Fish, "swarm_attack", wraps=Fish.swarm_attack) as spy:
        assert school.swarm_attack(None, times=5) == 5
    assert spy.call_count == 1


def test_mock_of_a_swarm_has_its_group_methods(school):
    fake = mock.create_autospec(school)
    fake.swarm_attack.return_value = 3
    assert fake.swarm_attack("shark") == 3
    assert not hasattr(fake, "swarm_retreat")


def test_signature_leaves_out_what_is_bound(school):
    assert list(inspect.signature(Fish.swarm_attack).parameters) == ["school", "target", "times"]
    assert str(inspect.signature(school.swarm_attack)) == (
        "(target: 'Shark', *, times: int = 1) -> int"
    )
    assert str(inspect.signature(school.rest)) == "() -> str"


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet])
def test_signature_of_a_constructor(carrier):
    for maker in (carrier, carrier[Fish]):
        assert list(inspect.signature(maker).parameters) == ["items", "of"]


def test_type_hints_of_a_group_method(school):
    hints = {"school": Group[Self], "target": Shark, "times": int, "return": int}
    assert get_type_hints(Fish.swarm_attack) == get_type_hints(school.swarm_attack) == hints
    assert get_type_hints(school.rest) == {"school": Swarm[Fish], "return": str}


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet, Shoal, School])
@pytest.mark.parametrize("element", [Fish, "Fish"])
def test_hint_that_names_a_swarm_resolves_and_makes_one(carrier, element):
    class Pond:
        fishes: carrier[element]

    hint = get_type_hints(Pond)["fishes"]
    assert (hint, get_origin(hint), get_args(hint)) == (carrier[Fish], carrier, (Fish,))
    assert element_type(get_origin(hint)[get_args(hint)]([])) is Fish


def test_hints_of_the_public_functions_resolve():
    functions = filter(inspect.isfunction, map(vars(swarm_types).get, swarm_types.__all__))
    assert {function.__name__ for function in functions if get_type_hints(function)} == {
        *("common_class", "each", "element_type", "extend", "group", "menu")
    }


def help_on(thing):
    return pydoc.render_doc(thing, renderer=pydoc.plaintext)


def test_help_shows_signature_and_docstring(school):
    assert "Attack together." in help_on(Fish)
    text = help_on(school.swarm_attack).replace("'", "")  # Only older versions show the quotes.
    assert "swarm_attack(target: Shark, *, times: int = 1) -> int" in text
    assert "Rest together." in help_on(school.rest)


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet])
def test_help_on_a_swarm_lists_its_group_methods(carrier):
    text = help_on(carrier[Fish]([]))
    assert "Attack together." in text
    assert "Rest together." in text
    assert inspect.getdoc(carrier).partition("\n")[0] in help_on(carrier[Fish])
