"""Scopes on `swarm_types.sqlalchemy.select`, under plain Python."""

import asyncio
import copy
import subprocess
import sys

import pytest
import sqlalchemy
from sqlalchemy import ForeignKey, Select, create_engine, event, func, lambda_stmt, text, union
from sqlalchemy.engine.interfaces import CacheStats
from sqlalchemy.ext import serializer
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import (
    Bundle,
    DeclarativeBase,
    Mapped,
    Session,
    aliased,
    joinedload,
    mapped_column,
    relationship,
    selectinload,
    subqueryload,
    with_loader_criteria,
    with_polymorphic,
)

from swarm_types import element_type, groupmethod, groupproperty
from swarm_types.sqlalchemy import SwarmSelect, select

pytestmark = pytest.mark.filterwarnings("error::sqlalchemy.exc.SAWarning")


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)

    @groupmethod
    def page(cls, rows, number):
        return rows.order_by(cls.id).limit(2).offset(2 * number)


class Customer(Base):
    __tablename__ = "customer"
    orders: Mapped[list["Order"]] = relationship(back_populates="customer")


class Order(Base):
    __tablename__ = "orders"
    __mapper_args__ = {"polymorphic_on": "kind", "polymorphic_identity": "plain"}  # noqa: RUF012
    kind: Mapped[str]
    cents: Mapped[int]
    is_paid: Mapped[bool]
    customer_id: Mapped[int] = mapped_column(ForeignKey("customer.id"))
    customer: Mapped[Customer] = relationship(back_populates="orders")

    @groupmethod
    def paid(cls, orders):
        return orders.where(cls.is_paid)

    @groupmethod
    def above(cls, orders, cents):
        return orders.paid().where(cls.cents > cents)

    @groupproperty
    def summed(cls, orders):
        return orders.with_only_columns(func.sum(cls.cents))


class Rush(Order):
    __tablename__ = "rush"
    __mapper_args__ = {"polymorphic_identity": "rush"}  # noqa: RUF012
    id: Mapped[int] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    fee_is_paid: Mapped[bool]

    @groupmethod
    def paid(cls, orders):
        return super().paid(orders).where(cls.fee_is_paid)


def rows():
    ann, bo = Customer(id=1), Customer(id=2)
    return [
        Order(id=1, cents=100, is_paid=True, customer=ann),
        Order(id=2, cents=200, is_paid=False, customer=bo),
        Rush(id=3, cents=300, is_paid=True, fee_is_paid=True, customer=ann),
        Rush(id=4, cents=400, is_paid=True, fee_is_paid=False, customer=ann),
    ]


@pytest.fixture
def session():
    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add_all(rows())
        session.commit()
        yield session
    engine.dispose()


def ids(session, statement):
    return sorted(row.id for row in session.scalars(statement).unique())


def test_scopes_and_steps_mix_in_one_chain(session):
    assert ids(session, select(Order).paid().where(Order.id != 3).above(100)) == [4]
    assert ids(session, select(Order).paid().page(1)) == [4]
    assert session.scalar(select(Order).paid().summed) == 800


def test_a_subclass_runs_its_override_also_from_an_inherited_scope(session):
    assert ids(session, select(Rush).paid()) == ids(session, select(Rush).above(0)) == [3]


def test_a_scope_gives_the_sql_of_the_classmethod_and_leaves_its_receiver_alone():
    statement = select(Rush)
    before, scoped = str(statement), statement.above(5)
    assert isinstance(scoped, Select)
    assert scoped.compare(Rush.paid(sqlalchemy.select(Rush)).where(Rush.cents > 5))
    assert str(statement) == before == str(sqlalchemy.select(Rush))


def aliased_subquery():
    return select(aliased(Order, select(Order).above(100).subquery()))


def with_cte():
    paid = select(Order).above(100).cte()
    return select(Order).join(paid, paid.c.id == Order.id)


def customers_who_have(orders):
    return select(Customer).where(orders.where(Order.customer_id == Customer.id).exists())


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: select(Order).join(Order.customer).paid().where(Customer.id == 1), [1, 3, 4]),
        (lambda: select(Order).join(aliased(Customer)).above(300), [4]),
        (aliased_subquery, [3, 4]),
        (with_cte, [3, 4]),
        (lambda: customers_who_have(select(Order).paid()), [1]),
        (
            lambda: select(Customer).where(
                Customer.id.in_(select(Order).paid().with_only_columns(Order.customer_id))
            ),
            [1],
        ),
        (
            lambda: select(Order).from_statement(
                union(select(Order).above(300), select(Order).filter_by(id=2))
            ),
            [2, 4],
        ),
        (lambda: select(Order).from_statement(select(Order).above(300).union(select(Order).paid())),
         [1, 3, 4]),
        (lambda: select(Order).options(joinedload(Order.customer)).paid().page(0), [1, 3]),
        (lambda: select(Customer).page(0).options(joinedload(Customer.orders)), [1, 2]),
        (lambda: select(Customer).page(0).options(subqueryload(Customer.orders)), [1, 2]),
        (lambda: select(Order).paid().options(with_loader_criteria(Order, Order.id < 3)), [1]),
        (lambda: lambda_stmt(lambda: select(Rush).paid()), [3]),
        (lambda: select(Order.id).with_only_columns(Rush).paid(), [3]),
        (lambda: select(sqlalchemy.inspect(Rush)).paid(), [3]),
    ],
)  # fmt: skip
def test_a_scoped_statement_goes_where_any_statement_goes(session, make, expected):
    assert ids(session, make()) == expected


