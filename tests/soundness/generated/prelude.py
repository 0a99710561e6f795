"""The module from which each generated module imports everything."""

# `Literal[...] | Any` lets any definition override any other, yet names one in `reveal_type`.
PRELUDE = """\
from abc import ABC, ABCMeta, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from collections.abc import KeysView, Sequence, Set, ValuesView
from copy import copy, deepcopy
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Self, TypeGuard, TypeVar
from typing import cast, overload, reveal_type

import attrs
from typing_extensions import TypeAliasType

from swarm_types import Chainable, Group, Swarm, SwarmList, SwarmSet, SwarmTuple, extend, group
from swarm_types import groupmethod, groupproperty

E = TypeVar("E")
F = TypeVar("F", bound=Callable[..., Any])
Same = TypeAliasType("Same", E, type_params=(E,))
KEPT: list[object] = []


class Ran(Generic[E]):
    def __init__(self, label: E, cls: object, items: object, times: int, above: Any) -> None:
        self.label, self.cls, self.items, self.times, self.above = label, cls, items, times, above


class Root(Chainable):
    @group
    @classmethod
    def listed(cls, items: Iterable[Self]) -> SwarmList[Self]:
        return SwarmList(items, of=cls)

    @group
    @classmethod
    def gathered(cls, items: Iterable[Self]) -> SwarmSet[Self]:
        return SwarmSet(items, of=cls)


def without_wraps(function: F) -> F:
    return cast(F, lambda *args, **kwargs: function(*args, **kwargs))


class Anything:
    def __init__(self, value: object) -> None:
        KEPT.append(value)
        self.attribute = 0

    def __call__(self, function: F) -> F: return function
    def __bool__(self) -> bool: return True
    def __iter__(self) -> Iterator[int]: return iter([0])
    def __format__(self, options: str) -> str: return ""
    def __enter__(self) -> None: ...
    def __exit__(self, *error: object) -> None: ...
    def __await__(self) -> Generator[None, None, None]: yield
"""
