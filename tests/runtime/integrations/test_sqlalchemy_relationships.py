"""`RelatedList` and `RelatedSet` as the collections of relationships, on SQLite."""

import asyncio
import copy
import gc
import json
import pickle
import pickletools
import sys
import weakref
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel
from sqlalchemy import Column, ForeignKey, Integer, Table, create_engine, event, inspect, select
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import (
    DeclarativeBase,
    Mapped,
    MappedAsDataclass,
    Session,
    aliased,
    backref,
    joinedload,
    lazyload,
    mapped_column,
    registry,
    relationship,
    selectinload,
    subqueryload,
)

from swarm_types import SwarmList, SwarmSet, element_type
from swarm_types.sqlalchemy import RelatedList, RelatedSet

PICKLES = Path(__file__).parents[1] / "pickles/related"
sys.path.append(str(PICKLES))
shop = import_module("pickled_orders")
Gift, Line, Order, Step, Tag = shop.Gift, shop.Line, shop.Order, shop.Step, shop.Tag

SAMPLE = [("Line", [1, 2, 3]), ("Tag", [1, 2]), ("Order", [2]), ("Step", [1, 2])]


@pytest.fixture
def session():
    engine = create_engine("sqlite://")
    shop.Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add(shop.sample())
        session.commit()
        session.expunge_all()
        yield session
    engine.dispose()


@pytest.fixture
def order(session):
    return session.get(Order, 1)


def rolls(order):
    return [order.lines.roll(), order.tags.roll(), order.parts.roll(), order.steps.roll()]


def stored(session):
    session.commit()
    session.expunge_all()
    return rolls(session.get(Order, 1))


def positions(order):
    return [(step.id, step.position) for step in order.steps]


def test_empty_collection_of_a_new_row_is_a_swarm_of_the_target():
    assert rolls(Order()) == [("Line", []), ("Tag", []), ("Order", []), ("Step", [])]
    assert (repr(Order().lines), repr(Order().tags)) == (
        "RelatedList[Line]([])",
        "RelatedSet[Tag](set())",
    )


def test_target_decides_and_not_the_elements_or_the_annotation(order):
    assert Order(lines=[Gift(id=9)]).lines.roll() == ("Line", [9])
    assert (order.gifts.roll(), Order().gifts.roll()) == (("wrapped", [3]), ("wrapped", []))


@pytest.mark.parametrize("load", [lazyload, selectinload, joinedload, subqueryload])
def test_each_way_of_loading_gives_swarms_and_changes_nothing(session, load):
    options = map(load, [Order.lines, Order.tags, Order.parts, Order.steps])
    order = session.scalars(select(Order).filter_by(id=1).options(*options)).unique().one()
    if load is not lazyload:
        session.expunge(order)
    assert rolls(order) == SAMPLE
    assert not inspect(order).modified


def test_changes_follow_backrefs_and_cascades(session, order):
    session.add(Line(id=4, order=order))
    del order.lines[0]
    tag = Tag(id=3)
    order.tags |= {tag}
    assert tag.orders.roll() == ("Order", [1])
    assert stored(session)[:2] == [("Line", [2, 3, 4]), ("Tag", [1, 2, 3])]
    assert session.get(Line, 1) is None
    session.delete(session.get(Order, 1))
    assert session.scalars(select(Line)).all() == []


def test_view_only_collection_writes_nothing(session, order):
    order.gifts.clear()
    assert (order.gifts.roll(), stored(session)) == (("wrapped", []), SAMPLE)


def test_association_proxy_edits_the_swarm(session, order):
    order.line_ids.append(7)
    order.line_ids.remove(1)
    assert order.lines.roll() == stored(session)[0] == ("Line", [2, 3, 7])


def test_merge_copies_the_collections(session):
    changed = shop.sample()
    changed.lines.append(Line(id=4))
    assert session.merge(changed).lines.roll() == stored(session)[0] == ("Line", [1, 2, 3, 4])


def test_replaced_collection_keeps_its_element_type_and_is_detached(session, order):
    old = order.lines
    order.lines = old[:1]
    old.append(Line(id=9))
    assert (old.roll(), stored(session)[0]) == (("Line", [1, 2, 3, 9]), ("Line", [1]))


