"""`SwarmList` and `SwarmSet`: the builtins, with operators that keep the swarm."""

from collections.abc import Callable, Iterable
from collections.abc import Set as AbstractSet
from reprlib import recursive_repr
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, get_origin, overload

from ._alias import Alias, constructors, subscript, typed_twice
from ._declared import element_or_none, written_element
from ._dispatch import set_own_alias
from ._element import ElementTypeError, element_class
from ._pickling import contents
from ._subclasses import describe, is_ours, typed_as
from ._swarm import Swarm

E = TypeVar("E")
S = TypeVar("S")
B = TypeVar("B", bound="BuiltinSwarm[Any]")

unshared_attributes: set[str] = set()
"""The attributes of an instance that its slices and copies must not get."""


class BuiltinSwarm(Swarm[E]):
    """A swarm that holds its elements in a builtin, which it also inherits."""

    def __init__(self, items: Iterable[E] = (), /, *, of: type[E] | None = None) -> None:
        if of is not None and type(self).__module__ == "swarm_types":
            self.__class__ = subscript(_kind(self), of)._swarm_class
        elif of is not None:
            _set_element(self, element_class(of))
        super().__init__(items)  # type: ignore[call-arg]

    def __rebuild__(self, items: Iterable[E], /) -> Self:
        """Return a swarm like this one that holds `items`, for a slice, a copy or an operator.

        By default it has the same class and attributes, and `__init__` does not run.
        """
        builtin = _kind(self).__base__
        new: Self = builtin.__new__(type(self))
        builtin.__init__(new, items)
        if state := object.__getstate__(self):
            _pass_on(state, new)
        return new

    def copy(self) -> Self:
        return rebuilt(self, self)

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        cls: Any = type(self)
        if is_ours(cls):
            return cls.__orig_class__ or cls, (), *contents(self)
        # As for a slice, the subclass's __new__ and __init__ do not run.
        return _kind(self).__base__.__new__, (cls,), *contents(self)

    @recursive_repr()
    def __repr__(self) -> str:
        return describe(self, _kind(self).__base__(self))


class SwarmList(BuiltinSwarm[E], list[E]):
    """A real `list` that is a swarm: `SwarmList[Fish]()`, or `SwarmList(fishes, of=cls)`."""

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
        return _kept(self, list.__add__(self, other), other)

    def __iadd__(self, other: Iterable[E], /) -> Self:  # type: ignore[override, misc]
        return list.__iadd__(self, other)

    def __mul__(self, times: SupportsIndex, /) -> Self:
        if not hasattr(times, "__index__"):
            return NotImplemented
        return rebuilt(self, list.__mul__(self, times))

    def __rmul__(self, times: SupportsIndex, /) -> Self:
        return self.__mul__(times)

    # Without it, Python would find __mul__ first and rebind the name to a copy.
    def __imul__(self, times: SupportsIndex, /) -> Self:
        return list.__imul__(self, times)


class SwarmSet(BuiltinSwarm[E], set[E]):
    """A real `set` that is a swarm: `SwarmSet[Fish]()`, or `SwarmSet(fishes, of=cls)`."""

    def difference(self, *others: Iterable[object]) -> Self:
        return rebuilt(self, set.difference(self, *others))

    def __sub__(self, other: AbstractSet[object], /) -> Self:
        return self.difference(other) if isinstance(other, AbstractSet) else NotImplemented

    def intersection(self, *others: Iterable[object]) -> Self:
        # Of two equal elements, such as 1 and 1.0, set.intersection() may pick the other's.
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
        return _kept(self, set.union(self, *others), *others)

    @overload
    def __or__(self, other: "SwarmSet[E]", /) -> Self: ...
    @overload
    def __or__(self, other: AbstractSet[S], /) -> set[E | S]: ...
    def __or__(self, other: AbstractSet[Any], /) -> Any:
        return _kept(self, set.__or__(self, other), other)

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
        return _kept(self, set.symmetric_difference(self, other), other)

    @overload  # type: ignore[override]
    def __xor__(self, other: "SwarmSet[E]", /) -> Self: ...
    @overload
    def __xor__(self, other: AbstractSet[S], /) -> set[E | S]: ...
    def __xor__(self, other: Any, /) -> Any:
        return _kept(self, set.__xor__(self, other), other)

    if TYPE_CHECKING:
        # Between two swarms, mypy would try those of set first, and expect a plain set.
        def __rand__(self, other: set[S], /) -> set[S]: ...  # type: ignore[override]
        def __rsub__(self, other: set[S], /) -> set[S]: ...  # type: ignore[override]
        def __ror__(self, other: set[S], /) -> set[S | E]: ...  # type: ignore[override]
        def __rxor__(self, other: set[S], /) -> set[S | E]: ...  # type: ignore[override]


