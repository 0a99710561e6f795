"""The element type of a swarm that is made with a union, as `SwarmList[Invoice | None]` is."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from types import NoneType
from typing import Any
from weakref import WeakValueDictionary


class UnionClass(type):
    """A class that stands for a union, so that slices, copies and pickles keep its members.

    Only structural extensions read the members. All else sees the class that they share.
    """

    members: tuple[type, ...]
    shared: type

    __mro__ = property(lambda cls: (cls, *cls.shared.__mro__))  # type: ignore[misc]

    def __repr__(cls) -> str:
        return label_of(cls.members)


# An id cannot be reused while its entry exists, because the value refers to the members.
_made: WeakValueDictionary[tuple[int, ...], UnionClass] = WeakValueDictionary()


def union_class(members: Sequence[type], shared: type) -> type:
    """Return the one class for `members`, whose most specific common class is `shared`."""
    key = tuple(map(id, members))
    if made := _made.get(key):
        return made
    body = {
        "members": tuple(members),
        "shared": shared,
        "__qualname__": " | ".join(f"{one.__module__}.{one.__qualname__}" for one in members),
    }
    name = label_of(members) if shared is object else shared.__name__
    return _made.setdefault(key, UnionClass(name, (), body))


def members_of(element: type) -> tuple[type, ...]:
    """Return the members of a union, or else `element` alone."""
    return element.members if type(element) is UnionClass else (element,)


def real_class(element: type) -> type:
    """Return the class that a group method gets as `cls`."""
    return element.shared if type(element) is UnionClass else element


def label_of(members: Sequence[type]) -> str:
    return " | ".join("None" if one is NoneType else one.__name__ for one in members)


def pickled(element: object) -> object:
    """Return what a pickle holds for `element`. A union loads as if it were written with `|`."""
    if type(element) is not UnionClass:
        return element
    written: list[object] = [None if one is NoneType else one for one in element.members]
    return reduce(_Either, written)


class _Either:
    def __init__(self, left: object, right: object) -> None:
        self._sides = left, right

    def __reduce__(self) -> tuple[Any, ...]:
        return or_, self._sides