def test_the_statement_cache_is_hit_with_each_call_s_own_parameters(session):
    hits = []

    @event.listens_for(session.bind, "before_cursor_execute")
    def note(connection, cursor, statement, parameters, context, is_many):
        hits.append(context.cache_hit is CacheStats.CACHE_HIT)

    def above(model, cents):
        return [order.cents for order in session.scalars(select(model).above(cents).page(0))]

    found = [
        above(Order, 0),
        above(Order, 100),
        above(Rush, 0),
        above(Rush, 300),
        above(Order, 300),
    ]
    assert found == [[100, 300], [300, 400], [300], [], [400]]
    assert hits == [False, True, False, True, True]


def test_an_async_session_runs_and_streams_a_scoped_statement():
    async def main():
        engine = create_async_engine("sqlite+aiosqlite://")
        async with engine.begin() as connection:
            await connection.run_sync(Base.metadata.create_all)
        async with AsyncSession(engine) as session:
            session.add_all(rows())
            statement = select(Rush).options(selectinload(Rush.customer)).paid()
            fetched = [rush.customer.id for rush in await session.scalars(statement)]
            streamed = [rush.id async for rush in await session.stream_scalars(statement)]
        await engine.dispose()
        return fetched, streamed

    assert asyncio.run(main()) == ([1], [3])


ALIAS = "an alias: call the scope on select(Model), and make the alias from its subquery()"
COLUMNS = "columns: call the scope on select(Model), and choose the columns last"


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: select(aliased(Order)), ALIAS),
        (lambda: select(with_polymorphic(Order, "*")), ALIAS),
        (lambda: select(Order).with_only_columns(aliased(Order)), ALIAS),
        (lambda: select(Order.id), COLUMNS),
        (lambda: select(aliased(Order).id), COLUMNS),
        (lambda: select(Order.customer), COLUMNS),
        (lambda: select(Bundle("all", Order.id)), COLUMNS),
        (lambda: select(text("1")), COLUMNS),
        (lambda: select(Order).summed, COLUMNS),
        (lambda: select(Order).reduce_columns(), f"5 models or {COLUMNS}"),
        (lambda: select(Order.__table__), f"5 models or {COLUMNS}"),
        (lambda: select(Order, Customer), f"2 models or {COLUMNS}"),
        (lambda: select(Order).paid().add_columns(Customer).limit(1), f"2 models or {COLUMNS}"),
        (lambda: type(select(Order))(Order.id), COLUMNS),
        (select, f"0 models or {COLUMNS}"),
    ],
)
def test_any_other_statement_has_no_scopes(make, why):
    with pytest.raises(AttributeError) as caught:
        make().paid()
    assert str(caught.value) == (
        "'SwarmSelect' object has no attribute 'paid': only a statement of one model has scopes, "
        f"and this one selects {why}"
    )


def test_the_selected_model_decides_and_not_a_subscript():
    assert element_type(SwarmSelect[Order](Customer)) is Customer
    assert not hasattr(select(Customer), "paid")


@pytest.mark.parametrize(
    "copier",
    [
        copy.copy,
        lambda statement: statement.params(unused=1),
        lambda statement: serializer.loads(serializer.dumps(statement), Base.metadata),
    ],
)
def test_a_copy_keeps_its_scopes(session, copier):
    assert ids(session, copier(select(Rush).where(Rush.id > 0)).paid()) == [3]


@pytest.mark.parametrize("is_cached", [True, False])
def test_a_subclass_has_scopes_and_says_itself_if_it_is_cached(session, is_cached):
    class Tenant(SwarmSelect):
        inherit_cache = is_cached

        def of_ann(self):
            return self.filter_by(customer_id=1)

    statement = Tenant(Order).above(300).of_ann()
    hits = [session.connection().execute(statement).context.cache_hit for _ in range(2)]
    assert (ids(session, statement), hits[1] is CacheStats.CACHE_HIT) == ([4], is_cached)


def test_the_package_does_not_import_sqlalchemy():
    code = "import sys, swarm_types._compiled; print('sqlalchemy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
