"""Gives a query set that Django has made plain the class that its type promises."""

from functools import cache
from typing import Any


def converted(rows: Any, kind: type) -> Any:
    """Return the query set `rows` as an instance of `kind`, with its query and its fetched rows."""
    if isinstance(rows, kind):
        return rows
    given: type = type(rows)
    new = _heir(kind, given)(model=rows.model)
    # A library's query set may count on its own classes for these two.
    iterable_class = _narrower(new._iterable_class, rows._iterable_class)
    query = rows.query.clone()
    query.__class__ = _narrower(type(new.query), type(query))
    vars(new).update(vars(rows), _query=query, _iterable_class=iterable_class)
    return new


def _narrower(wanted: type, given: type) -> type:
    return wanted if issubclass(wanted, given) else given


@cache
def _heir(kind: type, other: type) -> Any:
    """Return a class that inherits both, so that `other` loses no method, such as a soft delete."""
    if issubclass(kind, other):
        return kind

    def reduce(rows: Any) -> tuple[Any, ...]:
        return restore, (kind, other), rows.__getstate__()

    return type(kind.__name__, (kind, other), {"__module__": kind.__module__, "__reduce__": reduce})


def restore(kind: type, other: type) -> Any:
    """Pickles call this by name, so it must stay."""
    return object.__new__(_heir(kind, other))
