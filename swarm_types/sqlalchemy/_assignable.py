"""`RelatedList` and `RelatedSet` as type checkers see them, so that a plain one may be assigned.

A relationship gives a swarm, and takes any list or set. But `Mapped` has one type for both, and
each checker needs another way around that.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final, Protocol, TypeVar

from sqlalchemy.orm import Mapped

from .._collections import SwarmList, SwarmSet

__all__ = ["RelatedList", "RelatedSet"]

M = TypeVar("M")
Read_co = TypeVar("Read_co", covariant=True)
Assigned_contra = TypeVar("Assigned_contra", contravariant=True)

MYPY: Final = False
NOT_PYRIGHT: Final = True  # ty and pyrefly know the value of a constant, and pyright does not.

if not TYPE_CHECKING:
    from ._relationships import RelatedList, RelatedSet

elif MYPY:
    from ._relationships import RelatedList, RelatedSet

    class Assignable(Mapped[Read_co], Protocol[Read_co, Assigned_contra]):  # type: ignore[misc]
        """What the plugin makes of `Mapped`. As a protocol, it accepts `relationship()`."""

        def __set__(self, instance: Any, value: Assigned_contra) -> None: ...  # type: ignore[override]

elif NOT_PYRIGHT:
    # ty and pyrefly read a name that may be either as a union with `Any`. Unlike an alias of that
    # union, it can be a base class.
    def _unknown() -> Any: ...

    if _unknown():
        RelatedList = RelatedSet = _unknown()
    else:
        from ._relationships import RelatedList, RelatedSet

else:
    # A plain list or set matches these, as pyright skips the members of a base that is no protocol.
    class RelatedList(SwarmList[M], Protocol[M]):
        """A relationship's list: `lines: Mapped[RelatedList["Line"]] = relationship()`."""

        def extend(self, items: Iterable[M], /) -> None:
            return None

    class RelatedSet(SwarmSet[M], Protocol[M]):
        """A relationship's set: `tags: Mapped[RelatedSet["Tag"]] = relationship()`."""

        def add(self, item: M, /) -> None:
            return None
