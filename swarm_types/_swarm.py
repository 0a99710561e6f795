"""What knows its element type: `LazySwarm`, the collection `Swarm`, and the view."""

import sys
from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from functools import partial, wraps
from reprlib import recursive_repr
from typing import Any, ClassVar, TypeVar

from . import _classes, _dispatch, _lookup, _pickling
from ._classes import Alias, is_typed, subscript, typed_class, typed_twice
from ._compat import fastapi, ipython, lazy_imports, sqlalchemy
from ._element_type import (
    PLACEHOLDER,
    ElementTypeError,
    declare,
    declared_by,
    element_class,
    element_or_error,
    element_or_none,
)
from ._typing import Base, LazyBase
from ._unions import real_class

E = TypeVar("E")
E_co = TypeVar("E_co", covariant=True)

_NO_ITEMS: Any = object()


class LazySwarm(LazyBase[E_co]):
    """An object that knows its element type, and so answers to that type's group methods.

    It need not hold any elements. Inherit from `LazySwarm[E]` for a query builder or a stream.
    """

    __slots__ = ()

    __parameters__: ClassVar[Any] = (E_co,)  # type: ignore[misc]
    __declared__: ClassVar[Any] = __parameters__[0]
    __swarm_element__: ClassVar[type[Any] | None] = None
    __restore__: ClassVar[_pickling.Named]

    def __init_subclass__(cls, /, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._swarm_prepare()

    @classmethod
    def _swarm_prepare(cls) -> None:
        """Set up a new subclass, whose storage may come before this class in its MRO."""
        if not is_typed(cls):
            declare(cls)
            _classes.give_subscript(cls)
        _dispatch.connect(cls)
        _pickling.prepare(cls)

    @classmethod
    def _swarm_constructor(cls, alias: Alias) -> Callable[..., Any]:
        """Return the function that runs when `alias`, a subscript of this class, is called."""
        if cls is Swarm:
            return _view_constructor(alias)
        return partial(_classes.construct, alias, _classes.class_of(alias))

    @classmethod
    def __restore_class__(cls, element: type) -> Any:
        """Pickles of `type(swarm)` call this by name, so it must stay."""
        return typed_class(cls, element)

    def __dir__(self) -> list[str]:
        element = element_or_none(self)
        return [*{*super().__dir__(), *(_lookup.names(element, self) if element else ())}]


_classes.give_subscript(LazySwarm)


class Swarm(LazySwarm[E_co], Base[E_co]):
    """A collection that knows its element type, and so answers to that type's group methods.

    `Swarm[Fish](fishes)` and `Swarm(fishes, of=cls)` are live views of any collection. To make
    your own container a swarm, inherit from `Swarm[E]` and supply `__iter__` and `__len__`.
    """

    __slots__ = ()

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{_title(self)}({self._swarm_shown()!r})"

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """Let IPython break and cut a long swarm as it does a list."""
        # Hypothesis calls this too, even if a subclass has its own `__repr__`.
        if type(self).__repr__ is Swarm.__repr__:
            ipython.print_call(printer, _title(self), ... if is_cycle else self._swarm_shown())
        else:
            printer.text(repr(self))

    def _swarm_shown(self) -> object:
        """Return the plain collection that stands for the elements in a repr."""
        return list(self)


def _title(swarm: Any) -> str:
    """Return the start of a repr, such as `School[Herring]`."""
    name = type(swarm).__name__.partition("[")[0]
    element = element_or_none(swarm)
    return f"{name}[{element.__name__}]" if element else name


def _new_view(cls: object, items: Any = _NO_ITEMS, /, *, of: Any = None) -> Any:
    if of is None:
        raise ElementTypeError(
            f"Swarm() needs an element type: write Swarm[{PLACEHOLDER}](items) "
            "or Swarm(items, of=cls)"
        )
    return subscript(Swarm, element_class(of))(items)


@wraps(_new_view, assigned=())
def _new(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    if cls is Swarm:
        return _new_view(cls, *args, **kwargs)
    if not (hasattr(cls, "__iter__") and hasattr(cls, "__len__")) and issubclass(cls, Swarm):
        raise TypeError(
            f"{cls.__name__} inherits Swarm but has no storage: define __iter__ and __len__, "
            "or inherit SwarmList, SwarmSet or LazySwarm"
        )
    if (args or kwargs) and cls.__init__ is object.__init__:
        raise TypeError(f"{cls.__name__}() takes no arguments: give it an __init__")
    return object.__new__(cls)


# These stand at the end of every swarm's MRO, so that those of a storage such as `list` come first.
_dispatch.GroupMethods.__new__ = staticmethod(_new)  # type: ignore[assignment]
_dispatch.Fallback.__setstate__ = property(_pickling.state_setter)
_dispatch.Fallback._sa_instrumented = sqlalchemy.RefusesSharedClass()
# An alias that typing has made, as for `SwarmList["Fish"]`, sets this on the swarm that it makes.
_dispatch.Fallback.__orig_class__ = property(fset=_classes.take_alias)

LazySwarm.__restore__ = _pickling.Named(Swarm, "__restore__", _pickling.restore)
Collection.register(Swarm)


def element_type(swarm: LazySwarm[E], /) -> type[E]:
    """Return the element type that `swarm` was made with."""
    if not isinstance(swarm, LazySwarm):
        raise ElementTypeError(
            f"a plain {type(swarm).__name__} has no element type: "
            f"make it a swarm, as in Swarm[{PLACEHOLDER}](items)"
        )
    return real_class(element_or_error(swarm))


class View(Swarm[E_co]):
    __slots__ = ("__weakref__", "_swarm_items")

    _swarm_items: Collection[Any]

    def __new__(cls, items: Any = _NO_ITEMS, /, *, of: Any = None) -> Any:
        """Make another view, for code that calls `type(view)(items)`."""
        return _new_view(cls, items, of=of or cls.__declared__)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._swarm_items)

    def __len__(self) -> int:
        return len(self._swarm_items)

    def __contains__(self, item: object, /) -> bool:
        return item in self._swarm_items

    def _swarm_shown(self) -> object:
        return self._swarm_items

    def __reduce__(self) -> tuple[Any, ...]:
        return subscript(Swarm, element_or_error(self)), (self._swarm_items,)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # The view enters the memo before its elements are copied, as they may refer to it.
        view = memo[id(self)] = object.__new__(type(self))
        view._swarm_items = deepcopy(self._swarm_items, memo)
        return view


def _view_constructor(alias: Alias) -> Callable[..., Any]:
    cls, allocate = typed_class(View, declared_by(alias)), object.__new__

    def make(items: Any = _NO_ITEMS, /, of: Any = None) -> Any:
        if of is not None:
            raise typed_twice(alias)
        # FastAPI may be imported at any time, and may load this module only to encode the view.
        if fastapi.ENCODERS in sys.modules or fastapi.ENCODERS in lazy_imports.pending:
            fastapi.refuse(View)
        view = allocate(cls)
        view._swarm_items = items if type(items) in _VIEWABLE else _checked(items, cls.__name__)
        return view

    return make


View.__name__ = "Swarm"
_VIEWABLE = frozenset({list, tuple, set, frozenset})


def _checked(items: Any, swarm: str) -> Any:
    if isinstance(items, View):
        return items._swarm_items
    as_list = swarm.replace("Swarm", "SwarmList", 1)
    kind = type(items)
    if items is _NO_ITEMS:
        raise TypeError(f"{swarm}() is a view and needs a collection: for a new one, {as_list}()")
    if isinstance(items, str | bytes):
        raise TypeError(f"{swarm} cannot view a {kind.__name__}: pass a collection, such as [text]")
    if not hasattr(kind, "__iter__") and hasattr(kind, "__aiter__"):
        raise TypeError(
            f"{swarm} cannot view a {kind.__name__}, which is a stream: "
            f"collect it with {as_list}([item async for item in items])"
        )
    if not hasattr(kind, "__iter__"):
        raise TypeError(
            f"{swarm} views a collection, not one {kind.__name__}: write {swarm}([item])"
        )
    if hasattr(kind, "__next__") or not hasattr(kind, "__len__"):
        raise TypeError(
            f"{swarm} cannot view a {kind.__name__}, which may be an iterator that a first call "
            f"would use up: collect it with {as_list}(items)"
        )
    return items
