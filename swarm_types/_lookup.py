"""Which group method a name means for an element type.

`swarm_types_mypy.model.lookup` is the same lookup over mypy's classes.
"""

from _thread import RLock
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from keyword import iskeyword
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from ._compat import ipython, mypyc
from ._definition import Definition, check_family, share_marks, two_overrides
from ._element_type import lineage
from ._rivals import Answer, Answers, Candidate, Choice, caller_of, holdings
from ._structure import NO_ELEMENT, Fit, first_of

Table = dict[str, list[Definition]]

lock = RLock()
unclaimed: WeakSet[Any] = WeakSet()
"""The group methods that no class has yet claimed through `__set_name__`."""
_own: WeakKeyDictionary[type, Table] = WeakKeyDictionary()
_owners: dict[str, WeakKeyDictionary[type, None]] = {}
_structural: Table = {}
_inherited: WeakKeyDictionary[type, Table] = WeakKeyDictionary()
_fitting: WeakKeyDictionary[type, dict[tuple[str, Fit], list[Definition]]] = WeakKeyDictionary()
_answers: WeakKeyDictionary[type, dict[str, Answers]] = WeakKeyDictionary()


def own(cls: type, name: str) -> list[Definition]:
    """Return the definitions of `name` that `cls` itself has."""
    return _own.get(cls, {}).get(name, [])


def owners(name: str) -> list[type]:
    """Return the classes that have a definition of `name`, the oldest first."""
    with lock:
        return list(_owners.get(name, ()))


def structural(name: str) -> list[Definition]:
    """Return the structural extensions of `name`, the newest first."""
    return _structural.get(name, [])


def structural_names() -> list[str]:
    return list(_structural)


def fitting(element: type, name: str, fit: Fit) -> list[Definition]:
    """Return the structural extensions of `name` that `element` fits in this way."""
    if name not in _structural:
        return []
    with lock:
        known = _fitting.setdefault(element, {})
        if (name, fit) not in known:
            found = [one for one in structural(name) if one.shape and one.shape.fit(element) is fit]
            known[name, fit] = _once_each(found)
        return known[name, fit]


def taking(items: Collection[object], name: str) -> list[Definition]:
    """Return the structural extensions of `name` that all of `items` fit."""
    found = [one for one in structural(name) if one.shape and all(map(one.shape.takes, items))]
    return _once_each(found)


def _once_each(found: list[Definition]) -> list[Definition]:
    """One function may stand under several `@extend`."""
    return list({one.family: one for one in found}.values())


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


def define_structural(new: Definition) -> None:
    """Add a structural extension. A clash shows at the lookup, as only that has an element type."""
    with lock:
        _structural[new.name] = [new, *structural(new.name)]
        forget()


def drop(name: str, is_outdated: Callable[[Definition], bool]) -> None:
    """Remove the definitions of `name` that a new one replaces, whatever they have extended."""
    with lock:
        for table in [_structural, *(_own[cls] for cls in owners(name))]:
            if kept := [old for old in table.get(name, ()) if not is_outdated(old)]:
                table[name] = kept
            else:
                table.pop(name, None)
        forget()


def forget() -> None:
    """Drop all that was derived from the definitions, as there is a new one."""
    _inherited.clear()
    _fitting.clear()
    _answers.clear()


def definitions(element: type) -> Table:
    """Return each name's definitions along the lineage of `element`, the nearest first.

    After them come the structural extensions whose members `element` declares.
    """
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
            for name in _structural:
                if found := fitting(element, name, Fit.DECLARED):
                    table.setdefault(name, []).extend(found)
            for found in table.values():
                share_marks(*_written(element, found))
            _inherited[element] = table
    return table


def names(element: type, receiver: object) -> set[str]:
    """Return the names that `element`, or else the first element of `receiver`, shows."""
    found = set(definitions(element))
    if _structural and (first := first_of(receiver)) is not NO_ELEMENT:
        found.update(name for name in names_taking([first]) if fitting(element, name, Fit.OPEN))
    return found


