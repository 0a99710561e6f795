from collections.abc import AsyncIterable, Iterable
from typing import Self, TypeVar

from sqlalchemy import ForeignKey
from sqlalchemy.ext.orderinglist import OrderingList
from sqlalchemy.orm import (
    DeclarativeBase,
    Mapped,
    MappedAsDataclass,
    declared_attr,
    mapped_column,
    relationship,
)

from swarm_types import Group, LazySwarm, groupmethod, groupproperty
from swarm_types.sqlalchemy import RelatedList, RelatedSet, SwarmSelect

M = TypeVar("M")


class ByPosition(RelatedList[M], OrderingList[M]):
    def __init__(self) -> None:
        OrderingList.__init__(self, "position")


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


class HasNotes:
    @declared_attr
    def notes(cls) -> Mapped[RelatedList["Line"]]:
        return relationship("Line", viewonly=True)


class Order(HasNotes, Base):
    __tablename__ = "orders"
    lines: Mapped[RelatedList["Line"]] = relationship(overlaps="steps")
    steps: Mapped[RelatedList["Line"]] = relationship(collection_class=ByPosition, overlaps="lines")
    tags: Mapped[RelatedSet["Tag"]] = relationship(collection_class=RelatedSet)

    def empty(self) -> int:
        self.lines = []
        return self.lines.total()


class Line(Base):
    __tablename__ = "lines"
    position: Mapped[int | None]
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"))

    @groupmethod
    def total(cls, lines: Group[Self]) -> int:
        return len(lines)

    @groupmethod
    def listed(cls, lines: Iterable[Self], limit: int = 10) -> list[Self]:
        return list(lines)[:limit]

    @groupproperty
    def size(cls, lines: Iterable[Self]) -> int:
        return len(list(lines))

    @groupmethod
    async def collected(cls, lines: AsyncIterable[Self], limit: int = 10) -> list[Self]:
        return [line async for line in lines][:limit]

    @groupmethod
    def after(cls, lines: SwarmSelect[Self], position: int) -> SwarmSelect[Self]:
        return lines.where(cls.position > position)

    @groupmethod
    def later(cls, lines: SwarmSelect[Self]) -> SwarmSelect[Self]:
        return lines.after(0).order_by(cls.position)

    @groupmethod
    def model(cls, lines: LazySwarm[Self]) -> type[Self]:
        return cls

    @groupmethod
    def table(cls, lines: object) -> str:
        return cls.__name__


class Gift(Line): ...


class Tag(Base):
    __tablename__ = "tags"
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"))

    @groupmethod
    def caption(cls, tags: Group[Self]) -> str:
        return "tag" * len(tags)


class Record(MappedAsDataclass, DeclarativeBase): ...


class Item(Record):
    __tablename__ = "items"
    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    cart_id: Mapped[int] = mapped_column(ForeignKey("carts.id"), init=False)

    @groupmethod
    def weight(cls, items: Group[Self]) -> int:
        return len(items)


class Cart(Record):
    __tablename__ = "carts"
    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    items: Mapped[RelatedList[Item]] = relationship(default_factory=list)
    seen: Mapped[RelatedList[Item]] = relationship(default_factory=RelatedList, viewonly=True)

    @classmethod
    def of(cls, item: Item) -> Self:
        return cls(items=[item])
