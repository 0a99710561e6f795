"""The one subclass for each container and element type, and the alias that makes its instances.

`Shoal[Fish]` is an *alias*, as `list[Fish]` is. Calling it makes an instance of a *typed class*,
which is like `class _(Shoal[Fish])`. So a swarm's class knows its element type, and any code that
calls `type(shoal)` keeps it.
"""

import copyreg
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from inspect import signature
from operator import getitem
from types import GenericAlias, ModuleType, new_class
from typing import Any, Generic, TypeVar, get_origin
from weakref import WeakValueDictionary, finalize

from ._element_type import (
    ElementTypeError,
    container_of,
    declared_by,
    element_class,
    element_or_none,
    is_left_to_class,
)
from ._lookup import lock

V = TypeVar("V")


def is_ours(defined: Any) -> bool:
    """Tell if a class or a function is part of this package."""
    return str(defined.__module__).partition(".")[0] == "swarm_types"


def is_typed(cls: type) -> bool:
    return container_of(cls) is not cls


def defines_any(cls: type, *names: str) -> bool:
    """Tell if `cls` or a base has a method of these names that neither we nor Python wrote."""
    bases = [base for base in cls.__mro__ if base.__module__ != "builtins"]
    methods = [getattr(base, name) for base in bases for name in names if name in vars(base)]
    # Every protocol gets an `__init__` from typing, which sets nothing up.
    homes = {str(getattr(method, "__module__", "")).partition(".")[0] for method in methods}
    return bool(homes - {"swarm_types", "typing", "typing_extensions"})


class _ByElement(Generic[V]):
    """One value for each container and element class. It keeps no class alive that could go."""

    def __init__(self, make: Callable[[Any, type], V]) -> None:
        self._make = make
        # An id cannot be reused while its entry exists, because the value refers to both classes.
        self._in_use: WeakValueDictionary[tuple[int, int], V] = WeakValueDictionary()
        self._releases: dict[tuple[str, ...], list[Callable[[], object]]] = {}
        self.lasting: dict[type, dict[type, V]] = {}
        """By container and then by element: the values whose classes are globals of a module."""

    def get(self, container: type, element: type) -> V:
        with suppress(KeyError, TypeError):
            return self.lasting[container][element]
        key = id(container), id(element)
        value = self._in_use.get(key)
        if value is None:
            value = self._make(container, element)  # Without the lock, as a metaclass may import.
        with lock:
            value = self._in_use.setdefault(key, value)
            self._keep(container, element, value)
        return value

    def _keep(self, container: type, element: type, value: V) -> None:
        """Keep `value` until the module of either class is freed, or redefines that class."""
        one, other = _holder_of(container), _holder_of(element)
        if one and other:
            place = tuple(f"{cls.__module__}.{cls.__qualname__}" for cls in (container, element))
            for release in self._releases.get(place, ()):
                release()
            self.lasting.setdefault(container, {})[element] = value
            release = finalize(one, self._drop, container, element)
            self._releases[place] = [release, finalize(other, release)]

    def _drop(self, container: type, element: type) -> None:
        kept = self.lasting.get(container, {})
        kept.pop(element, None)
        if not kept:
            self.lasting.pop(container, None)


def _holder_of(cls: type) -> ModuleType | None:
    """Return the module that has `cls` as a global, if the class can be a key of a dict."""
    module = sys.modules.get(cls.__module__)
    is_held = isinstance(module, ModuleType) and vars(module).get(cls.__qualname__) is cls
    return module if is_held and type(cls).__eq__ is type.__eq__ else None


def typed_class(cls: type, declared: Any) -> Any:
    """Return the class of the swarms that are like those of `cls`, with this element type."""
    try:
        return _typed_classes.lasting[cls][declared]
    except (KeyError, TypeError):
        container, element = container_of(cls), element_class(declared)
    if container.__swarm_element__ is element:
        return container
    return _typed_classes.get(container, element)


def retype(swarm: object, declared: object) -> None:
    """Give a swarm that has just been made another element type."""
    cls = typed_class(type(swarm), declared)
    if type(swarm) is not cls:
        _set_class(swarm, cls)  # Unlike an assignment, this works on a frozen class too.


def untype(swarm: object) -> None:
    """Leave the element type of a swarm that has just been made to its `__element_type__`."""
    _set_class(swarm, container_of(type(swarm)))


_set_class = vars(object)["__class__"].__set__


def _new_typed_class(container: Any, element: type) -> Any:
    name, subscripted = container.__name__, f"{container.__name__}[{element.__name__}]"
    body = {
        "__slots__": (),
        "__doc__": container.__doc__,
        "__swarm_container__": container,
        "__swarm_element__": element,
        "__declared__": element,
    }
    if is_ours(container):
        return type(subscripted, (container,), body | {"__module__": "swarm_types"})
    # Users' code and libraries print or store the name of a class, so the name stays.
    body |= {"__module__": container.__module__, "__qualname__": container.__qualname__}
    metaclass: Any = type(container)
    options = {"metaclass": _typed_metaclass(metaclass)}
    has_hooks = defines_any(container, "__init_subclass__")
    try:
        with _without_subclass_hooks(container) if has_hooks else nullcontext():
            cls = new_class(name, (container,), options, lambda namespace: namespace.update(body))
    except TypeError as error:
        raise ElementTypeError(
            f"{subscripted} needs a subclass of {name}, which its metaclass refuses "
            f"({error}): write that subclass, as in class Typed({subscripted})"
        ) from error
    delattr(cls, "__slots__")  # So that `self.__slots__` still lists those of the container.
    return cls


