"""A change to a `RelatedList` or `RelatedSet` does what it does to SQLAlchemy's own collection."""

import random
from types import SimpleNamespace

import pytest
from sqlalchemy import ForeignKey, create_engine, event, inspect
from sqlalchemy.ext.orderinglist import OrderingList, ordering_list
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship

from swarm_types import element_type
from swarm_types.sqlalchemy import RelatedList, RelatedSet

EVENTS = "append", "append_wo_mutation", "remove", "bulk_replace", "dispose_collection"
FISHES = 7  # With so few, and their numbers as hashes, every set iterates in one order.

ON_BOTH = [
    "pond.fishes.remove(one)",
    "result = pond.fishes.pop()",
    "pond.fishes.clear()",
    "pond.fishes = some",
    "pond.fishes = pond.fishes",
    "pond.fishes = pond.fishes.copy()",
    "pond.fishes = tuple(some)",
    "pond.fishes = None",
    "del pond.fishes",
    "one.pond = pond",
    "one.pond = None",
    "session.flush()",
    "session.commit()",
    "session.rollback()",
    "session.refresh(pond)",
]
ON_LISTS = [
    *ON_BOTH,
    "pond.fishes.append(one)",
    "pond.fishes.insert(i, one)",
    "pond.fishes.extend(iter(some))",
    "pond.fishes.extend(pond.fishes[:1])",
    "pond.fishes += some",
    "pond.fishes += 1",
    "pond.fishes *= i % 2",
    "pond.fishes = pond.fishes[i:] + some",
    "pond.fishes[i] = one",
    "pond.fishes[i:j] = some",
    "pond.fishes[::2] = some",
    "del pond.fishes[i]",
    "del pond.fishes[i:j]",
    "del pond.fishes[::-2]",
    "result = pond.fishes.pop(i)",
    "pond.fishes.reverse()",
    "pond.fishes.sort(key=hash)",
]
ON_SETS = [
    *ON_BOTH,
    "pond.fishes.add(one)",
    "pond.fishes.discard(one)",
    *(
        f"pond.fishes{change}({operand})"
        for operand in ("some", "list(some)", "pond.fishes - some")
        for change in (
            *(" |= ", " &= ", " -= ", " ^= ", ".update", ".difference_update"),
            *(".intersection_update", ".symmetric_difference_update"),
        )
    ),
    *(f"pond.fishes = pond.fishes {operator} some" for operator in "|&-^"),
]


class ByPosition(RelatedList, OrderingList):
    def __init__(self):
        OrderingList.__init__(self, "position")


def mapping(collection_class):
    """Return two models, and the list to which their events are added."""

    class Base(DeclarativeBase):
        id: Mapped[int] = mapped_column(primary_key=True)

    class Fish(Base):
        __tablename__ = "fish"
        position: Mapped[int | None]
        pond_id: Mapped[int | None] = mapped_column(ForeignKey("pond.id"))

        def __hash__(self):
            return self.number

        def __repr__(self):
            return f"fish {self.number}"

    class Pond(Base):
        __tablename__ = "pond"
        fishes = relationship(
            Fish, collection_class=collection_class, backref="pond", order_by=Fish.id
        )

    events = []
    for name in EVENTS:

        def note(pond, value, *_, name=name):
            events.append(f"{name} {[value] if isinstance(value, Fish) else list(value)}")

        event.listen(Pond.fishes, name, note)
    return SimpleNamespace(Fish=Fish, Pond=Pond, metadata=Base.metadata, events=events)


def play(models, builtin, statements, seed):
    """Run random statements. Yield all that can be seen after each."""
    chance = random.Random(seed)
    engine = create_engine("sqlite://")
    models.metadata.create_all(engine)
    with Session(engine) as session:
        pond = models.Pond(id=1)
        fishes = [models.Fish(id=number) for number in range(FISHES)]
        for number, fish in enumerate(fishes):
            fish.number = number
        session.add_all([pond, *fishes])
        session.commit()
        for statement in chance.sample(statements * 2, len(statements) * 2):
            names = {"session": session, "pond": pond, "result": None}
            names |= {"one": chance.choice(fishes), "some": builtin(chance.sample(fishes, 3))}
            names |= {"i": chance.randint(-3, 3), "j": chance.randint(-3, 3)}
            models.events.clear()
            try:
                exec(statement, names)
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                names["result"] = type(error)
            held = list(pond.fishes), inspect(pond).attrs.fishes.history
            rows = [(fish.pond_id, fish.pond and fish.pond.id, fish.position) for fish in fishes]
            yield statement, repr((names["result"], models.events, held, rows))
        if isinstance(pond.fishes, RelatedList | RelatedSet):
            assert element_type(pond.fishes) is models.Fish
    engine.dispose()


@pytest.mark.parametrize(
    ("stock", "ours", "builtin", "statements"),
    [
        pytest.param(list, RelatedList, list, ON_LISTS, id="list"),
        pytest.param(set, RelatedSet, set, ON_SETS, id="set"),
        pytest.param(ordering_list("position"), ByPosition, list, ON_LISTS, id="ordering list"),
    ],
)
def test_random_changes_have_the_same_events_results_and_rows(stock, ours, builtin, statements):
    expected, found = mapping(stock), mapping(ours)
    for seed in range(10):
        seen = list(play(expected, builtin, statements, seed))
        assert list(play(found, builtin, statements, seed)) == seen, seed
        assert all(any(name in state for _, state in seen) for name in EVENTS)
