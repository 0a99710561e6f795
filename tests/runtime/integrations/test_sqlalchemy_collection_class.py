"""A relationship whose `collection_class` is a user's own class of swarms, on SQLite."""

import copy
import pickle

import pytest
from sqlalchemy import ForeignKey, create_engine, select
from sqlalchemy.ext.hybrid import hybrid_method, hybrid_property
from sqlalchemy.ext.orderinglist import OrderingList
from sqlalchemy.orm import (
    DeclarativeBase,
    Mapped,
    Session,
    mapped_column,
    relationship,
    selectinload,
)

from swarm_types import SwarmList, SwarmSet, group, menu


class Base(DeclarativeBase): ...


class Fish(Base):
    __tablename__ = "fish"

    weight: Mapped[int] = mapped_column(primary_key=True)
    pond_id: Mapped[int | None] = mapped_column(ForeignKey("pond.id"))
    net_id: Mapped[int | None] = mapped_column(ForeignKey("pond.id"))
    pond: Mapped["Pond | None"] = relationship(back_populates="fishes", foreign_keys=pond_id)

    @hybrid_property
    def grams(self):
        return self.weight * 1000

    @hybrid_method
    def is_heavy(self):
        return self.weight > 2

    @group
    @classmethod
    def weights(cls, school):
        return sorted(fish.weight for fish in school)


class School(SwarmList[Fish]): ...


class Haul(SwarmSet[Fish]): ...


class Pond(Base):
    __tablename__ = "pond"

    id: Mapped[int] = mapped_column(primary_key=True)
    fishes: Mapped[SwarmList[Fish]] = relationship(
        collection_class=School, back_populates="pond", foreign_keys=Fish.pond_id
    )
    caught: Mapped[SwarmSet[Fish]] = relationship(collection_class=Haul, foreign_keys=Fish.net_id)


@pytest.fixture
def session():
    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        fishes = [Fish(weight=weight) for weight in (1, 2, 3)]
        session.add(Pond(id=1, fishes=fishes, caught=set(fishes[:2])))
        session.commit()
        session.expunge_all()
        yield session
    engine.dispose()


def stored(session):
    session.commit()
    session.expunge_all()
    pond = session.get(Pond, 1)
    return pond.fishes.weights(), pond.caught.weights()


def test_new_lazy_and_eager_collections_are_swarms(session):
    assert Pond().fishes.weights() == []
    assert stored(session) == ([1, 2, 3], [1, 2])
    session.expunge_all()
    pond = session.scalars(select(Pond).options(selectinload(Pond.fishes))).one()
    assert pond.fishes[1:].weights() == [2, 3]


def test_changes_reach_the_database(session):
    pond = session.get(Pond, 1)
    one, two, three = pond.fishes
    pond.fishes.append(Fish(weight=4))
    pond.fishes += [Fish(weight=5)]
    del pond.fishes[:1]
    pond.caught |= {three}
    pond.caught &= {two, three}
    assert (one.pond, pond.fishes[-1].pond) == (None, pond)
    assert stored(session) == ([2, 3, 4, 5], [2, 3])


def test_slice_or_another_swarm_may_be_assigned(session):
    pond = session.get(Pond, 1)
    pond.fishes = pond.fishes[1:]
    pond.caught = SwarmSet[Fish](pond.fishes) - pond.caught
    assert stored(session) == ([2, 3], [3])


@pytest.mark.parametrize(
    "remake", [lambda fishes: fishes[:], lambda fishes: fishes * 1, copy.copy, School.copy]
)
def test_slice_or_copy_does_not_edit_the_relationship(session, remake):
    pond = session.get(Pond, 1)
    remade, caught = remake(pond.fishes), pond.caught.copy()
    remade.append(Fish(weight=9))
    remade.pop(0)
    caught.clear()
    assert (remade.weights(), remade[-1].pond) == ([2, 3, 9], None)
    assert stored(session) == ([1, 2, 3], [1, 2])


class Ordered(OrderingList, SwarmList[Fish]): ...


@pytest.mark.parametrize("remake", [lambda fishes: fishes[:], lambda fishes: fishes * 1])
def test_slice_of_an_ordering_list_renumbers_no_row(session, remake):
    ordered = Ordered("weight")
    list.extend(ordered, session.get(Pond, 1).fishes)
    remade = remake(ordered)
    remade.pop(0)
    assert (type(remade), remade.weights()) == (type(SwarmList[Fish]()), [2, 3])
    assert stored(session) == ([1, 2, 3], [1, 2])


def test_pickled_row_keeps_working_collections(session):
    pond = session.get(Pond, 1)
    assert (len(pond.fishes), len(pond.caught)) == (3, 2)
    pond = pickle.loads(pickle.dumps(pond))
    session.expunge_all()
    session.add(pond)
    pond.fishes.append(Fish(weight=4))
    pond.caught.clear()
    assert stored(session) == ([1, 2, 3, 4], [])


def test_menu_offers_hybrids_and_no_columns(session):
    items = menu(session.get(Pond, 1).fishes)
    assert [(item.name, item.call()) for item in items] == [
        ("grams", [1000, 2000, 3000]),
        ("is_heavy", [False, False, True]),
        ("weights", [1, 2, 3]),
    ]


def assert_other_swarms_are_untouched():
    for swarm in (SwarmList[Fish](), SwarmList(), SwarmSet[Fish](), SwarmSet()):
        assert [name for name in dir(swarm) if name.startswith("_sa_")] == []
    assert type(SwarmList[Fish]()).append is list.append
    assert type(SwarmSet[Fish]()).add is set.add


def test_instrumentation_stays_on_the_subclass(session):
    assert School.append is not list.append
    assert_other_swarms_are_untouched()


@pytest.mark.parametrize("carrier", [SwarmList, SwarmSet])
@pytest.mark.parametrize("is_named", [True, False], ids=["collection_class", "annotation only"])
def test_class_that_other_swarms_share_is_refused(carrier, is_named):
    class Other(DeclarativeBase): ...

    class Crab(Other):
        __tablename__ = "crab"
        id: Mapped[int] = mapped_column(primary_key=True)
        rock_id: Mapped[int] = mapped_column(ForeignKey("rock.id"))

    class Rock(Other):
        __tablename__ = "rock"
        id: Mapped[int] = mapped_column(primary_key=True)
        crabs: Mapped[carrier[Crab]] = relationship(
            collection_class=carrier[Fish] if is_named else None
        )

    with pytest.raises(TypeError) as error:
        Other.registry.configure()
    Other.registry.dispose()
    name = carrier.__name__
    related = name.replace("Swarm", "Related")
    assert str(error.value) == (
        f"SQLAlchemy changes its collection class, and other swarms share {name}: "
        f"write Mapped[{related}[<element class>]] and no collection_class, "
        f"with {related} from swarm_types.sqlalchemy"
    )
    assert_other_swarms_are_untouched()
