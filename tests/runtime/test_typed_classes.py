"""A user's generic container has a subclass for each element type, and otherwise stays itself."""

import abc
import copy
import dataclasses
import gc
import pickle
from collections import UserList, defaultdict, deque
from types import GenericAlias
from typing import Annotated, Generic, TypeVar

import attrs
import cloudpickle
import pytest

from swarm_types import (
    Chainable,
    ElementTypeError,
    Swarm,
    SwarmList,
    SwarmTuple,
    common_class,
    element_type,
    groupmethod,
)

E = TypeVar("E")
K = TypeVar("K")


class Fish:
    @groupmethod
    def who(cls, school):
        return cls


class Herring(Fish): ...


class Pile(Swarm[E]):
    __slots__ = ("rows",)

    def __init__(self, rows=()):
        self.rows = list(rows)

    def __iter__(self):
        return iter(self.rows)

    def __len__(self):
        return len(self.rows)

    def _like(self, rows):
        return type(self)(rows)

    @property
    def rest(self):
        return self._like(self.rows[1:])

    def halves(self):
        yield self.__class__(self.rows[::2])
        yield self.__class__(self.rows[1::2])

    @classmethod
    def single(cls, row):
        return cls([row])


class Shoal(deque[E], Swarm[E]): ...


class Keyed(Pile[E], Generic[K, E]): ...


@pytest.mark.parametrize(
    "rebuild",
    [
        lambda pile: type(pile)(pile),
        lambda pile: pile.rest.rest,
        lambda pile: next(pile.halves()),
        lambda pile: pile.single(Herring()),
    ],
)
@pytest.mark.parametrize("alias", [Pile[Herring], Keyed[str, Herring]])
def test_code_that_calls_the_class_keeps_the_element_type(alias, rebuild):
    assert rebuild(alias([Herring()])).who() is Herring


def test_classmethod_of_an_alias_keeps_the_element_type():
    class Counts(dict[E, int], Swarm[E]): ...

    assert Pile[Herring].single(Herring()).who() is Herring
    assert Keyed[str, Herring | Herring].single(Herring()).who() is Herring
    assert Counts[Herring].fromkeys([Herring()]).who() is Herring
    assert type(Pile[E].single(1)) is Pile


def test_standard_containers_keep_the_element_type():
    class Wrapped(UserList[E], Swarm[E]): ...

    class Table(defaultdict[E, int], Swarm[E]): ...

    shoal, wrapped, table = Shoal[Herring](), Wrapped[Herring](), Table[Herring](int)
    made = shoal.copy(), shoal + shoal, shoal * 2, wrapped[:], wrapped + [], table | {}  # noqa: RUF005
    assert [swarm.who() for swarm in made] == [Herring] * 6


@pytest.mark.parametrize(
    ("decorator", "replace"),
    [
        (dataclasses.dataclass, dataclasses.replace),
        (dataclasses.dataclass(slots=True, frozen=True), dataclasses.replace),
        (attrs.define, attrs.evolve),
        (attrs.frozen, attrs.evolve),
    ],
)
def test_record_keeps_the_element_type_and_compares_it(decorator, replace):
    @decorator
    class Net(Swarm[E]):
        rows: tuple
        __iter__, __len__ = Pile.__iter__, Pile.__len__

    net = Net[Herring](())
    assert replace(net, rows=(Herring(),)).who() is copy.deepcopy(net).who() is Herring
    assert (net == Net[Herring](()), net == Net[Fish](())) == (True, False)


def test_one_class_serves_every_spelling_of_an_element_type():
    classes = {
        type(Keyed[str, Herring]()),
        type(Keyed[int, Annotated[Herring, "fresh"]]()),
        type(Keyed[K, E][bytes, Herring]()),
        type(Annotated[Keyed[str, Herring], "note"]()),
        type(GenericAlias(Keyed, (str, Herring))()),
        type(type(Keyed[str, Fish]())[str, Herring]()),
    }
    assert [cls.__bases__[0] for cls in classes] == [Keyed]


def test_class_lasts_while_no_swarm_has_it():
    type(Shoal[Herring]()).mark = "kept"
    gc.collect()
    assert vars(type(Shoal[Herring]()))["mark"] == "kept"


