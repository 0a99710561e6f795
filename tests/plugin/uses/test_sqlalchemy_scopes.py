"""Scopes under mypy and once compiled. Each test holds for SQLAlchemy 2.1 and for 2.0."""

import re
import shutil

import pytest

CONFIG = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\nstrict = true\n'

MODELS = """
    from collections.abc import AsyncIterable, Iterable
    from typing import Self
    from sqlalchemy import create_engine
    from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
    from swarm_types import groupmethod
    from swarm_types.sqlalchemy import SwarmSelect

    class Base(DeclarativeBase):
        @groupmethod
        def page(cls, rows: SwarmSelect[Self], number: int) -> SwarmSelect[Self]:
            return rows.limit(2).offset(2 * number)

    class Order(Base):
        __tablename__ = "orders"
        __mapper_args__ = {"polymorphic_on": "kind", "polymorphic_identity": "plain"}
        id: Mapped[int] = mapped_column(primary_key=True)
        kind: Mapped[str]

        @groupmethod
        def paid(cls, orders: SwarmSelect[Self]) -> SwarmSelect[Self]:
            return orders.where(cls.id < 4).page(0)

        @groupmethod
        def ids(cls, orders: Iterable[Self]) -> list[int]:
            return [order.id for order in orders]

        @groupmethod
        async def total(cls, orders: AsyncIterable[Self]) -> int:
            return sum([order.id async for order in orders])

    class Rush(Order):
        __mapper_args__ = {"polymorphic_identity": "rush"}

        @groupmethod
        def paid(cls, orders: SwarmSelect[Self]) -> SwarmSelect[Self]:
            return super().paid(orders).where(cls.id != 2)

    def rows() -> list[Order]:
        return [Order(id=1), Rush(id=2), Rush(id=3), Rush(id=4)]

    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    session = Session(engine)
    session.add_all(rows())
"""

RIGHT = """
    from collections.abc import Sequence
    from typing import TypeVar, assert_type
    from sqlalchemy import func
    from models import Order, Rush, session
    from swarm_types.sqlalchemy import SwarmSelect, select

    M = TypeVar("M", bound=Order)

    def first_paid(model: type[M]) -> M:
        return session.scalars(select(model).paid().limit(1)).one()

    def of_orders(orders: SwarmSelect[Order]) -> int:
        return session.scalars(orders.paid()).one().id

    statement = select(Rush).where(Rush.id > 0).paid().order_by(Rush.id).page(0)
    assert_type(statement, SwarmSelect[Rush])
    assert_type(session.scalars(statement).all(), Sequence[Rush])
    assert_type(session.scalar(statement), Rush | None)
    assert_type(session.execute(statement).scalar_one(), Rush)
    assert_type(session.scalars(statement.with_only_columns(Rush.kind)).one(), str)
    assert_type(session.scalars(select(func.count()).select_from(statement.subquery())).one(), int)
    statement.union(select(Rush).paid())
    for model in Order, Rush:
        select(model).paid()
    print(assert_type(first_paid(Rush), Rush).id, of_orders(select(Rush)))
"""

WRONG = """
    from typing import Self
    from sqlalchemy.orm import aliased, with_polymorphic
    from models import Base, Order, Rush
    from swarm_types import SwarmList, groupmethod
    from swarm_types.sqlalchemy import SwarmSelect, select

    select(Order).ids()
    SwarmList[Order]().paid()
    select(Order).page("one")
    select(Base).paid()
    select(Order.id).paid()
    select(Order, Rush).paid()
    select(Order).add_columns(Order.id).paid()
    select(aliased(Order)).where(Order.id > 0).paid()
    select(with_polymorphic(Order, "*")).paid()

    def with_variables() -> None:
        one = aliased(Order)
        two, model = aliased(Order), Order
        select(one).paid()
        select(two).paid()
        select(model).paid()

    class Tag(Base):
        @groupmethod
        def distinct(cls, tags: SwarmSelect[Self]) -> None: ...
"""

