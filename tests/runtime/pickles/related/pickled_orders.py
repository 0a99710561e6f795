"""Models with each kind of relationship. The frozen pickles beside this file name them."""

from __future__ import annotations

from typing import TypeVar

from sqlalchemy import Column, ForeignKey, Table
from sqlalchemy.ext.associationproxy import association_proxy
from sqlalchemy.ext.asyncio import AsyncAttrs
from sqlalchemy.ext.orderinglist import OrderingList
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from swarm_types import Chainable, groupmethod
from swarm_types.sqlalchemy import RelatedList, RelatedSet

M = TypeVar("M")


class ByPosition(RelatedList[M], OrderingList[M]):
    def __init__(self) -> None:
        OrderingList.__init__(self, "position")


class Base(AsyncAttrs, Chainable, DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)

    @groupmethod
    def roll(cls, rows):
        return cls.__name__, sorted(row.id for row in rows)


class Tag(Base):
    __tablename__ = "tags"
    orders: Mapped[RelatedList[Order]] = relationship(secondary="tagging", back_populates="tags")


Label = Tag  # SQLAlchemy's registry does not know this name.

Table(
    "tagging",
    Base.metadata,
    Column("order_id", ForeignKey("orders.id")),
    Column("tag_id", ForeignKey("tags.id")),
)


class Order(Base):
    __tablename__ = "orders"
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("orders.id"))

    lines: Mapped[RelatedList[Line]] = relationship(
        back_populates="order", cascade="all, delete-orphan", order_by="Line.id"
    )
    gifts: Mapped[RelatedList[Line]] = relationship("Gift", viewonly=True)
    tags: Mapped[RelatedSet[Label]] = relationship(secondary="tagging", back_populates="orders")
    parts: Mapped[RelatedList[Order]] = relationship()
    steps: Mapped[RelatedList[Step]] = relationship(
        collection_class=ByPosition, order_by="Step.position"
    )
    line_ids = association_proxy("lines", "id", creator=lambda id: Line(id=id))


class Line(Base):
    __tablename__ = "lines"
    __mapper_args__ = {"polymorphic_on": "kind", "polymorphic_identity": "line"}  # noqa: RUF012
    kind: Mapped[str]
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"))
    order: Mapped[Order] = relationship(back_populates="lines")


class Gift(Line):
    __mapper_args__ = {"polymorphic_identity": "gift"}  # noqa: RUF012

    @classmethod
    def roll(cls, rows):
        return "wrapped", sorted(row.id for row in rows)


class Step(Base):
    __tablename__ = "steps"
    position: Mapped[int]
    order_id: Mapped[int | None] = mapped_column(ForeignKey("orders.id"))


def sample():
    return Order(
        id=1,
        lines=[Line(id=1), Line(id=2), Gift(id=3)],
        tags={Tag(id=1), Tag(id=2)},
        parts=[Order(id=2)],
        steps=[Step(id=2), Step(id=1)],
    )
