"""To ty and pyrefly, a relationship is a union with `Any`. The marks say what they then miss."""

from dataclasses import replace
from typing import assert_type

from models import Cart, Gift, Item, Line, Order, Tag
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from swarm_types import Swarm, SwarmList, SwarmSet
from swarm_types.sqlalchemy import RelatedList


def take(plain: list[Line], swarm: Swarm[Line], kept: SwarmList[Line], tags: SwarmSet[Tag]) -> int:
    return len(plain) + swarm.total() + kept.total() + len(tags)


def use(order: Order, plain: list[Line], tags: set[Tag]) -> int:
    order.lines = [Line(), Gift()]
    assert_type(order.lines, RelatedList[Line])
    assert_type(order.lines[1:], RelatedList[Line])
    assert_type(order.lines[0], Line)  # inexact
    assert_type(order.lines.listed(), list[Line])  # inexact
    order.lines = plain
    order.lines.total()
    order.lines = []
    order.lines = order.lines[1:]
    order.lines = sorted(order.lines, key=id)
    order.lines = SwarmList[Line]()
    order.lines += [Gift()]
    order.lines = order.lines + plain
    order.lines = [line for line in order.lines if line.id]
    order.steps = [Line()]
    order.tags = {Tag()}
    order.tags = set()
    order.tags = tags
    order.tags |= {Tag()}
    order.tags -= tags
    (order.tags & tags).caption().upper()
    take(order.lines, order.lines, order.lines, order.tags)
    select(Order).join(Order.lines).where(Order.lines.any(Line.id > 1))
    select(Order).options(selectinload(Order.lines), selectinload(Order.tags))
    select(Cart).options(selectinload(Cart.items)).where(Cart.items.any())
    assert_type(Cart([Item()]).items, RelatedList[Item])
    replace(Cart(), items=[Item()]).items.weight()
    Order().notes = [Line()]
    return order.lines[1:].total() + order.notes.total() + order.steps[1:].total()


def misuse(order: Order) -> None:
    order.lines = [Tag()]  # wrongly assigned
    order.lines = {Line()}  # wrongly assigned
    order.lines = (Line(),)  # wrongly assigned
    order.tags = [Tag()]  # wrongly assigned
    Cart(items=[Line()])  # wrongly assigned
    Order().lines.append(Tag())  # wrong
    Order().lines.caption()  # wrong
    Order().lines.totl()  # wrong
    Order().lines.after(1)  # wrong
