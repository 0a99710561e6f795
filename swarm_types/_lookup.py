"""Which group method a name means for an element type.

`swarm_types_mypy.model.lookup` is the same lookup over mypy's classes.
"""

from _thread import RLock
from collections.abc import Sequence
from itertools import pairwise
from keyword import iskeyword
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from ._compat import ipython, mypyc
from ._definition import Definition, check_family, share_marks, two_overrides
from ._element_type import lineage
from ._rivals import Answer, Answers, Candidate, Choice, caller_of, holdings

Table = dict[str, list[Definition]]

lock = RLock()
unclaimed: WeakSet[Any] = WeakSet()
"""The group methods that no class has yet claimed through `__set_name__`."""
_own: WeakKeyDictionary[type, Table] = WeakKeyDictionary()
_owners: dict[str, WeakKeyDictionary[type, None]] = {}
_inherited: WeakKeyDictionary[type, Table] = WeakKeyDictionary()
_answers: WeakKeyDictionary[type, dict[str, Answers]] = WeakKeyDictionary()


def own(cls: type, name: str) -> list[Definition]:
    """Return the definitions of `name` that `cls` itself has."""
    return _own.get(cls, {}).get(name, [])


def owners(name: str) -> list[type]:
    """Return the classes that have a definition of `name`, the oldest first."""
    with lock:
        return list(_owners.get(name, ()))


def define(cls: type, new: Definition, replaces: Sequence[Definition] = ()) -> None:
    """Give `cls` a group method, unless it clashes with one that `cls` has.

    Definitions from two modules do not clash here if one is an extension that is unrelated to the
    other. They may come from different libraries, so the caller's variables decide between them.
    """
    with lock:
        for base in lineage(cls):
            for old in own(base, new.name):
                are_rivals = old.home != new.home and (old.function or new.function)
                if old not in replaces and (old.family == new.family or not are_rivals):
                    check_family(cls, old, new)
        kept = [old for old in own(cls, new.name) if old not in replaces]
        for old in kept if new.function else ():
            if old.home == new.home:
                raise two_overrides(cls, old, new)
        _own.setdefault(cls, {})[new.name] = [new, *kept]
        _owners.setdefault(new.name, WeakKeyDictionary())[cls] = None
        forget()


def forget() -> None:
    """Drop all that was derived from the definitions, as there is a new one."""
    _inherited.clear()
    _answers.clear()


def definitions(element: type) -> Table:
    """Return each name's definitions along the lineage of `element`, the nearest first."""
    table = _inherited.get(element)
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
                share_marks(*_written(element, found))
            _inherited[element] = table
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
    """Claim the methods that `setattr` has put into `cls`, as that calls no `__set_name__`.

    Class decorators fill a class so, as does `NamedTuple` before Python 3.13.
    """
    namespace = dict(vars(cls))
    if issubclass(cls, tuple):  # A mock may already stand in the place of a NamedTuple's method.
        for method in unclaimed:
            attribute = method.__name__
            home = (cls.__module__, f"{cls.__qualname__}.{attribute}")
            is_patched = not isinstance(namespace.get(attribute, method), classmethod)
            if is_patched and (method.__module__, method.__qualname__) == home:
                namespace[attribute] = method
    for attribute, value in namespace.items():
        method = mypyc.unwrapped(value)
        if _is_unclaimed(method):
            method.__set_name__(cls, attribute)
        elif type(method) in (classmethod, staticmethod, property):
            _refuse_wrapped(cls, attribute, method)


def _is_unclaimed(value: object) -> bool:
    return issubclass(type(value), classmethod) and value in unclaimed


def _refuse_wrapped(cls: type, attribute: str, wrapper: Any) -> None:
    if _is_unclaimed(wrapper.fget if type(wrapper) is property else wrapper.__func__):
        raise TypeError(
            f"group method {cls.__name__}.{attribute} is under @{type(wrapper).__name__}: "
            "leave only @groupmethod or @groupproperty"
        )


def _find_reloaded(cls: type) -> None:
    for attribute, newer in ipython.reloaded_methods(cls):
        for new, *_ in list(_own.get(newer, {}).values()):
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
        return rival_for(caller_of(name), element, name, receiver).definition
    return _nearest(element, found)


def _nearest(element: type, found: list[Definition]) -> Definition:
    for new, old in pairwise(found):
        check_family(element, old, new)
    return found[0]


def has_rivals(element: type, name: str) -> bool:
    """Tell if what `name` means for `element` depends on the module that asks."""
    found = definitions(element).get(name, ())
    if len(found) < 2 or not any(one.function for one in found):
        return False
    has_twins = (len(own(base, name)) > 1 for base in lineage(element))
    return any(one.family != found[0].family for one in found) or any(has_twins)


def rival_for(caller: FrameType, element: type, name: str, receiver: object) -> Answer:
    """Return the one of several rivals that `caller` means."""
    with lock:
        answers = _answers.setdefault(element, {}).setdefault(name, Answers())
        if known := answers.get(caller):
            return known
        candidates = [Candidate(base, one) for base in lineage(element) for one in own(base, name)]
    size = len(caller.f_globals)
    choice = Choice(element, candidates, list(holdings(caller)))
    counted = choice.counted()
    if not counted:
        raise AttributeError(
            f"{type(receiver).__name__!r} object has no attribute {name!r} here, as "
            f"{' and '.join(one.label for _, one in candidates[::-1])} extend {element.__name__} "
            'with it: import the module of one of them where the call stands, with "# noqa: F401" '
            "so that no linter removes the import",
            name=name,
            obj=receiver,
        )
    chosen = _nearest(element, counted)
    answer = Answer(chosen, choice.reason_for(chosen), size)
    answers.set(caller, answer)
    return answer


def is_identifier(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not iskeyword(name)
