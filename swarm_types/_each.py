"""`each`: call an instance method on every element."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Never, TypeVar

E_co = TypeVar("E_co", covariant=True)


class Each(Generic[E_co]):
    """Stands for all the elements at once. The mypy plugin gives each method its exact type."""

    __slots__ = ("__items",)

    def __init__(self, items: Iterable[E_co]) -> None:
        self.__items = items

    def __getattr__(self, name: str) -> Callable[..., list[Any]]:
        if name.startswith("__"):
            raise AttributeError(f"each() does not pass on {name!r}: write a comprehension")
        return _Method(self.__items, name)

    def __repr__(self) -> str:
        return f"each({self.__items!r})"


class _Method:
    __slots__ = ("_items", "_name")

    def __init__(self, items: Iterable[object], name: str) -> None:
        self._items = items
        self._name = name

    def __call__(self, /, *args: object, **kwargs: object) -> list[Any]:
        items, name = tuple(self._items), self._name  # A method may change the collection.
        if items and not callable(getattr(items[0], name)):
            raise self._misuse(f"{items[0].__class__.__name__}.{name} is data")
        # Unpacking costs more than a short method, so the common calls do without.
        if kwargs or len(args) > 1:
            return [getattr(item, name)(*args, **kwargs) for item in items]
        if args:
            (only,) = args
            return [getattr(item, name)(only) for item in items]
        return [getattr(item, name)() for item in items]

    def __iter__(self) -> Never:
        raise self._misuse(f"{self._name} is not called")

    def __repr__(self) -> str:
        return f"<each(...).{self._name}, not called>"

    def _misuse(self, problem: str) -> TypeError:
        return TypeError(
            f"each() calls methods, and {problem}: write [item.{self._name} for item in items]"
        )


def each(items: Iterable[E_co], /) -> Each[E_co]:
    """Call a method on every element: `each(school).attack(shark)` lists each fish's result."""
    kind = type(items)
    if not (hasattr(kind, "__iter__") or hasattr(kind, "__getitem__")):
        raise TypeError(
            f"each() takes an iterable, not one {kind.__name__}: call the method directly"
        )
    # A second call would find an iterator used up, and would silently do nothing.
    return Each(tuple(items) if isinstance(items, Iterator) else items)