@pytest.mark.parametrize("renew", [Session.expire, Session.refresh])
def test_expired_collection_keeps_its_element_type(session, order, renew):
    old = order.lines
    renew(session, order)
    assert order.lines is not old
    assert old.roll() == order.lines.roll() == SAMPLE[0]


def test_collection_outlives_its_parent():
    order = Order(parts=[Order(id=2)])
    parts, parent = order.parts, weakref.ref(order)
    del order
    gc.collect()
    assert (parent(), parts.roll()) == (None, ("Order", [2]))


@pytest.mark.parametrize(
    "remake",
    [
        lambda rows: rows[:],
        lambda rows: rows * 1,
        lambda rows: rows + rows[:0],
        lambda rows: rows.copy(),
        lambda rows: rows.where(bool),
        copy.copy,
    ],
)
@pytest.mark.parametrize(("name", "model"), [("lines", Line), ("steps", Step)])
def test_list_that_is_made_from_a_relationship_is_detached(session, order, name, model, remake):
    remade = remake(getattr(order, name))
    remade.pop(0)
    remade.insert(0, model(id=9))
    assert (element_type(remade), list(session.dirty), list(session.new)) == (model, [], [])
    assert stored(session) == SAMPLE


@pytest.mark.parametrize(
    "remake",
    [
        lambda tags: tags | tags,
        lambda tags: tags & set(tags),
        lambda tags: tags - set(),
        lambda tags: tags ^ SwarmSet[Tag](),
        lambda tags: tags.copy(),
        copy.copy,
    ],
)
def test_set_that_is_made_from_a_relationship_is_detached(session, order, remake):
    remade = remake(order.tags)
    remade.add(Tag(id=9))
    assert remade.roll() == ("Tag", [1, 2, 9])
    remade.clear()
    assert stored(session) == SAMPLE


def test_ordering_list_numbers_its_rows(session, order):
    assert positions(order) == [(2, 0), (1, 1)]
    order.steps.insert(1, Step(id=3))
    order.steps.pop(0)
    session.commit()
    assert positions(order) == [(3, 0), (1, 1)]


def test_subclass_that_calls_super_fires_each_event_once():
    order, added = Order(), []

    def note(order, step, initiator):
        added.append(step.id)

    event.listen(Order.steps, "append", note)
    order.steps.append(Step(id=1))
    event.remove(Order.steps, "append", note)
    assert added == [1]


def through_pickle(protocol):
    return lambda value: pickle.loads(pickle.dumps(value, protocol))


@pytest.mark.parametrize("clone", [*map(through_pickle, range(2, 6)), copy.deepcopy])
def test_copy_of_a_row_has_working_collections(session, order, clone):
    assert rolls(order) == SAMPLE
    new = clone(order)
    assert rolls(new) == SAMPLE
    session.close()
    session.add(new)
    new.lines.append(Line(id=4))
    new.tags.clear()
    new.steps.insert(0, Step(id=3))
    assert positions(new) == [(3, 0), (2, 1), (1, 2)]
    assert stored(session) == [("Line", [1, 2, 3, 4]), ("Tag", []), SAMPLE[2], ("Step", [1, 2, 3])]


@pytest.mark.parametrize("clone", [*map(through_pickle, range(2, 6)), copy.deepcopy])
def test_deep_copy_of_a_collection_leaves_the_session_alone(session, order, clone):
    new = [clone(rows) for rows in (order.lines, order.tags, order.parts, order.steps[:])]
    assert [rows.roll() for rows in new] == SAMPLE
    assert new[0][0].order_id == 1 and new[0][0] is not order.lines[0]
    assert stored(session) == SAMPLE


def test_pickle_names_no_private_module(order):
    rolls(order)
    texts = [text for _, text, _ in pickletools.genops(pickle.dumps(order, 2))]
    assert {text for text in texts if str(text).startswith("swarm_types")} == {
        "swarm_types Swarm",
        "swarm_types.sqlalchemy RelatedList",
        "swarm_types.sqlalchemy RelatedSet",
    }


