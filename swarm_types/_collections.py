"""`SwarmList`, `SwarmSet` and `SwarmTuple`: the builtins, with operators that keep the swarm."""

from collections.abc import Callable, Iterable
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, overload

from . import _pickling
from ._builtin import BuiltinSwarm, joined, rebuilt, set_element
from ._element_type import element_or_none

E = TypeVar("E")
E_co = TypeVar("E_co", covariant=True)
S = TypeVar("S")


class MutableSwarm(BuiltinSwarm[E]):
    def __init__(self, items: Iterable[E] = (), /, *, of: type[E] | None = None) -> None:
        if of is not None:
            set_element(self, of)
        super().__init__(items)  # type: ignore[call-arg]


class SwarmList(MutableSwarm[E], list[E]):
    """A real `list` that is a swarm: `SwarmList[Fish]()`, or `SwarmList(fishes, of=cls)`."""

    def copy(self) -> Self:
        return rebuilt(self, self)

    @overload
    def __getitem__(self, index: SupportsIndex, /) -> E: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice, /) -> E | Self:
        if isinstance(index, slice):
            return rebuilt(self, list.__getitem__(self, index))
        return list.__getitem__(self, index)

    @overload  # type: ignore[override]
    def __add__(self, other: "SwarmList[E]", /) -> Self: ...
    @overload
    def __add__(self, other: list[E], /) -> list[E]: ...
    @overload
    def __add__(self, other: list[S], /) -> list[E | S]: ...
    def __add__(self, other: list[Any], /) -> Any:
        if not isinstance(other, list):
            return NotImplemented
        return joined(self, list.__add__(self, other), other)

    def __iadd__(self, other: Iterable[E], /) -> Self:  # type: ignore[override, misc]
        return list.__iadd__(self, other)

    def __mul__(self, times: SupportsIndex, /) -> Self:
        if not hasattr(times, "__index__"):
            return NotImplemented
        return rebuilt(self, list.__mul__(self, times))

    def __rmul__(self, times: SupportsIndex, /) -> Self:
        return self.__mul__(times)

    # Without this method, `*=` would find __mul__ first and rebind the name to a copy.
    def __imul__(self, times: SupportsIndex, /) -> Self:
        return list.__imul__(self, times)


class SwarmSet(MutableSwarm[E], set[E]):
    """A real `set` that is a swarm: `SwarmSet[Fish]()`, or `SwarmSet(fishes, of=cls)`."""

    def copy(self) -> Self:
        return rebuilt(self, self)

    def difference(self, *others: Iterable[object]) -> Self:
        return rebuilt(self, set.difference(self, *others))

    def __sub__(self, other: AbstractSet[object], /) -> Self:
        return self.difference(other) if isinstance(other, AbstractSet) else NotImplemented

    def intersection(self, *others: Iterable[object]) -> Self:
        # Of two equal elements, such as 1 and 1.0, set.intersection() may keep the one from the
        # other operand, which need not have this swarm's element type.
        shared = set.intersection(self, *others)
        if not _same_element_type(self, *others):
            shared = {item for item in self if item in shared}
        return rebuilt(self, shared)

    def __and__(self, other: AbstractSet[object], /) -> Self:
        return self.intersection(other) if isinstance(other, AbstractSet) else NotImplemented

    def intersection_update(self, *others: Iterable[object]) -> None:
        set.difference_update(self, set.difference(self, set.intersection(self, *others)))

    def __iand__(self, other: AbstractSet[object], /) -> Self:
        return _updated(self, SwarmSet.intersection_update, other)

    @overload
    def union(self, *others: "SwarmSet[E]") -> Self: ...
    @overload
    def union(self, *others: Iterable[S]) -> set[E | S]: ...
    def union(self, *others: Iterable[Any]) -> Any:
        return joined(self, set.union(self, *others), *others)

    @overload
    def __or__(self, other: "SwarmSet[E]", /) -> Self: ...
    @overload
    def __or__(self, other: AbstractSet[S], /) -> set[E | S]: ...
    def __or__(self, other: AbstractSet[Any], /) -> Any:
        return joined(self, set.__or__(self, other), other)

    # Given a set of another kind, such as dict.keys(), set's own |= and ^= rebind to a plain set.
    def __ior__(self, other: AbstractSet[E], /) -> Self:  # type: ignore[override, misc]
        return _updated(self, set.update, other)

    def __ixor__(self, other: AbstractSet[E], /) -> Self:  # type: ignore[override, misc]
        return _updated(self, set.symmetric_difference_update, other)

    @overload
    def symmetric_difference(self, other: "SwarmSet[E]", /) -> Self: ...
    @overload
    def symmetric_difference(self, other: Iterable[S], /) -> set[E | S]: ...
    def symmetric_difference(self, other: Iterable[Any], /) -> Any:
        return joined(self, set.symmetric_difference(self, other), other)

    @overload  # type: ignore[override]
    def __xor__(self, other: "SwarmSet[E]", /) -> Self: ...
    @overload
    def __xor__(self, other: AbstractSet[S], /) -> set[E | S]: ...
    def __xor__(self, other: Any, /) -> Any:
        return joined(self, set.__xor__(self, other), other)

    if TYPE_CHECKING:
        # Without these, for two swarms mypy would try the operators of set first, and so expect a
        # plain set.
        def __rand__(self, other: set[S], /) -> set[S]: ...  # type: ignore[override]
        def __rsub__(self, other: set[S], /) -> set[S]: ...  # type: ignore[override]
        def __ror__(self, other: set[S], /) -> set[S | E]: ...  # type: ignore[override]
        def __rxor__(self, other: set[S], /) -> set[S | E]: ...  # type: ignore[override]


