"""Which group method a name means for an element type.

`swarm_types_mypy.model.lookup` is the same lookup over mypy's classes.
"""

from _thread import RLock
from collections.abc import Callable, Sequence
from itertools import pairwise
from keyword import iskeyword
from types import MethodType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from . import _marks, _scope
from ._abstract import is_abstract, refusing
from ._element import lineage


class Definition(NamedTuple):
    """One `@group` or `@extend`. It never refers to its class, so tables keep none alive."""

    name: str
    attribute: str
    is_property: bool
    label: str
    family: object
    """A key that a definition shares with its overrides, and with no other definition."""
    home: str
    """The module that defines it, as `_scope.home_of` names it."""
    function: Callable[..., Any] | None = None
    """An extension's function. A method is bound anew at each call, so that patches count."""
    module_run: object = None
    """For an extension, its module's `__spec__`, which changes when the module is reloaded."""

    def method(self, element: type) -> Callable[..., Any]:
        """Return what to call with the receiver as its first argument."""
        method = self.unchecked(element)
        return refusing(method, self.name, element) if is_abstract(method) else method

    def unchecked(self, element: type) -> Callable[..., Any]:
        """Return the method even if it is abstract, which is faster."""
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
    """Give `cls` a group method, unless it clashes with one that `cls` has.

    Definitions from two modules do not clash here if one is an extension that is unrelated to the
    other. They may come from different libraries, so the caller's imports decide between them.
    """
    with lock:
        for base in lineage(cls):
            for old in own(base, new.name):
                are_rivals = old.home != new.home and (old.function or new.function)
                if old not in replaces and (old.family == new.family or not are_rivals):
                    _check_family(cls, old, new)
        kept = [old for old in own(cls, new.name) if old not in replaces]
        for old in kept if new.function else ():
            if old.home == new.home:
                raise _two_overrides(cls, old, new)
        _own.setdefault(cls, {})[new.name] = [new, *kept]
        inherited.clear()


def definitions(element: type) -> Table:
    """Return each name's definitions along the lineage of `element`, the nearest first."""
    table = inherited.get(element)
    if table is None:
        with lock:
            table = {}
            for base in lineage(element):
                if unclaimed:
                    _find_unclaimed(base)
                _find_reloaded(base)
                for name, found in _own.get(base, {}).items():
                    table.setdefault(name, []).extend(found)
            for found in table.values():
                _marks.share(*_written(element, found))
            inherited[element] = table
    return table


def attributes(cls: type) -> set[str]:
    """Return the attribute names of the `@group` methods that `cls` defines or inherits."""
    tables = definitions(cls).values()
    return {one.attribute for found in tables for one in found if not one.function}


def _written(element: type, found: list[Definition]) -> list[object]:
    """Return the nearest of the definitions `found`, and all that it overrides, as written."""
    if found[0].function:
        return [one.function for one in found if one.family == found[0].family]
    attribute = found[0].attribute
    written = [vars(base).get(attribute) for base in element.__mro__]
    return [method for method in written if hasattr(method, "__dict__")]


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
        if type(value) is classmethod and isinstance(value.__func__, classmethod):
            value = value.__func__  # mypyc wraps ours in a plain classmethod.
        if issubclass(type(value), classmethod) and value in unclaimed:
            value.__set_name__(cls, attribute)


def _find_reloaded(cls: type) -> None:
    # IPython's autoreload gives an old class each new classmethod, bound to the new class.
    for attribute, value in list(vars(cls).items()):
        source = value.__self__ if type(value) is MethodType else None
        if isinstance(source, type) and source.__qualname__ == cls.__qualname__:
            for new, *_ in list(_own.get(source, {}).values()):
                if new.attribute == attribute and not own(cls, new.name):
                    define(cls, new)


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
    if has_rivals(element, name):
        found = _in_scope(element, found, receiver)
    for new, old in pairwise(found):
        _check_family(element, old, new)
    return found[0]


def has_rivals(element: type, name: str) -> bool:
    """Tell if what `name` means for `element` depends on the imports of the module that asks."""
    found = definitions(element).get(name, ())
    if len(found) < 2 or not any(one.function for one in found):
        return False
    has_twins = any(len(own(base, name)) > 1 for base in lineage(element))
    return has_twins or any(one.family != found[0].family for one in found)


def _in_scope(element: type, found: list[Definition], receiver: object) -> list[Definition]:
    """Return those of `found` that count for the caller: its extensions, or else the methods."""
    name = found[0].name
    imported = set(_scope.imported_by(_scope.caller_of(name)))
    families = {one.family for one in found if one.function and one.home in imported}
    families = families or {one.family for one in found if not one.function}
    if not families and len({one.family for one in found}) == 1:
        families = {found[0].family}
    counted: list[Definition] = []
    for base in lineage(element):
        here = [one for one in own(base, name) if one.family in families]
        if len(here) > 1 and here[0].function and len(families) == 1:
            # Of two overrides for one class, only one that the caller imports counts.
            here = [one for one in here if one.home in imported]
            if len(here) > 1 and not counted:
                raise _two_overrides(base, here[1], here[0])
        counted += here
    if not counted:
        raise AttributeError(
            f"{type(receiver).__name__!r} object has no attribute {name!r} here, as "
            f"{' and '.join(one.label for one in found[::-1])} extend {element.__name__} with "
            "it: import the module of one of them where the call stands",
            name=name,
            obj=receiver,
        )
    return counted


def _two_overrides(cls: type, old: Definition, new: Definition) -> TypeError:
    return TypeError(
        f"group method {new.name!r} of {cls.__name__} has two overrides, "
        f"{old.label} and {new.label}: remove one"
    )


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
