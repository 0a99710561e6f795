"""`menu` lists what can be asked of a whole selection."""

import sys
from functools import cache, cached_property, partialmethod, singledispatchmethod
from unittest import mock

import pytest

from swarm_types import ElementTypeError, Swarm, SwarmList, common_class, extend, group, menu


class Creature:
    legs = 0

    class Diet: ...

    def damage(self, points: int = 1) -> int:
        """Lose hitpoints.

        More on that.
        """
        return -points

    @property
    def label(self) -> str:
        """The creature's name."""
        return type(self).__name__

    @group(property=True)
    @classmethod
    def size(cls, creatures) -> int:
        """How many they are."""
        return len(creatures)

    @group
    @classmethod
    def _regroup(cls, creatures): ...

    def _breathe(self): ...

    @classmethod
    def hatch(cls): ...

    @staticmethod
    def species(): ...


class Fish(Creature):
    def swim(self, metres):
        return f"{self.label} swims {metres} m"

    @group(name="damage")
    @classmethod
    def damage_one(cls, school, points, *, times=1):
        """Share the damage."""
        return cls, points * times / len(school)


class Herring(Fish):
    def damage(self, points=1, critical=False):
        return -2 * points

    def glitter(self): ...


class Crab(Creature):
    def swim(self, distance, sideways=True):
        return f"Crab drifts {distance} m"


def listed(swarm):
    return [f"{item.kind} {item.name}{item.signature}: {item.summary}" for item in menu(swarm)]


def names(*selection):
    return [item.name for item in menu(Swarm[object](selection))]


def test_item_has_name_kind_signature_and_summary():
    assert listed(Swarm[Fish]([Herring(), Fish()])) == [
        "group method damage(points, *, times=1): Share the damage.",
        "method damage(points: int = 1) -> int: Lose hitpoints.",
        "property label() -> str: The creature's name.",
        "group property size() -> int: How many they are.",
        "method swim(metres): ",
    ]


def test_every_kind_of_item_is_called_alike():
    shared, damage, label, size, swim = menu(Swarm[Fish]([Herring(), Fish()]))
    assert shared.call(3, times=2) == (Fish, 3.0)
    assert damage.call(points=3) == [-6, -3]
    assert (label.call(), size.call()) == (["Herring", "Fish"], 2)
    assert swim.call(5) == ["Herring swims 5 m", "Fish swims 5 m"]


def test_elements_choose_the_messages_and_the_element_type_the_group_methods():
    selection = [Herring(), Herring()]
    as_creatures = listed(Swarm[Creature](selection))
    as_herrings = listed(Swarm(selection, of=common_class(selection, bound=Creature)))
    assert "method glitter(): " in as_creatures
    assert as_herrings == [
        "group method damage(points, *, times=1): Share the damage.",
        *as_creatures,
    ]


def test_empty_selection_has_the_menu_of_its_element_type():
    assert listed(SwarmList[Herring]()) == listed(SwarmList[Herring]([Herring()]))
    assert [item.call() for item in menu(SwarmList[Creature]())] == [[], [], 0]


@pytest.mark.parametrize("selection", [[Fish(), Crab()], [Crab(), Fish()]])
def test_unrelated_methods_of_one_name_get_the_signature_that_all_accept(selection):
    swim = menu(Swarm[Creature](selection))[-1]
    assert (swim.name, str(swim.signature)) == ("swim", "(metres)")
    assert sorted(swim.call(2)) == ["Crab drifts 2 m", "Fish swims 2 m"]


def test_message_that_no_one_call_serves_is_left_out():
    class Boat:
        damage = None

        def swim(self, metres, crew): ...
        def label(self): ...

    assert names(Fish(), Boat()) == []


def test_no_property_runs():
    ran = []

    class Lazy:
        __class__ = property(lambda self: ran.append("lazy"))

    class Touchy:
        settings = Lazy()
        plain = property(lambda self: ran.append("plain"))
        write_only = property(fset=lambda self, value: None)

        @cached_property
        def cached(self):
            ran.append("cached")

        @group(property=True)
        @classmethod
        def joint(cls, items):
            ran.append("joint")

        def __getattr__(self, name):
            ran.append(name)

    items = menu(Swarm[Touchy]([Touchy()]))
    assert [item[:2] for item in items] == [
        ("cached", "property"),
        ("joint", "group property"),
        ("plain", "property"),
    ]
    assert ran == []


def test_decorated_methods_are_methods():
    class Eel:
        def shock(self, volts, times): ...

        tickle = partialmethod(shock, 1)

        @cache  # noqa: B019
        def length(self): ...

        @singledispatchmethod
        def eat(self, food): ...

    assert listed(Swarm[Eel]([Eel()]))[0] == "method eat(food): "
    assert [f"{item.name}{item.signature}" for item in menu(SwarmList[Eel]())] == [
        "eat(food)",
        "length()",
        "shock(volts, times)",
        "tickle(times)",
    ]


def test_methods_written_in_c_and_extensions():
    class Word(str): ...

    @extend(Word)
    def joined(words, separator=" "):
        return separator.join(words)

    items = {item.name: item for item in menu(Swarm[Word]([Word("a"), Word("b")]))}
    assert (items["upper"].call(), items["count"].call("a")) == (["A", "B"], [1, 0])
    assert (str(items["joined"].signature), items["joined"].call()) == ("(separator=' ')", "a b")
    assert "maketrans" not in items


def test_group_method_that_the_container_hides_is_still_served():
    class Eel:
        @group
        @classmethod
        def count(cls, eels):
            return "many"

    assert [item.call() for item in menu(SwarmList[Eel]())] == ["many"]


def test_mock_counts_as_its_spec():
    assert names(mock.Mock(spec=Fish), Herring()) == ["damage", "label", "swim"]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_annotation_may_name_what_only_the_checker_imports():
    class Eel:
        def bite(self, prey: Absent): ...  # noqa: F821

    assert list(menu(SwarmList[Eel]())[0].signature.parameters) == ["prey"]


def test_plain_collection_is_refused():
    with pytest.raises(ElementTypeError) as error:
        menu([Fish()])
    assert str(error.value) == (
        "a plain list has no element type: make it a swarm, as in Swarm[<element class>](items)"
    )
