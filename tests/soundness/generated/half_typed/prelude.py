"""The module from which each half-typed caller imports everything."""

HALF_TYPED_PRELUDE = """\
import sys
from types import SimpleNamespace

from prelude import *


class Box(Generic[E]):
    def __init__(self, item: E) -> None:
        self.item = item

    def swap(self, item: Any) -> None:
        self.item = item


class Door:
    is_open: bool = False

    def open(self) -> None:
        self.is_open = True


class TakesKeywords(type):
    def __new__(cls, *parts: Any, **keywords: object) -> Any:
        return super().__new__(cls, *parts)


class OnlyIterable:
    def __init__(self, items: list[Any]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)


class SizedIterator:
    def __init__(self, items: list[Any]) -> None:
        self._items = items

    def __iter__(self) -> Self: return self
    def __len__(self) -> int: return len(self._items)
    def __contains__(self, item: object) -> bool: return item in self._items

    def __next__(self) -> Any:
        if not self._items:
            raise StopIteration
        return self._items.pop(0)


class Rows(list[Any]):
    def __init__(self, items: list[Any], **attributes: object) -> None:
        super().__init__(items)
        vars(self).update(attributes)


def having(name: str, attribute: object, *bases: type) -> Any:
    return type("Having", bases, {name: attribute})


def raising(kind: type[Exception]) -> Any:
    def fail(*_: object) -> None:
        raise kind("its own error")

    return fail


def own(*_: object, **__: object) -> str:
    return "own"


def same(value: E) -> E:
    return value
"""