def test_class_reads_like_its_container():
    pile = Pile[Herring]()
    assert (type(pile).__qualname__, type(pile).__module__) == ("Pile", __name__)
    assert (pile.__slots__, hasattr(pile, "__dict__")) == (("rows",), False)
    assert repr(type(pile)) == f"<class '{__name__}.Pile[Herring]'>"
    assert repr(Shoal[Herring]()) == "Shoal([])"


@pytest.mark.parametrize("dumps", [pickle.dumps, cloudpickle.dumps])
def test_class_can_be_pickled_and_so_can_what_refers_to_it(dumps):
    shoal = Shoal[Herring]()
    shoal.children = defaultdict(type(shoal))
    assert pickle.loads(dumps(shoal)).children["new"].who() is Herring
    assert pickle.loads(dumps(Pile[Herring]().single))(Herring()).who() is Herring
    assert pickle.loads(pickle.dumps(type(shoal))) is type(shoal)


@pytest.mark.parametrize("is_first", [True, False])
def test_init_subclass_sees_only_classes_that_the_user_writes(is_first):
    registered = []

    class Registered:
        def __init_subclass__(cls, *, label, **options):
            super().__init_subclass__(**options)
            registered.append(label)

    bases = (Registered, Pile[E]) if is_first else (Pile[E], Registered)

    class Heap(*bases, label="heap"):
        def __init_subclass__(cls, **options):
            super().__init_subclass__(**options)
            registered.append("own")

    class Mound(Heap[E], label="mound"): ...

    assert (Heap[Herring]().who(), Mound[Herring]().who()) == (Herring, Herring)

    class Hill(Mound[Fish], label="hill"): ...

    assert registered == ["heap", "mound", "own", "hill", "own"]


def test_abstract_container_stays_abstract():
    class Vague(Pile[E], abc.ABC):
        @abc.abstractmethod
        def shape(self): ...

    class Round(Vague[E]):
        def shape(self): ...

    with pytest.raises(TypeError, match="Can't instantiate abstract class Vague"):
        Vague[Fish]()
    fishes, herrings = Round[Fish](), Round[Herring]()
    assert not isinstance(fishes, type(herrings))
    assert isinstance(fishes, Round)


def test_new_may_choose_a_subclass():
    class Heap(Pile[E]):
        def __new__(cls, rows):
            return super().__new__(cls if rows else Empty)

    class Empty(Heap[E]): ...

    heap = Heap[Herring]([])
    assert (isinstance(heap, Empty), heap.rows, heap.who()) == (True, [], Herring)


def test_user_may_inherit_the_class_of_a_swarm():
    class Deeper(type(Shoal[Herring]())): ...

    assert (type(copy.deepcopy(Deeper())), Deeper().who()) == (Deeper, Herring)


def test_element_that_is_a_swarm_counts_as_its_container():
    class Pod(Chainable, Pile[E]): ...

    pods = [Pod[Fish](), Pod[Herring]()]
    assert list(SwarmTuple[Pod](pods).by_class()) == [Pod]
    assert common_class(pods[:1], bound=object) is Pod
    assert element_type(SwarmList(pods, of=type(pods[0]))) is Pod


def test_container_without_a_subscript_has_no_element_type():
    with pytest.raises(ElementTypeError, match="this Pile was made without an element type"):
        Pile.single(Fish()).who()


def test_metaclass_that_refuses_the_subclass_gets_an_error_with_the_fix():
    class Tagged(type):
        def __new__(cls, name, bases, body, tag=None):
            if tag is None:
                raise TypeError("no tag")
            return super().__new__(cls, name, bases, body)

    class Heap(Pile[E], metaclass=Tagged, tag="any"): ...

    class Typed(Heap[Fish], tag="fish"): ...

    with pytest.raises(ElementTypeError) as caught:
        Heap[Fish]()
    assert str(caught.value) == (
        "Heap[Fish] needs a subclass of Heap, which its metaclass refuses (no tag): "
        "write that subclass, as in class Typed(Heap[Fish])"
    )
    assert Typed().who() is Fish