def _same_element_type(swarm: BuiltinSwarm[Any], *others: object) -> bool:
    """Tell if `others` are of the kind and element type of `swarm`."""
    kind, element = swarm._swarm_kind, element_or_none(swarm)
    return all(isinstance(other, kind) and element_or_none(other) is element for other in others)


def _updated(swarm: S, update: Callable[[Any, Any], None], other: object) -> S:
    if not isinstance(other, AbstractSet):
        return NotImplemented  # type: ignore[no-any-return]
    update(swarm, other)
    return swarm


class SwarmTuple(BuiltinSwarm[E_co], tuple[E_co, ...]):
    """A real `tuple` that is a swarm: `SwarmTuple[Fish](fishes)`, or `SwarmTuple(xs, of=cls)`."""

    def __new__(cls, items: Iterable[E_co] = (), /, *, of: type[E_co] | None = None) -> Self:
        swarm = tuple.__new__(cls, items)
        if of is not None:
            set_element(swarm, of)
        return swarm

    @overload
    def __getitem__(self, index: SupportsIndex, /) -> E_co: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice, /) -> E_co | Self:
        if isinstance(index, slice):
            return rebuilt(self, tuple.__getitem__(self, index))
        return tuple.__getitem__(self, index)

    @overload  # type: ignore[override]
    def __add__(self, other: "SwarmTuple[E_co]", /) -> Self: ...
    @overload
    def __add__(self, other: tuple[E_co, ...], /) -> tuple[E_co, ...]: ...
    @overload
    def __add__(self, other: tuple[S, ...], /) -> tuple[E_co | S, ...]: ...
    def __add__(self, other: tuple[Any, ...], /) -> Any:
        if not isinstance(other, tuple):
            return NotImplemented
        return joined(self, (*self, *other), other)

    def __mul__(self, times: SupportsIndex, /) -> Self:
        if not hasattr(times, "__index__"):
            return NotImplemented
        return rebuilt(self, tuple.__mul__(self, times))

    def __rmul__(self, times: SupportsIndex, /) -> Self:
        return self.__mul__(times)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return _pickling.immutable_deepcopy(self, memo)


SwarmList._swarm_kind, SwarmList._swarm_builtin = SwarmList, list
SwarmSet._swarm_kind, SwarmSet._swarm_builtin = SwarmSet, set
SwarmTuple._swarm_kind, SwarmTuple._swarm_builtin = SwarmTuple, tuple
