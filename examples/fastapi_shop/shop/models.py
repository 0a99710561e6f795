"""The models, with scopes for statements and group methods for rows."""

# ruff: noqa: RUF012  # SQLAlchemy declares __mapper_args__ without ClassVar.

from datetime import date, timedelta
from typing import Self

from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship, selectinload

from swarm_types import Group, groupmethod, groupproperty
from swarm_types.sqlalchemy import RelatedList, SwarmSelect

PAGE_SIZE = 2


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)

    @groupmethod
    def page(cls, rows: SwarmSelect[Self], number: int) -> SwarmSelect[Self]:
        return rows.order_by(cls.id).limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE)


class Line(Base):
    __tablename__ = "line"

    invoice_id: Mapped[int] = mapped_column(ForeignKey("invoice.id"))
    cents: Mapped[int]

    @groupproperty
    def total(cls, lines: Group[Self]) -> int:
        return sum(line.cents for line in lines)


class Invoice(Base):
    __tablename__ = "invoice"
    __mapper_args__ = {"polymorphic_on": "kind", "polymorphic_identity": "invoice"}

    kind: Mapped[str]
    due: Mapped[date]
    is_paid: Mapped[bool] = mapped_column(default=False)
    lines: Mapped[RelatedList[Line]] = relationship(cascade="all, delete-orphan")

    @groupmethod
    def overdue(cls, invoices: SwarmSelect[Self], today: date) -> SwarmSelect[Self]:
        return invoices.where(~cls.is_paid, cls.due < today)

    @groupmethod
    def with_lines(cls, invoices: SwarmSelect[Self]) -> SwarmSelect[Self]:
        return invoices.options(selectinload(cls.lines))


class Deposit(Invoice):
    """It must be paid before the day on which it is due."""

    __mapper_args__ = {"polymorphic_identity": "deposit"}

    @groupmethod
    def overdue(cls, invoices: SwarmSelect[Self], today: date) -> SwarmSelect[Self]:
        return super().overdue(invoices, today + timedelta(days=1))