def names_taking(items: Collection[object]) -> list[str]:
    """Return the names of the structural extensions that `items` fit. No `__getattr__` runs."""
    if any(hasattr(type(item), "__getattr__") for item in items):
        return []
    return [name for name in structural_names() if taking(items, name)]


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
        if undeclared := _undeclared(element, name, receiver):
            return choose(element, undeclared, receiver)
        raise AttributeError(
            f"{type(receiver).__name__!r} object has no attribute {name!r}, and its element "
            f"type {element.__name__} has no group method of that name",
            name=name,
            obj=receiver,
        )
    if has_rivals(element, name):
        return rival_for(caller_of(name), element, name, receiver).definition
    return _nearest(element, found)


def _undeclared(element: type, name: str, receiver: object) -> list[Definition]:
    """Return the structural extensions that `element` leaves open, and its first element fits."""
    found = fitting(element, name, Fit.OPEN)
    first = first_of(receiver) if found else NO_ELEMENT
    return found if first is NO_ELEMENT else [one for one in taking([first], name) if one in found]


def choose(element: type, found: list[Definition], receiver: object) -> Definition:
    """Return the one that the caller means, of the structural extensions `found`."""
    if len(found) == 1:
        return found[0]
    candidates = [Candidate(object, one) for one in found]
    choice = Choice(element, candidates, list(holdings(caller_of(found[0].name))))
    return _chosen(choice, receiver)


def _nearest(element: type, found: list[Definition]) -> Definition:
    for new, old in pairwise(found):
        check_family(element, old, new)
    return found[0]


def has_rivals(element: type, name: str) -> bool:
    """Tell if what `name` means for `element` depends on the module that asks."""
    found = definitions(element).get(name, ())
    if name in _structural and _open_rivals(element, found):
        return True
    if len(found) < 2 or not any(one.function for one in found):
        return False
    has_twins = (len(own(base, name)) > 1 for base in lineage(element))
    return any(one.family != found[0].family for one in found) or any(has_twins)


def _open_rivals(element: type, found: Sequence[Definition]) -> list[Definition]:
    """Return the extensions that `element` leaves open, and a caller may hold without `found`."""
    if not (found and all(one.function for one in found)):
        return []
    return [
        other
        for other in fitting(element, found[0].name, Fit.OPEN)
        if all(other.home != one.home and other.family != one.family for one in found)
    ]


def rival_for(caller: FrameType, element: type, name: str, receiver: object) -> Answer:
    """Return the one of several rivals that `caller` means."""
    with lock:
        answers = _answers.setdefault(element, {}).setdefault(name, Answers())
        if known := answers.get(caller):
            return known
        candidates = [Candidate(base, one) for base in lineage(element) for one in own(base, name)]
        candidates += [Candidate(object, one) for one in fitting(element, name, Fit.DECLARED)]
        undeclared = _open_rivals(element, [one for _, one in candidates])
    size = len(caller.f_globals)
    choice = Choice(element, candidates, list(holdings(caller)))
    fallback = choice._replace(candidates=[Candidate(object, one) for one in undeclared])
    if fallback.closeness() > choice.closeness():
        choice = fallback
    chosen = _chosen(choice, receiver)
    answer = Answer(chosen, choice.reason_for(chosen), size)
    answers.set(caller, answer)
    return answer


def _chosen(choice: Choice, receiver: object) -> Definition:
    element, candidates = choice.element, choice.candidates
    name, counted = candidates[0].definition.name, choice.counted()
    if not counted:
        raise AttributeError(
            f"{type(receiver).__name__!r} object has no attribute {name!r} here, as "
            f"{' and '.join(one.label for _, one in candidates[::-1])} extend {element.__name__} "
            'with it: import the module of one of them where the call stands, with "# noqa: F401" '
            "so that no linter removes the import",
            name=name,
            obj=receiver,
        )
    return _nearest(element, counted)


def is_identifier(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not iskeyword(name)
