"""The lookup by elements, for a plain collection whose element type is unknown or wrong."""

from collections.abc import Iterable
from typing import Any

from . import _lookup
from ._candidates import Candidates
from ._element_type import container_of, shared_classes
from ._forwarder import Binder, skipped

_EMPTY: Any = object()


def has_method(cls: type, name: str) -> bool:
    # A metaclass may leave its classes unhashable. Such a class is in none of our tables.
    return type(cls).__hash__ is not None and name in _lookup.definitions(cls)


@skipped
def group_call(items: Any, candidates: Candidates, missing: AttributeError) -> Any:
    """Return the attribute that `items` lacks, as the elements decide it.

    If they have no such group method, raise `missing`, which is Python's own error.
    """
    element = _start_of_lookup(items, candidates, missing)
    found = _lookup.lookup(element, candidates.name, items)
    return Binder(element, found, is_found_again=False).__get__(items)


def _start_of_lookup(items: Any, candidates: Candidates, missing: AttributeError) -> type:
    name = candidates.name
    if hasattr(type(items), "__next__"):
        raise _with(missing, candidates.advice("it is an iterator"))
    if not hasattr(type(items), "__len__"):  # Its `__iter__` may work only once, or never end.
        raise missing
    try:
        first = next(iter(items), _EMPTY)
    except TypeError:  # An instance of an iterable class may refuse, as a scalar array does.
        raise missing from None
    if first is _EMPTY:
        if only := candidates.only_owner():
            return only
        raise _with(missing, candidates.advice("it is empty"))
    if has_method(type(first), name):
        shared = shared_class(set(map(type, items)), name)
        if has_method(shared, name):
            return shared
    elif not has_method(first.__class__, name):
        raise missing
    # A proxy, or a mock with a spec, gives another class as its own. Asking for that is slower.
    classes = {item.__class__ for item in items}
    shared = shared_class(classes, name)
    if has_method(shared, name):
        return shared
    listed = ", ".join(sorted(cls.__name__ for cls in classes))
    raise _with(
        missing,
        f"its elements ({listed}) share no class that has this group method: split them by class",
    )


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


def _with(missing: AttributeError, advice: str | None) -> AttributeError:
    if advice:
        missing.args = (f"{missing}; {advice}",)
    return missing
