"""The web service, on a database in memory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from typing import Annotated

from fastapi import Depends, FastAPI, Query
from pydantic import BaseModel
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

from swarm_types.sqlalchemy import select

from .models import Base, Deposit, Invoice, Line

engine = create_async_engine("sqlite+aiosqlite://")


@asynccontextmanager
async def with_tables(app: FastAPI) -> AsyncIterator[None]:
    async with engine.begin() as connection:
        await connection.run_sync(Base.metadata.create_all)
    yield
    await engine.dispose()


async def open_session() -> AsyncIterator[AsyncSession]:
    async with AsyncSession(engine, expire_on_commit=False) as session:
        yield session


app = FastAPI(lifespan=with_tables)
Database = Annotated[AsyncSession, Depends(open_session)]


class NewInvoice(BaseModel):
    due: date
    cents: list[int]
    is_deposit: bool = False


class Summary(BaseModel):
    id: int
    total: int


@app.post("/invoices")
async def add_invoice(session: Database, new: NewInvoice) -> Summary:
    invoice = (Deposit if new.is_deposit else Invoice)(due=new.due)
    invoice.lines = [Line(cents=cents) for cents in new.cents]
    session.add(invoice)
    await session.commit()
    return Summary(id=invoice.id, total=invoice.lines.total)


@app.get("/overdue")
async def list_overdue(
    session: Database,
    today: date,
    page: Annotated[int, Query(ge=1)] = 1,
    only_deposits: bool = False,
) -> list[Summary]:
    model = Deposit if only_deposits else Invoice
    invoices = await session.scalars(select(model).overdue(today).with_lines().page(page))
    return [Summary(id=invoice.id, total=invoice.lines.total) for invoice in invoices]
