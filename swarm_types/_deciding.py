"""The lookup by elements, for a plain collection whose element type is unknown or wrong."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from . import _lookup
from ._candidates import Candidates
from ._element_type import container_of, shared_classes
from ._forwarder import Binder
from ._rivals import run_lazy_imports

BUILTINS: frozenset[Any] = frozenset(
    {list, tuple, deque, set, frozenset, dict, type({}.keys()), type({}.values())}
)
"""The collections that can be looked into without running any of the user's code."""

_EMPTY: Any = object()


def has_method(cls: type, name: str) -> bool:
    # A metaclass may leave its classes unhashable. Such a class is in none of our tables.
    return type(cls).__hash__ is not None and name in _lookup.definitions(cls)


class _Undecided(Exception):
    """The elements give no class. The text, if there is any, is advice for the user."""


def binder_for(items: Any, candidates: Candidates, missing: AttributeError) -> Binder | None:
    """Return what binds the group method that the elements decide on, if there is one.

    Otherwise the caller raises `missing`, which is Python's own error. It may have gained advice.
    """
    run_lazy_imports(candidates.name)
    try:
        element = _start_of_lookup(items, candidates)
    except _Undecided as undecided:
        if advice := str(undecided):
            missing.args = (f"{missing}; {advice}",)
        if undecided.__cause__:
            missing.add_note(f"Its elements cannot be read: {undecided.__cause__!r}")
        return None
    return Binder(element, _lookup.lookup(element, candidates.name, items), is_found_again=False)


def _start_of_lookup(items: Any, candidates: Candidates) -> type:
    name = candidates.name
    if hasattr(type(items), "__next__") or hasattr(type(items), "__anext__"):
        raise _Undecided(candidates.advice("it is an iterator"))
    first = _first(items)
    if first is _EMPTY:
        only = candidates.only_owner()
        if only is None:
            raise _Undecided(candidates.advice("it is empty"))
        return only
    if not (has_method(type(first), name) or has_method(first.__class__, name)):
        raise _Undecided
    classes = set(map(type, items))
    if next(iter(items), _EMPTY) is _EMPTY:
        raise _Undecided(candidates.advice("a look at its elements has used them up"))
    shared = shared_class(classes, name)
    if has_method(shared, name):
        return shared
    # A proxy, or a mock with a spec, gives another class as its own. Asking for that is slower.
    classes = {item.__class__ for item in items}
    shared = shared_class(classes, name)
    if has_method(shared, name):
        return shared
    raise _Undecided(_unrelated(classes))


def _first(items: Any) -> object:
    """Return the first element. What has no length may be read only once, and is left alone."""
    if not hasattr(type(items), "__len__"):
        raise _Undecided
    try:
        return next(iter(items), _EMPTY) if len(items) else _EMPTY
    except Exception as error:  # The program expects an AttributeError here, and may catch it.
        raise _Undecided from error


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
