"""`select`, with the overloads that keep the type of each selected column."""

# A model is also an item, so the first overload overlaps with the others on purpose.
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false

from __future__ import annotations

from typing import Any, TypeAlias, TypeVar, overload

from sqlalchemy.orm.util import AliasedClass
from sqlalchemy.sql.elements import SQLCoreOperations
from sqlalchemy.sql.roles import TypedColumnsClauseRole

from ._statements import SwarmSelect
from ._typing import SelectOf, SelectOfAlias

T1 = TypeVar("T1")
T2 = TypeVar("T2")
T3 = TypeVar("T3")
T4 = TypeVar("T4")
T5 = TypeVar("T5")
T6 = TypeVar("T6")
T7 = TypeVar("T7")
T8 = TypeVar("T8")
T9 = TypeVar("T9")
T10 = TypeVar("T10")

Item: TypeAlias = "TypedColumnsClauseRole[T1] | SQLCoreOperations[T1] | type[T1]"
"""A model or a column whose values have the type `T1`."""


@overload
def select(model: type[T1], /) -> SwarmSelect[T1]: ...
@overload
def select(alias: AliasedClass[T1], /) -> SelectOfAlias[T1]: ...
@overload
def select(a: Item[T1], /) -> SelectOf[T1]: ...
@overload
def select(a: Item[T1], b: Item[T2], /) -> SelectOf[T1, T2]: ...
@overload
def select(a: Item[T1], b: Item[T2], c: Item[T3], /) -> SelectOf[T1, T2, T3]: ...
@overload
def select(a: Item[T1], b: Item[T2], c: Item[T3], d: Item[T4], /) -> SelectOf[T1, T2, T3, T4]: ...
@overload
def select(
    a: Item[T1], b: Item[T2], c: Item[T3], d: Item[T4], e: Item[T5], /
) -> SelectOf[T1, T2, T3, T4, T5]: ...
@overload
def select(
    a: Item[T1], b: Item[T2], c: Item[T3], d: Item[T4], e: Item[T5], f: Item[T6], /
) -> SelectOf[T1, T2, T3, T4, T5, T6]: ...
@overload
def select(
    a: Item[T1], b: Item[T2], c: Item[T3], d: Item[T4], e: Item[T5], f: Item[T6], g: Item[T7], /
) -> SelectOf[T1, T2, T3, T4, T5, T6, T7]: ...
@overload
def select(
    a: Item[T1],
    b: Item[T2],
    c: Item[T3],
    d: Item[T4],
    e: Item[T5],
    f: Item[T6],
    g: Item[T7],
    h: Item[T8],
    /,
) -> SelectOf[T1, T2, T3, T4, T5, T6, T7, T8]: ...
@overload
def select(
    a: Item[T1],
    b: Item[T2],
    c: Item[T3],
    d: Item[T4],
    e: Item[T5],
    f: Item[T6],
    g: Item[T7],
    h: Item[T8],
    i: Item[T9],
    /,
) -> SelectOf[T1, T2, T3, T4, T5, T6, T7, T8, T9]: ...
@overload
def select(
    a: Item[T1],
    b: Item[T2],
    c: Item[T3],
    d: Item[T4],
    e: Item[T5],
    f: Item[T6],
    g: Item[T7],
    h: Item[T8],
    i: Item[T9],
    j: Item[T10],
    /,
) -> SelectOf[T1, T2, T3, T4, T5, T6, T7, T8, T9, T10]: ...
@overload
def select(*entities: Any) -> SelectOf[*tuple[Any, ...]]: ...
def select(*entities: Any) -> Any:
    """Make a statement as `sqlalchemy.select` does. If it selects one model, it has its scopes."""
    return SwarmSelect(*entities)
