"""A container whose element type is a value of the instance, given by `__element_type__`."""

import copy
import pickle
from typing import TypeVar

import pytest

from swarm_types import ElementTypeError, Swarm, element_type, group, menu

E = TypeVar("E")


class Fish:
    @group
    @classmethod
    def who(cls, school):
        return cls.__name__


class Herring(Fish): ...


class Table(Swarm[E]):
    __slots__ = ("model",)

    def __init__(self, model):
        self.model = model

    def __element_type__(self):
        if self.model is None:
            raise ElementTypeError("the table is closed")
        return self.model

    def __iter__(self):
        return iter(())

    def __len__(self):
        return 0


def test_each_instance_is_asked_at_each_call():
    fishes, herrings = Table(Fish), Table(Herring)
    assert [fishes.who(), herrings.who(), fishes.who()] == ["Fish", "Herring", "Fish"]
    fishes.model = Herring
    assert (fishes.who(), element_type(fishes), repr(fishes)) == (
        "Herring",
        Herring,
        "Table[Herring]([])",
    )
    assert [item.name for item in menu(fishes)] == ["who"]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_need_only_the_state(clone):
    assert clone(Table(Herring)).who() == "Herring"


def test_a_subscript_or_a_base_that_names_a_class_wins():
    class Open(Table[E]): ...

    class Fishes(Table[Fish]): ...

    assert (Open[Fish](Herring).who(), Fishes(Herring).who()) == ("Fish", "Fish")


def test_an_instance_may_have_no_element_type():
    closed = Table(None)
    with pytest.raises(AttributeError) as caught:
        closed.who()
    assert str(caught.value) == "'Table' object has no attribute 'who': the table is closed"
    with pytest.raises(ElementTypeError, match=r"^the table is closed$"):
        element_type(closed)
    assert ("who" in dir(closed), repr(closed)) == (False, "Table([])")
