from collections.abc import AsyncGenerator

from models import Line, Order
from scopes import Feed
from sqlalchemy import ScalarResult, select

from swarm_types.sqlalchemy import SwarmSelect


async def use(
    order: Order,
    scoped: SwarmSelect[Line],
    feed: Feed[Line],
    result: ScalarResult[Line],
    stream: AsyncGenerator[Line, None],
) -> None:
    related, statement = order.lines, select(Line)
    related.total()
    scoped.after(1)
    feed.model()
    statement.after(1)
    result.listed()
    await stream.collected()