@pytest.mark.parametrize("path", sorted(PICKLES.glob("*.json")), ids=lambda path: path.stem)
def test_pickle_of_an_earlier_release_loads(path):
    by_protocol = json.loads(path.read_text(encoding="utf-8"))
    assert by_protocol
    for data in by_protocol.values():
        order = pickle.loads(bytes.fromhex(data))
        assert rolls(order) == SAMPLE
        order.lines.append(line := Line())
        assert line.order is order


def test_pydantic_reads_the_collections(order):
    class Row(BaseModel, from_attributes=True):
        id: int

    class Shown(BaseModel, from_attributes=True):
        lines: SwarmList[Row]
        parts: list[Row]
        tags: list[Row]

    shown = Shown.model_validate(order)
    assert element_type(shown.lines) is Row
    assert shown.model_dump(exclude={"tags"}) == {
        "lines": [{"id": 1}, {"id": 2}, {"id": 3}],
        "parts": [{"id": 2}],
    }
    assert sorted(tag.id for tag in shown.tags) == [1, 2]


def test_jinja_calls_a_group_method(order):
    jinja2 = pytest.importorskip("jinja2")
    template = jinja2.Template("{{ order.lines[1:].roll() }}")
    assert template.render(order=order) == "('Line', [2, 3])"


def test_awaited_collection_is_a_swarm():
    async def load():
        engine = create_async_engine("sqlite+aiosqlite://")
        async with engine.begin() as connection:
            await connection.run_sync(shop.Base.metadata.create_all)
        async with AsyncSession(engine) as session:
            session.add(shop.sample())
            await session.commit()
            order = await session.get(Order, 1)
            lines = await order.awaitable_attrs.lines
        await engine.dispose()
        return lines.roll()

    assert asyncio.run(load()) == SAMPLE[0]


@pytest.mark.parametrize("factory", [list, RelatedList])
def test_dataclass_takes_a_plain_list_or_makes_an_empty_swarm(factory):
    class Base(MappedAsDataclass, DeclarativeBase): ...

    class Cart(Base):
        __tablename__ = "cart"
        id: Mapped[int] = mapped_column(primary_key=True)
        items: Mapped[RelatedList["Item"]] = relationship(default_factory=factory)

    class Item(Base):
        __tablename__ = "item"
        id: Mapped[int] = mapped_column(primary_key=True)
        cart_id: Mapped[int | None] = mapped_column(ForeignKey("cart.id"), default=None)

    assert element_type(Cart(1).items) is Item
    assert repr(Cart(1, [Item(2)]).items) == f"RelatedList[Item]([{Item(2)!r}])"
    assert Cart(1, [Item(2)]) == Cart(1, [Item(2)])


def test_backref_alias_subclass_and_late_relationship_get_their_target():
    class Base(DeclarativeBase):
        id: Mapped[int] = mapped_column(primary_key=True)

    class Pond(Base):
        __tablename__ = "pond"

    Base.registry.configure()

    class Fish(Base):
        __tablename__ = "fish"
        pond_id: Mapped[int] = mapped_column(ForeignKey("pond.id"))
        pond = relationship(Pond, backref=backref("fishes", collection_class=RelatedSet))

    Base.registry.configure()
    Pond.seen = relationship(aliased(Fish), collection_class=RelatedList, viewonly=True)

    class Lake(Pond): ...

    for water in Pond(), Lake():
        assert (element_type(water.fishes), element_type(water.seen)) == (Fish, Fish)


@pytest.mark.parametrize("is_subscripted", [False, True])
def test_imperative_mapping_names_the_collection_class(is_subscripted):
    class Pond: ...

    class Fish: ...

    mappers = registry()
    ponds = Table("pond", mappers.metadata, Column("id", Integer, primary_key=True))
    fishes = Table("fish", mappers.metadata, Column("id", ForeignKey("pond.id"), primary_key=True))
    made = RelatedList[Fish] if is_subscripted else RelatedList
    mappers.map_imperatively(Fish, fishes)
    related = relationship(Fish, collection_class=made, backref="pond")
    mappers.map_imperatively(Pond, ponds, properties={"fishes": related})
    pond = Pond()
    pond.fishes.append(Fish())
    assert (element_type(pond.fishes), pond.fishes[0].pond) == (Fish, pond)
    assert type(SwarmList[Fish]()).append is list.append
