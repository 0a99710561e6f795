"""What `Swarm[Fish]` is at run time."""

import sys
from collections.abc import Callable
from functools import cached_property, partial
from inspect import signature
from operator import getitem
from types import GenericAlias, ModuleType, new_class
from typing import Any
from weakref import WeakValueDictionary, finalize

from ._declared import declared_by, is_left_to_class
from ._element import PLACEHOLDER, ElementTypeError, element_class

constructors: dict[type, Callable[["Alias"], Callable[..., Any]]] = {}
"""For each of our own classes, a function that takes an alias and returns its constructor."""


class Alias(GenericAlias):
    """A subscripted class of swarms, such as `SwarmList[Fish]`.

    Unlike typing's aliases, it gives a new swarm its element type before `__init__` runs.

    Its own attributes start with `_swarm_`, as any other name is read from the class.
    """

    __slots__ = ("__call__", "__dict__")

    __call__: Callable[..., Any]
    __origin__: Any

    # GenericAlias would send even our own attributes to the class.
    __getattribute__ = object.__getattribute__

    def __init__(self, origin: Any, arguments: Any) -> None:
        self.__call__ = self._swarm_first_call
        self.__module__, self.__doc__ = origin.__module__, origin.__doc__
        self._swarm_binders: dict[object, Callable[[object], Any]] = {}

    @cached_property
    def _swarm_element(self) -> type:
        """The element class. It is found on first use, as an annotation may name any type."""
        return element_class(declared_by(self))

    @cached_property
    def _swarm_class(self) -> Any:
        """A subclass like `class School(SwarmList[Fish])`, shared by all swarms of this alias."""
        if (plainest := subscript(self.__origin__, self._swarm_element)) is not self:
            return plainest._swarm_class
        name = f"{self.__origin__.__name__}[{self._swarm_element.__name__}]"
        body = {"__slots__": (), "__orig_class__": self, "__module__": "swarm_types"}
        return new_class(name, (self,), exec_body=lambda namespace: namespace.update(body))

    def _swarm_first_call(self, /, *args: Any, **kwargs: Any) -> Any:
        ours = constructors.get(self.__origin__)
        self.__call__ = ours(self) if ours else partial(_construct, self)
        return self(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__":
            return signature(self.__origin__)
        return GenericAlias.__getattribute__(self, name)

    def __getitem__(self, arguments: Any) -> Any:
        return subscript(self.__origin__, super().__getitem__(arguments).__args__)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.__args__[0] if len(self.__args__) == 1 else self.__args__
        return getitem, (self.__origin__, arguments)


def _construct(alias: Alias, /, *args: Any, **kwargs: Any) -> Any:
    """Run `alias(...)` as `type.__call__` does, but set `__orig_class__` before `__init__`."""
    cls = alias.__origin__
    if hasattr(cls, "__element_type__") and is_left_to_class(cls, declared_by(alias)):
        return cls(*args, **kwargs)
    alias._swarm_element  # noqa: B018  # Raises if it is not a class.
    if type(cls).__call__ is not type.__call__:
        swarm = cls(*args, **kwargs)
        set_alias(swarm, alias)
        return swarm
    swarm = cls.__new__(cls, *args, **kwargs)
    if isinstance(swarm, cls):
        if "of" in kwargs and swarm.__orig_class__ is not cls.__orig_class__:
            raise typed_twice(alias)  # A tuple has already applied `of=`, in `__new__`.
        set_alias(swarm, alias)
        type(swarm).__init__(swarm, *args, **kwargs)
    return swarm


def set_alias(swarm: object, alias: object) -> None:
    try:
        object.__setattr__(swarm, "__orig_class__", alias)  # This works on a frozen class too.
    except AttributeError:
        name = type(swarm).__name__
        raise ElementTypeError(
            f'{name} has no room for its element type: add "__orig_class__" to its __slots__, '
            "pass slots=False to its decorator, or fix the type in its bases, "
            f"as in class {name}(Swarm[{PLACEHOLDER}])"
        ) from None


def typed_twice(alias: object) -> ElementTypeError:
    return ElementTypeError(f"the element type is given twice, in {alias!r} and in of=: remove one")


# The keys are ids, so that they keep no class alive. An id cannot be reused while its entry exists,
# because the alias itself refers to both classes.
_aliases: WeakValueDictionary[tuple[int, int], Alias] = WeakValueDictionary()

_lasting: dict[type, dict[type, Alias]] = {}
"""Strong references to the aliases of our own classes, by class and then by element class.

Only an element class that is a global of its module is listed, as that stays alive anyway.
"""
_releases: dict[tuple[type, str, str], Callable[[], object]] = {}


def subscript(origin: Any, item: Any, /) -> Any:
    """Return `origin[item]`. stubtest compares the name `item` with that in `list`."""
    try:
        return _lasting[origin][item]
    except (KeyError, TypeError):
        pass
    if not isinstance(item, type):
        return Alias(origin, item)
    key = id(origin), id(item)
    alias = _aliases.get(key)
    if alias is None:
        alias = _aliases.setdefault(key, Alias(origin, item))
    if origin.__module__.partition(".")[0] == "swarm_types":
        _keep(origin, item, alias)
    return alias


def _keep(origin: type, element: type, alias: Alias) -> None:
    """Keep `alias` alive until the module of `element` is freed, or redefines that class."""
    module = sys.modules.get(element.__module__)
    is_held = getattr(module, "__dict__", {}).get(element.__name__) is element
    if is_held and isinstance(module, ModuleType) and type(element).__eq__ is type.__eq__:
        kept = _lasting.setdefault(origin, {})
        if release := _releases.get(place := (origin, element.__module__, element.__name__)):
            release()
        kept[element] = alias
        _releases[place] = finalize(module, kept.pop, element, None)