_typed_classes = _ByElement(_new_typed_class)


@contextmanager
def _without_subclass_hooks(container: Any) -> Iterator[None]:
    """Keep a typed class from users' `__init_subclass__`, which may register it or need options.

    Python has no way to make a subclass without that call, so ours stands first for the moment.
    """

    def hook(cls: Any, /, **options: object) -> None:
        if is_typed(cls):
            cls._swarm_prepare()
        elif own:  # Another thread is defining a subclass.
            own.__get__(None, cls)(**options)
        else:
            super(container, cls).__init_subclass__(**options)

    with lock:
        own = vars(container).get("__init_subclass__")
        container.__init_subclass__ = classmethod(hook)
        try:
            yield
        finally:
            if own:
                container.__init_subclass__ = own
            else:
                del container.__init_subclass__


@cache
def _typed_metaclass(metaclass: type) -> type:
    """Return a metaclass that pickles and prints a typed class, whose name is not its own."""
    made = type(metaclass.__name__, (metaclass,), {"__repr__": _describe_class})
    copyreg.pickle(made, _reduce_class)
    return made


def _describe_class(cls: Any) -> str:
    subscripted = f"[{cls.__swarm_element__.__name__}]" if is_typed(cls) else ""
    return f"<class '{cls.__module__}.{cls.__qualname__}{subscripted}'>"


def _reduce_class(cls: Any) -> Any:
    if not is_typed(cls):
        return cls.__qualname__
    return container_of(cls).__restore_class__, (cls.__swarm_element__,)


class Alias(GenericAlias):
    """A subscripted class of swarms, such as `SwarmList[Fish]`.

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

    def _swarm_first_call(self, /, *args: Any, **kwargs: Any) -> Any:
        # Only now must the element type be a class, as an annotation may name any type.
        self.__call__ = self.__origin__._swarm_constructor(self)
        return self(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__":
            return signature(self.__origin__)
        found = GenericAlias.__getattribute__(self, name)
        if name.startswith("__") or getattr(found, "__self__", None) is not self.__origin__:
            return found
        try:  # In a classmethod, `cls(items)` must keep the element type.
            return getattr(class_of(self), name)
        except ElementTypeError:
            return found

    def __getitem__(self, arguments: Any) -> Any:
        return subscript(self.__origin__, super().__getitem__(arguments).__args__)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.__args__[0] if len(self.__args__) == 1 else self.__args__
        return getitem, (self.__origin__, arguments)


_aliases = _ByElement(Alias)
_lasting_aliases = _aliases.lasting


def subscript(origin: Any, item: Any, /) -> Any:
    """Return `origin[item]`. stubtest compares the name `item` with that in `list`."""
    try:
        return _lasting_aliases[origin][item]
    except (KeyError, TypeError):
        container = container_of(origin)
    return _aliases.get(container, item) if isinstance(item, type) else Alias(container, item)


def give_subscript(cls: Any) -> None:
    """Have `cls[Fish]` give our alias, and not that of a base such as `list`."""
    if "__class_getitem__" not in vars(cls):
        cls.__class_getitem__ = classmethod(subscript)


def class_of(alias: Any) -> Any:
    """Return the class of the swarms that `alias` makes."""
    declared, container = declared_by(alias), alias.__origin__
    return container if is_left_to_class(alias, declared) else typed_class(container, declared)


def construct(alias: Alias, cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Run `alias(...)` for a user's container. `cls` is `class_of(alias)`."""
    swarm = cls(*args, **kwargs)
    if isinstance(swarm, cls) or not isinstance(swarm, alias.__origin__):
        return swarm
    if is_typed(type(swarm)):
        raise typed_twice(alias)
    # `__new__` has chosen a class of its own, so Python has not called `__init__`.
    retype(swarm, cls.__swarm_element__)
    type(swarm).__init__(swarm, *args, **kwargs)
    return swarm


def typed_twice(alias: object) -> ElementTypeError:
    return ElementTypeError(f"the element type is given twice, in {alias!r} and in of=: remove one")


def typed_as(swarm: object, new: V) -> V:
    """Give `new` the element type of `swarm`, if the user's code that made `new` has lost it."""
    element, is_swarm = element_or_none(swarm), hasattr(new, "__declared__")
    if is_typed(type(swarm)) and is_swarm and element_or_none(new) is not element:
        retype(new, element)
    return new


def take_alias(swarm: object, alias: Any) -> None:
    """Give `swarm` the element type of `alias`, if that is an alias that names one."""
    if hasattr(get_origin(alias), "__declared__"):
        declared = declared_by(alias)
        if not is_left_to_class(alias, declared):
            retype(swarm, declared)
