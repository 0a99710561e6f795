from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from typing import assert_type

from models import Gift, Line, Order
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session

from swarm_types.sqlalchemy import SwarmSelect


def results(session: Session) -> None:
    assert_type(session.scalars(select(Gift)).listed(), list[Gift])
    assert_type(session.execute(select(Gift)).scalars().unique().size, int)
    assert_type(session.scalars(select(Gift)).all().total(), int)
    session.scalars(select(Line)).listed("1")  # wrong
    session.scalars(select(Line)).lsted()  # wrong
    session.scalars(select(Line)).total()  # wrong
    session.scalars(select(Order)).listed()  # wrong


def statements() -> None:
    assert_type(select(Gift).where(Gift.id > 1).after(1).later(), SwarmSelect[Gift])
    assert_type(select(Gift).model(), type[Gift])
    select(Line).after("1")  # wrong
    select(Line).listed()  # wrong
    select(Order).after(1)  # wrong
    select(Line, Order).after(1)  # wrong


async def streams(
    session: AsyncSession,
    iterable: AsyncIterable[Gift],
    iterator: AsyncIterator[Gift],
    generator: AsyncGenerator[Gift, None],
    orders: AsyncIterator[Order],
) -> None:
    assert_type(await iterable.collected(), list[Gift])
    assert_type(await iterator.collected(), list[Gift])
    assert_type(await generator.collected(), list[Gift])
    assert_type(await (gift async for gift in iterator).collected(), list[Gift])
    assert_type(await (await session.stream_scalars(select(Gift))).collected(), list[Gift])
    assert_type((await session.scalars(select(Gift))).listed(), list[Gift])
    await iterator.collected("1")  # wrong
    await orders.collected()  # wrong
    await (await session.stream_scalars(select(Order))).collected()  # wrong
    await [Gift()].collected()  # wrong
    iterator.listed()  # wrong