def _kind(swarm: BuiltinSwarm[Any]) -> Any:
    """Return the public class of `swarm`, whose `__base__` is the builtin."""
    return SwarmList if isinstance(swarm, list) else SwarmSet


def _constructor(alias: Alias) -> Callable[..., Any]:
    """Return what a call of `SwarmList[Fish]` or `SwarmSet[Fish]` runs."""
    cls, builtin = alias._swarm_class, alias.__origin__.__base__

    def construct(items: Iterable[Any] = (), /, *, of: object = None) -> Any:
        if of is not None:
            raise typed_twice(alias)
        swarm = builtin.__new__(cls)
        builtin.__init__(swarm, items)
        return swarm

    return construct


def _set_element(swarm: Any, element: type) -> None:
    cls = type(swarm)
    if get_origin(getattr(swarm, "__orig_class__", None)) is cls:
        raise typed_twice(swarm.__orig_class__)
    declared = written_element(swarm, cls)
    if declared is not None and element_class(declared) not in element.__mro__:
        raise ElementTypeError(
            f"{cls.__name__} holds {element_class(declared).__name__}, and of={element.__name__} "
            "is not a subclass of that: pass one that is, or leave of= out"
        )
    set_own_alias(swarm, subscript(_kind(swarm), element))


def rebuilt(swarm: B, items: Iterable[Any]) -> B:
    """Return `swarm.__rebuild__(items)`, with the element type even if an override drops it."""
    new = swarm.__rebuild__(items)
    if type(swarm).__rebuild__ is BuiltinSwarm.__rebuild__:
        return new
    if not isinstance(new, _kind(swarm)):
        name = type(swarm).__name__
        raise TypeError(
            f"{name}.__rebuild__ returned a {type(new).__name__}: return a new {name} of the items"
        )
    return typed_as(swarm, new)


def _same_element_type(swarm: BuiltinSwarm[Any], *others: object) -> bool:
    """Tell if `others` are of the kind and element type of `swarm`, as the overloads ask."""
    kind, element = _kind(swarm), element_or_none(swarm)
    return all(isinstance(other, kind) and element_or_none(other) is element for other in others)


def _pass_on(state: Any, new: object) -> None:
    """Give `new` those attributes in `state` that also hold for a swarm of other elements."""
    for attributes in state if isinstance(state, tuple) else [state]:
        for name, value in (attributes or {}).items():
            if name not in unshared_attributes and not _is_cached_result(type(new), name):
                object.__setattr__(new, name, value)


def _is_cached_result(cls: type, name: str) -> bool:
    """Tell if an instance's attribute `name` hides a descriptor, as a `cached_property` does."""
    own = (vars(base) for base in cls.__mro__ if not is_ours(base))
    hidden: type = type(next((names[name] for names in own if name in names), None))
    return hasattr(hidden, "__get__") and not (hasattr(hidden, "__set__") or hidden is FunctionType)


def _kept(swarm: BuiltinSwarm[Any], result: Any, *joined: object) -> Any:
    """Make `result` a swarm, unless an operand `joined` to it may have widened its type."""
    if result is NotImplemented or not _same_element_type(swarm, *joined):
        return result
    return rebuilt(swarm, result)


def _updated(swarm: S, update: Callable[[Any, Any], None], other: object) -> S:
    if not isinstance(other, AbstractSet):
        return NotImplemented  # type: ignore[no-any-return]
    update(swarm, other)
    return swarm


constructors[SwarmList] = constructors[SwarmSet] = _constructor
