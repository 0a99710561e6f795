"""`SwarmTuple`: the swarm that cannot change, and so is covariant."""

from collections.abc import Iterable
from typing import Any, Self, SupportsIndex, TypeVar, overload

from . import _lookup, _pickling
from ._alias import subscript
from ._builtin import BuiltinSwarm, make_public, rebuilt, required_element, set_element
from ._declared import element_or_none
from ._dispatch import set_own_alias
from ._element import lineage, shared_classes
from ._subclasses import is_ours

E_co = TypeVar("E_co", covariant=True)
S = TypeVar("S")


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
        items = (*self, *other)
        return _joined(self, other, items) if isinstance(other, SwarmTuple) else items

    def __mul__(self, times: SupportsIndex, /) -> Self:
        if not hasattr(times, "__index__"):
            return NotImplemented
        return rebuilt(self, tuple.__mul__(self, times))

    def __rmul__(self, times: SupportsIndex, /) -> Self:
        return self.__mul__(times)

    def __copy__(self) -> Self:
        return rebuilt(self, self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return _pickling.immutable_deepcopy(self, memo)

    def __reduce__(self) -> tuple[Any, ...]:
        cls: Any = type(self)
        if is_ours(cls):
            return cls.__orig_class__ or cls, (tuple(self),), self.__getstate__()
        # As for a slice, the subclass's __new__ and __init__ do not run.
        return tuple.__new__, (cls, tuple(self)), self.__getstate__()


def _joined(left: SwarmTuple[Any], right: SwarmTuple[Any], items: tuple[Any, ...]) -> object:
    """Return the sum of two swarms. After an upcast, mypy expects one whatever they hold."""
    own, other = element_or_none(left), element_or_none(right)
    if own is other or (own and other and own in lineage(other)):
        return rebuilt(left, items)
    if not (own and other):
        return items
    shared = shared_classes([own, other])
    alias = subscript(SwarmTuple, max(shared, key=lambda cls: len(_lookup.definitions(cls))))
    if required_element(left) not in lineage(alias._swarm_element):
        return alias(items)
    new = rebuilt(left, items)
    set_own_alias(new, alias)
    return new


make_public(SwarmTuple, tuple)
