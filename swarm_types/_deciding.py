"""The lookup by elements, for a plain collection whose element type is unknown or wrong."""

from collections.abc import Iterable
from typing import Any

from . import _lookup
from ._candidates import Candidates
from ._element_type import container_of, shared_classes
from ._forwarder import Binder

_EMPTY: Any = object()


def has_method(cls: type, name: str) -> bool:
    # A metaclass may leave its classes unhashable. Such a class is in none of our tables.
    return type(cls).__hash__ is not None and name in _lookup.definitions(cls)


def binder_for(items: Any, candidates: Candidates, missing: AttributeError) -> Binder | None:
    """Return what binds the group method that the elements decide on, if there is one.

    Otherwise the caller raises `missing`, which is Python's own error. It may have gained advice.
    """
    element, advice = _start_of_lookup(items, candidates)
    if element is not None:
        return Binder(
            element, _lookup.lookup(element, candidates.name, items), is_found_again=False
        )
    if advice:
        missing.args = (f"{missing}; {advice}",)
    return None


def _start_of_lookup(items: Any, candidates: Candidates) -> tuple[type | None, str | None]:
    """Return the class at which the lookup starts, or else any advice for the user."""
    name = candidates.name
    if hasattr(type(items), "__next__"):
        return None, candidates.advice("it is an iterator")
    if not hasattr(type(items), "__len__"):  # Its `__iter__` may work only once, or never end.
        return None, None
    try:
        first = next(iter(items), _EMPTY)
    except TypeError:  # An instance of an iterable class may refuse, as a scalar array does.
        return None, None
    if first is _EMPTY:
        only = candidates.only_owner()
        return only, None if only else candidates.advice("it is empty")
    if has_method(type(first), name):
        shared = shared_class(set(map(type, items)), name)
        if has_method(shared, name):
            return shared, None
    elif not has_method(first.__class__, name):
        return None, None
    # A proxy, or a mock with a spec, gives another class as its own. Asking for that is slower.
    classes = {item.__class__ for item in items}
    shared = shared_class(classes, name)
    return (shared, None) if has_method(shared, name) else (None, _unrelated(classes))


def shared_class(classes: Iterable[type], name: str) -> type:
    """Return the most specific class that `classes` share.

    Of several that are equally specific, only those count that have the group method `name`. If
    that leaves more than one, the search goes on above them.
    """
    shared: list[type] = list(set(map(container_of, classes)))
    while len(shared) > 1:
        shared = shared_classes(shared)
        shared = [base for base in shared if has_method(base, name)] or shared[:1]
    return shared[0]


def _unrelated(classes: set[type]) -> str:
    names = sorted(cls.__name__ for cls in classes)
    is_redefined = len({(cls.__module__, cls.__qualname__) for cls in classes}) < len(classes)
    fix = "make them anew, as a class was defined again" if is_redefined else "split them by class"
    return f"its elements ({', '.join(names)}) share no class that has this group method: {fix}"
