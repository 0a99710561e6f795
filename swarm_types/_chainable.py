"""`Chainable`: group methods that select and order elements, and return a swarm."""

# The overloads overlap on purpose: after an upcast, the second overload of a method also gets the
# receivers that the first is for.
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from importlib import import_module
from typing import Any, Never, Protocol, Self, TypeVar, overload

from ._builtin import BuiltinSwarm, rebuilt
from ._classes import subscript
from ._collections import SwarmTuple
from ._define import groupmethod
from ._element_type import container_of, element_class, element_or_none
from ._swarm import LazySwarm

E = TypeVar("E")
E_co = TypeVar("E_co", covariant=True)
K = TypeVar("K", bound=Hashable)
S = TypeVar("S")
S_co = TypeVar("S_co", covariant=True)


# This is a protocol because the bound of a type variable could not say that the elements are
# `Self`.
class Rebuildable(Iterable[E_co], Protocol[E_co, S_co]):
    """A `SwarmList`, `SwarmSet` or `SwarmTuple` of the class `S_co`."""

    def _swarm_like(self) -> S_co: ...


class Ordered(Rebuildable[E_co, S_co], Protocol[E_co, S_co]):
    def index(self, item: Any, /) -> int: ...


class _Less(Protocol):
    def __lt__(self, other: Any, /) -> Any: ...


class _Greater(Protocol):
    def __gt__(self, other: Any, /) -> Any: ...


Sortable = _Less | _Greater


class Shuffler(Protocol):
    """A `random.Random`. Importing that module would add a tenth to the time of our own import."""

    def shuffle(self, items: list[Any], /) -> None: ...


class Chainable:
    """A mixin for element classes: `wolves.where(is_hungry).sorted_by(by_age).hunt()`.

    No method changes its receiver. If the receiver is a `SwarmList` or a `SwarmTuple`, a result has
    the class that a slice has. The same holds for a `SwarmSet`, unless the result has an order. For
    any other receiver, a result is a `SwarmTuple`.
    """

    __slots__ = ()

    @overload
    @classmethod
    def where(cls, items: Rebuildable[Self, S], /, keep: Callable[[Self], object]) -> S: ...
    @overload
    @classmethod
    def where(
        cls, items: Iterable[Self], /, keep: Callable[[Self], object]
    ) -> SwarmTuple[Self]: ...
    @groupmethod
    def where(cls, items: Iterable[Self], /, keep: Callable[[Self], object]) -> Any:
        """Return the elements for which `keep` is true."""
        return _maker(cls, items)([item for item in items if keep(item)])

    @overload
    @classmethod
    def sorted_by(
        cls, items: Ordered[Self, S], /, key: Callable[[Self], Sortable], reverse: bool = False
    ) -> S: ...
    @overload
    @classmethod
    def sorted_by(
        cls, items: Iterable[Self], /, key: Callable[[Self], Sortable], reverse: bool = False
    ) -> SwarmTuple[Self]: ...
    @groupmethod
    def sorted_by(
        cls, items: Iterable[Self], /, key: Callable[[Self], Sortable], reverse: bool = False
    ) -> Any:
        """Return the elements in the order of `key`. Those with equal keys keep their order."""
        return _maker(cls, items, is_ordered=True)(sorted(items, key=key, reverse=reverse))

    @overload
    @classmethod
    def shuffled(cls, items: Ordered[Self, S], /, random: Shuffler | None = None) -> S: ...
    @overload
    @classmethod
    def shuffled(
        cls, items: Iterable[Self], /, random: Shuffler | None = None
    ) -> SwarmTuple[Self]: ...
    @groupmethod
    def shuffled(cls, items: Iterable[Self], /, random: Shuffler | None = None) -> Any:
        """Return the elements shuffled by `random`, which defaults to the `random` module."""
        mixed = list(items)
        (import_module("random") if random is None else random).shuffle(mixed)
        return _maker(cls, items, is_ordered=True)(mixed)

    @overload
    @classmethod
    def partition(
        cls, items: Rebuildable[Self, S], /, keep: Callable[[Self], object]
    ) -> tuple[S, S]: ...
    @overload
    @classmethod
    def partition(
        cls, items: Iterable[Self], /, keep: Callable[[Self], object]
    ) -> tuple[SwarmTuple[Self], SwarmTuple[Self]]: ...
    @groupmethod
    def partition(cls, items: Iterable[Self], /, keep: Callable[[Self], object]) -> Any:
        """Return the elements for which `keep` is true, and then the others."""
        kept, others = [], []
        for item in items:
            if keep(item):
                kept.append(item)
            else:
                others.append(item)
        make = _maker(cls, items)
        return make(kept), make(others)

    @overload
    @classmethod
    def group_by(cls, items: Rebuildable[Self, S], /, key: Callable[[Self], K]) -> dict[K, S]: ...
    @overload
    @classmethod
    def group_by(
        cls, items: Iterable[Self], /, key: Callable[[Self], K]
    ) -> dict[K, SwarmTuple[Self]]: ...
    @groupmethod
    def group_by(cls, items: Iterable[Self], /, key: Callable[[Self], K]) -> Any:
        """Return the elements that have each value of `key`, in the order that values occur."""
        groups = defaultdict(list)
        for item in items:
            groups[key(item)].append(item)
        make = _maker(cls, items)
        return {value: make(members) for value, members in groups.items()}

    # mypy refuses an abstract class for a plain `type[E]` parameter, but not for a union.
    @groupmethod
    def of_class(cls, items: Iterable[Self], /, kind: type[E] | type[Never]) -> SwarmTuple[E]:
        """Return the instances of `kind`, in a swarm that has it as its element type."""
        make: Callable[[list[Any]], SwarmTuple[E]] = subscript(SwarmTuple, element_class(kind))
        return make([item for item in items if isinstance(item, kind)])

    @groupmethod
    def by_class(cls, items: Iterable[Self], /) -> dict[type[Self], SwarmTuple[Self]]:
        """Split the elements by exact class, into swarms that each run that class's overrides."""
        held = items if isinstance(items, BuiltinSwarm) else list(items)
        groups = defaultdict(list)
        for item in held:
            groups[type(item)].append(item)
        # Asking each element for `_class_of` is slower, and seldom gives another answer.
        if any(_class_of(members[0]) is not kind for kind, members in groups.items()):
            groups.clear()
            for item in held:
                groups[_class_of(item)].append(item)
        return {kind: subscript(SwarmTuple, kind)(members) for kind, members in groups.items()}


def _class_of(item: object) -> Any:
    """Return the class as users wrote it. A proxy tells that only through `__class__`."""
    return container_of(item.__class__)


def _maker(cls: type, receiver: object, *, is_ordered: bool = False) -> Callable[[list[Any]], Any]:
    """Return a function that turns a list of some elements of `receiver` into the result."""
    element = element_or_none(receiver) if isinstance(receiver, LazySwarm) else None
    is_rebuilt = element and not (is_ordered and isinstance(receiver, set))
    if is_rebuilt and isinstance(receiver, BuiltinSwarm):
        return partial(rebuilt, receiver)
    make: Callable[[list[Any]], Any] = subscript(
        SwarmTuple, element if element and cls in element.__mro__ else cls
    )
    return make
