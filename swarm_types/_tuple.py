"""`SwarmTuple`: the swarm that cannot change, and so is covariant."""

from collections.abc import Iterable
from typing import Any, Self, SupportsIndex, TypeVar, overload

from . import _pickling
from ._builtin import BuiltinSwarm, joined, make_public, rebuilt, set_element
from ._rebuilding import is_ours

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
        return joined(self, (*self, *other), other)

    def __mul__(self, times: SupportsIndex, /) -> Self:
        if not hasattr(times, "__index__"):
            return NotImplemented
        return rebuilt(self, tuple.__mul__(self, times))

    def __rmul__(self, times: SupportsIndex, /) -> Self:
        return self.__mul__(times)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return _pickling.immutable_deepcopy(self, memo)

    def __reduce__(self) -> tuple[Any, ...]:
        cls: Any = type(self)
        if is_ours(cls):
            return cls.__orig_class__ or cls, (tuple(self),), self.__getstate__()
        # As for a slice, the subclass's __new__ and __init__ do not run.
        return tuple.__new__, (cls, tuple(self)), self.__getstate__()


make_public(SwarmTuple, tuple)
