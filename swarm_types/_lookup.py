"""Which group method a name means for an element type.

`swarm_types_mypy.model.lookup` is the same lookup over mypy's classes.
"""

from _thread import RLock
from collections.abc import Callable, Sequence
from inspect import getattr_static
from itertools import pairwise
from keyword import iskeyword
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet


class Definition(NamedTuple):
    """One `@group` or `@extend`. It never refers to its class, so tables keep none alive."""

    name: str
    attribute: str
    is_property: bool
    label: str
    family: object
    """Equal for a definition and its overrides."""
    function: Callable[..., Any] | None = None
    """An extension's function. A method is bound anew at each call, so that patches count."""
    module_run: object = None
    """For an extension, what tells one run of its module from another."""

    def method(self, element: type) -> Callable[..., Any]:
        """Return what to call with the receiver as its first argument."""
        return self.function or getattr(element, self.attribute)


Table = dict[str, list[Definition]]

lock = RLock()
unclaimed: WeakSet[Any] = WeakSet()
"""What `@group` has made, and no class has yet claimed through `__set_name__`."""
_own: WeakKeyDictionary[type, Table] = WeakKeyDictionary()
inherited: WeakKeyDictionary[type, Table] = WeakKeyDictionary()


def own(cls: type, name: str) -> list[Definition]:
    """Return the definitions of `name` that `cls` itself has."""
    return _own.get(cls, {}).get(name, [])


def define(cls: type, new: Definition, replaces: Sequence[Definition] = ()) -> None:
    """Give `cls` a group method, unless it clashes with one that `cls` has."""
    with lock:
        for base in cls.__mro__:
            for old in own(base, new.name):
                if old not in replaces:
                    _check_family(cls, old, new)
        kept = [old for old in own(cls, new.name) if old not in replaces]
        if kept and new.function:
            raise TypeError(
                f"group method {new.name!r} of {cls.__name__} has two overrides, "
                f"{kept[0].label} and {new.label}: remove one"
            )
        _own.setdefault(cls, {})[new.name] = [new, *kept]
        inherited.clear()


def definitions(element: type) -> Table:
    """Return each name's definitions along the MRO of `element`, the nearest first."""
    table = inherited.get(element)
    if table is None:
        with lock:
            table = {}
            for base in element.__mro__:
                if unclaimed:
                    _find_unclaimed(base)
                for name, found in _own.get(base, {}).items():
                    table.setdefault(name, []).extend(found)
            for found in table.values():
                _share_attributes(getattr_static(element, found[0].attribute, None))
            inherited[element] = table
    return table


def _find_unclaimed(cls: type) -> None:
    # NamedTuple before 3.13, class decorators and cloudpickle all fill a class by setattr().
    namespace = dict(vars(cls))
    if issubclass(cls, tuple):
        for method in unclaimed:
            attribute = method.__name__
            home = (cls.__module__, f"{cls.__qualname__}.{attribute}")
            is_patched = not isinstance(namespace.get(attribute, method), classmethod)
            if is_patched and (method.__module__, method.__qualname__) == home:
                namespace[attribute] = method
    for attribute, value in namespace.items():
        if issubclass(type(value), classmethod) and value in unclaimed:
            value.__set_name__(cls, attribute)


def _share_attributes(method: Any) -> None:
    # In a class body, `purge.alters_data = True` lands on the classmethod, where nobody reads it.
    if issubclass(type(method), classmethod) and hasattr(method.__func__, "__dict__"):
        marks = {key: value for key, value in vars(method).items() if not key.startswith("__")}
        vars(method.__func__).update(marks)


def lookup(element: type, name: str, receiver: object) -> Definition:
    """Return the definition that `receiver.name` means for `element`. A clash is a `TypeError`."""
    found = definitions(element).get(name)
    if not found:
        raise AttributeError(
            f"{type(receiver).__name__!r} object has no attribute {name!r}, and its element "
            f"type {element.__name__} has no group method of that name",
            name=name,
            obj=receiver,
        )
    for new, old in pairwise(found):
        _check_family(element, old, new)
    return found[0]


def _check_family(element: type, old: Definition, new: Definition) -> None:
    if old.family != new.family:
        both_extend = old.function and new.function
        fix = "give one overrides= or another name=" if both_extend else "give one another name="
        raise TypeError(
            f"group method {new.name!r} of {element.__name__} has two unrelated definitions, "
            f"{old.label} and {new.label}: {fix}"
        )
    if old.is_property != new.is_property:
        raise TypeError(f"{new.label} must keep property={old.is_property} from {old.label}")


def is_identifier(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not iskeyword(name)
