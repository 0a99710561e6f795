from collections.abc import AsyncIterator
from typing import TypeVar, assert_type

from models import Gift, Line, Order
from sqlalchemy.orm import Session

from swarm_types import LazySwarm, SwarmList
from swarm_types.sqlalchemy import SwarmSelect, select

E = TypeVar("E", covariant=True)


class Feed(LazySwarm[E]):
    def __aiter__(self) -> AsyncIterator[E]:
        raise NotImplementedError


async def use(session: Session, feed: Feed[Gift], gifts: SwarmList[Gift]) -> None:
    assert_type(select(Gift).after(1).where(Gift.id > 1).later(), SwarmSelect[Gift])
    assert_type(session.scalars(select(Gift).later()).one(), Gift)
    assert_type(session.scalars(select(Gift.id)).one(), int)
    session.execute(select(Gift.id, Order).join(Order.lines))
    assert_type(select(Gift).model(), type[Gift])
    assert_type(select(Gift).table() + feed.table() + gifts.table(), str)
    assert_type(feed.model(), type[Gift])
    assert_type(gifts.model(), type[Gift])
    assert_type(await feed.collected(), list[Gift])
    select(Line).after("1")  # wrong
    select(Line).aftr(1)  # wrong
    select(Line).total()  # wrong
    select(Order).after(1)  # wrong
    select(Line.id).after(1)  # wrong
    gifts.after(1)  # wrong
    feed.total()  # wrong
    feed.after(1)  # wrong
    Feed[Order]().model()  # wrong