COMPILED = """
    import asyncio
    from typing import Any, TypeVar, assert_type
    from sqlalchemy import Select, select
    from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
    from sqlalchemy.orm import aliased
    from models import Base, Order, Rush, rows, session
    from swarm_types.sqlalchemy import SwarmSelect

    M = TypeVar("M", bound=Order)

    def paid(model: type[M]) -> SwarmSelect[M]:
        return select(model).paid()

    def of_orders(model: type[Order]) -> list[int]:
        return session.scalars(select(model).paid()).ids()

    def untyped(statement: Any) -> Any:
        return statement.paid()

    class Marked(Select):  # type: ignore[type-arg]
        inherit_cache = True

    async def streamed() -> int:
        engine = create_async_engine("sqlite+aiosqlite://")
        async with engine.begin() as connection:
            await connection.run_sync(Base.metadata.create_all)
        async with AsyncSession(engine) as session:
            session.add_all(rows())
            total = await (await session.stream_scalars(select(Order).paid())).total()
        await engine.dispose()
        return total

    plain = select(Order).where(Order.id > 1)
    scope = plain.paid
    print(session.scalars(assert_type(scope(), SwarmSelect[Order])).ids(), type(plain) is Select)
    print(session.scalars(paid(Rush)).ids(), of_orders(Rush), asyncio.run(streamed()))
    marked = untyped(Marked(Rush))
    print([rush.id for rush in session.scalars(marked)], isinstance(marked, Marked))
    for call in lambda: select(aliased(Order)).paid(), lambda: untyped(select(Order.id)):
        try:
            call()
        except AttributeError as error:
            print(str(error).split(": ")[1])
"""

ARGUMENTS = [", ".join(["Order.id", "Order.kind", "Order"][n % 3] for n in range(size))
             for size in range(1, 9)]  # fmt: skip
ARGUMENTS += ["func.count()", "Order.__table__", 'text("1")']


@pytest.fixture
def shop(made_once, project):
    """A project that mypy has checked. The tests share one run, as SQLAlchemy is large."""

    def fill(folder):
        files = {"pyproject.toml": CONFIG, "models.py": MODELS, "right.py": RIGHT}
        files |= {"wrong.py": WRONG, "compiled.py": COMPILED}
        for name, module in ("ours", "swarm_types.sqlalchemy"), ("theirs", "sqlalchemy"):
            files[f"{name}.py"] = (
                f"from {module} import select\nfrom sqlalchemy import func, text\n"
                "from models import Order\n"
            ) + "".join(f"reveal_type(select({arguments}))\n" for arguments in ARGUMENTS)
        project.write(files)
        (project.root / "report").write_text("\n".join(project.mypy(".")))
        shutil.copytree(project.root, folder, dirs_exist_ok=True, ignore=lambda *_: [".mypy_cache"])

    shutil.copytree(made_once("scopes", fill), project.root, dirs_exist_ok=True)
    return project


def report(shop, name):
    lines = (shop.root / "report").read_text().splitlines()
    found = [line.removeprefix(f"{name}.py:") for line in lines if line.startswith(f"{name}.py:")]
    return [re.sub(r'^(\d+: error: "Select)\[.*\]"', r'\1[...]"', line) for line in found]


def test_scopes_have_exact_types_and_run_under_plain_python(shop):
    assert report(shop, "models") == report(shop, "right") == []
    done = shop.python("right.py")
    assert (done.stdout, done.stderr) == ("3 3\n", "")


def test_other_statements_have_the_types_that_sqlalchemy_gives_them(shop):
    assert report(shop, "ours") == report(shop, "theirs")
    assert len(report(shop, "ours")) == len(ARGUMENTS)


def test_mypy_refuses_what_would_not_run(shop):
    missing = 'has no attribute "paid"  [attr-defined]'
    assert report(shop, "wrong") == [
        '7: error: Group method "ids" of "Order" needs a "Iterable[Order]", '
        'not "SwarmSelect[Order]"  [swarm-container]',
        '8: error: Group method "paid" of "Order" needs a "SwarmSelect[Order]", '
        'not "SwarmList[Order]"  [swarm-container]',
        '9: error: Argument 1 to "page" of "Base" has incompatible type "str"; expected "int"  '
        "[arg-type]",
        f'10: error: "SwarmSelect[Base]" {missing}',
        *(f'{line}: error: "Select[...]" {missing}' for line in (11, 12, 13)),
        *(f'{line}: error: "SelectOfAlias[Order]" {missing}' for line in (14, 15, 20, 21)),
        '26: error: Group method "distinct" of "Tag" is hidden by "SwarmSelect.distinct", which '
        'would run in its place; give it another name, such as "distinct_all"  [swarm-definition]',
    ]


def test_the_note_on_a_plain_statement_names_our_select(shop):
    assert report(shop, "compiled")[0] == (
        '12: note: Group method "paid" of "Order" on a plain statement needs compiling; use '
        '"swarm_types.backend" or "swarm-types run", or make the receiver with '
        '"swarm_types.sqlalchemy.select"'
    )


@pytest.mark.slow
def test_compiled_calls_run_the_scopes_of_the_selected_model_and_read_streams(shop):
    done = shop.swarm_types("run", "compiled.py")
    why = "only a statement of one model has scopes, and this one selects"
    assert (done.stderr, done.stdout.splitlines()) == (
        "",
        ["[2, 3] True", "[3] [3] 3", "[3] True", f"{why} an alias", f"{why} columns"],
    )
