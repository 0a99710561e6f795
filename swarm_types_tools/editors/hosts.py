"""The hosts: classes of the standard library and SQLAlchemy on which editors find group methods.

In the copy of typeshed, each host gains a base, such as `OnList`. The project's stub defines those
bases, and so it alone decides which group methods a host has. A copy and a stub may come from
different releases, so never rename a base.
"""

from typing import NamedTuple


class Host(NamedTuple):
    base: str
    classes: list[str]
    """By full name. The first stands for the others."""

    @property
    def name(self) -> str:
        return self.classes[0].rpartition(".")[2]


_ITERTOOLS = "accumulate chain compress cycle dropwhile filterfalse islice repeat starmap takewhile"

LAZY_ITERATOR = Host(
    "OnLazyIterator",
    [
        *(f"builtins.{name}" for name in ("filter", "map", "reversed")),
        *(f"itertools.{name}" for name in _ITERTOOLS.split()),
    ],
)
"""These inherit `Iterator` in mypy's typeshed, and nothing in pyright's."""

STANDARD_HOSTS = [
    Host("OnList", ["builtins.list"]),
    Host("OnTuple", ["builtins.tuple"]),
    Host("OnDeque", ["collections.deque"]),
    Host("OnSequence", ["typing.Sequence"]),
    Host("OnSet", ["builtins.set"]),
    Host("OnFrozenSet", ["builtins.frozenset"]),
    Host("OnKeysView", ["typing.KeysView"]),
    Host("OnAbstractSet", ["typing.AbstractSet"]),
    Host("OnValuesView", ["typing.ValuesView"]),
    Host("OnDict", ["builtins.dict"]),
    Host("OnMapping", ["typing.Mapping"]),
    Host("OnCollection", ["typing.Collection"]),
    Host("OnGenerator", ["typing.Generator"]),
    Host("OnIterator", ["typing.Iterator"]),
    Host("OnIterable", ["typing.Iterable"]),
    LAZY_ITERATOR,
    Host("OnAsyncGenerator", ["typing.AsyncGenerator"]),
    Host("OnAsyncIterator", ["typing.AsyncIterator"]),
    Host("OnAsyncIterable", ["typing.AsyncIterable"]),
]

SELECT = Host("OnSelect", ["sqlalchemy.sql.selectable.Select"])

LIBRARY_HOSTS = [
    Host("OnScalarResult", ["sqlalchemy.engine.result.ScalarResult"]),
    Host("OnAsyncScalarResult", ["sqlalchemy.ext.asyncio.result.AsyncScalarResult"]),
    SELECT,
]
"""These have elements, and no standard host among their bases."""

HOSTS = [*STANDARD_HOSTS, *LIBRARY_HOSTS]

NAMED_TUPLE = Host("OnNamedTuple", ["typing.NamedTuple"])
"""This base only repeats the names that tuples have, without their types.

pyright would otherwise report a field with the name of a group method as a faulty override.
"""
