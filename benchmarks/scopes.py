"""What a scope on a SQLAlchemy statement costs, against the classmethod call that it replaces."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import sqlalchemy
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from swarm_types import groupmethod
from swarm_types.sqlalchemy import SwarmSelect, select

from .measure import Row, ratio, statement


class Base(DeclarativeBase): ...


class Order(Base):
    __tablename__ = "orders"

    id: Mapped[int] = mapped_column(primary_key=True)
    cents: Mapped[int]

    @groupmethod
    def above(cls, orders: SwarmSelect[Self], cents: int) -> SwarmSelect[Self]:
        return orders.where(cls.cents > cents)

    @groupmethod
    def recent(cls, orders: SwarmSelect[Self]) -> SwarmSelect[Self]:
        return orders.order_by(cls.id.desc()).limit(10)

    @classmethod
    def plain_above(cls, orders: Any, cents: int) -> Any:
        return orders.where(cls.cents > cents)

    @classmethod
    def plain_recent(cls, orders: Any) -> Any:
        return orders.order_by(cls.id.desc()).limit(10)


def _chain() -> object:
    return select(Order).above(5).recent()


def _compiled_chain() -> object:
    return sqlalchemy.select(Order).above(5).recent()


def _plain_chain() -> object:
    return Order.plain_recent(Order.plain_above(sqlalchemy.select(Order), 5))


def _fetching(session: Session, make: Callable[[], Any]) -> Callable[[], object]:
    return lambda: session.scalars(make()).all()


def rows() -> Iterator[Row]:
    engine = sqlalchemy.create_engine("sqlite://")
    Base.metadata.create_all(engine)
    session = Session(engine)
    session.add_all(Order(cents=cents) for cents in range(100))
    session.commit()

    def against_classmethods(what: str, job: object, plain: object) -> Row:
        figure = ratio(statement("job()", job=job), statement("job()", job=plain))
        return Row(what, "classmethod calls", figure, 1.3)

    ours, theirs = select(Order), sqlalchemy.select(Order)
    yield against_classmethods(
        "one scope", lambda: ours.above(5), lambda: Order.plain_above(theirs, 5)
    )
    yield against_classmethods(
        "one scope, compiled", lambda: theirs.above(5), lambda: Order.plain_above(theirs, 5)
    )
    for name, chain in ("", _chain), (", compiled", _compiled_chain):
        yield against_classmethods(f"select and two scopes{name}", chain, _plain_chain)
        fetching, plain = _fetching(session, chain), _fetching(session, _plain_chain)
        yield against_classmethods(f"the same, fetching 10 rows{name}", fetching, plain)
