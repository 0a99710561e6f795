"""One swarm of each kind. The frozen pickles beside this file name these classes: only add.

A release that changes a format freezes it, in this folder:
`python -c "import pickled_pond; pickled_pond.freeze()"`. No frozen file is edited or removed.
"""

import json
import pickle
from collections import Counter, deque
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from swarm_types import Swarm, SwarmList, SwarmSet, SwarmTuple, __version__, group

E = TypeVar("E")
K = TypeVar("K")


@dataclass(unsafe_hash=True)
class Fish:
    name: str

    @group
    @classmethod
    def roll_call(cls, school):
        return cls.__name__, sorted(fish.name for fish in school)


class Herring(Fish): ...


class School(SwarmList[Herring]):
    def __new__(cls, sea, items):
        return super().__new__(cls)

    def __init__(self, sea, items):
        super().__init__(items)
        self.sea = sea


class Tank(SwarmList[E]):
    """Its `append` needs its state, and changes it."""

    def __init__(self, items):
        super().__init__()
        self.added = 0
        for item in items:
            self.append(item)

    def append(self, item):
        self.added += 1
        super().append(item)


class Haul(SwarmSet[E]):
    """Its state leaves out the element type, and is restored from the elements."""

    def __getstate__(self):
        return "state of its own"

    def __setstate__(self, state):
        self.size = len(self)


class Shoal(deque[E], Swarm[E]): ...


class Tally(Counter[E], Swarm[E]):
    """`Counter` pickles no attributes."""


class Row(tuple[E, ...], Swarm[E]): ...


@dataclass(frozen=True)
class Net(Swarm[E]):
    catch: list[E]

    def __iter__(self):
        return iter(self.catch)

    def __len__(self):
        return len(self.catch)


class Crew(SwarmTuple[E]):
    def __new__(cls, boat, items, of=None):
        crew = super().__new__(cls, items, of=of)
        crew.boat = boat
        return crew


class Wrapper(Swarm[E]):
    __slots__ = ("catch",)

    def __init__(self, catch):
        self.catch = catch

    def __iter__(self):
        return iter(self.catch)

    def __len__(self):
        return len(self.catch)


class Creel(Wrapper[E]):
    """In format 1, its slot held the element type."""

    __slots__ = ("__orig_class__",)

    def __getstate__(self):  # Protocols 0 and 1 refuse slots without this.
        return object.__getstate__(self)


class Keep(Wrapper[E]):
    """Like `array`, it has its own `__reduce_ex__`. In format 1, only its state had the alias."""

    def __reduce_ex__(self, protocol):
        return type(self), (self.catch,), vars(self)


class Crate(Wrapper[E]):
    """It is loaded through a classmethod, which is bound to the class of the instance."""

    @classmethod
    def packed(cls, catch):
        return cls(catch)

    def __reduce__(self):
        return self.packed, (self.catch,)


class Pool(Swarm[Herring]):
    __init__, __iter__, __len__ = Wrapper.__init__, Wrapper.__iter__, Wrapper.__len__


class Catch(SwarmList[Fish]): ...


class Keyed(deque[E], Swarm[E], Generic[K, E]): ...


def _with(swarm, **attributes):
    vars(swarm).update(attributes)
    return swarm


CARRIERS = {
    "view": Swarm[Herring],
    "view of a tuple": lambda fishes: Swarm(tuple(fishes), of=Herring),
    "SwarmList": SwarmList[Herring],
    "SwarmList with an attribute": lambda fishes: _with(SwarmList(fishes, of=Herring), sea="Irish"),
    "SwarmSet": SwarmSet[Herring],
    "SwarmSet with an attribute": lambda fishes: _with(SwarmSet(fishes, of=Herring), sea="Irish"),
    "list subclass with __new__": lambda fishes: School("North", fishes),
    "list subclass with append": Tank[Herring],
    "set subclass with __getstate__": lambda fishes: _with(Haul[Herring](fishes), size=len(fishes)),
    "subclass with of=": lambda fishes: _with(Haul(fishes, of=Herring), size=len(fishes)),
    "deque": lambda fishes: _with(Shoal[Herring](fishes, maxlen=5000), sea="Baltic"),
    "Counter": Tally[Herring],
    "tuple": Row[Herring],
    "frozen dataclass": Net[Herring],
    "SwarmTuple": SwarmTuple[Herring],
    "SwarmTuple with an attribute": lambda fishes: _with(SwarmTuple(fishes, of=Herring), sea="Red"),
    "tuple subclass with __new__": lambda fishes: Crew[Herring]("Petrel", fishes),
    "tuple subclass with of=": lambda fishes: Crew("Petrel", fishes, of=Herring),
    "slots": Creel[Herring],
    "own __reduce_ex__": Keep[Herring],
    "own __reduce__": Crate[Herring],
    "fixed wrapper": Pool,
    "two type parameters": Keyed[str, Herring],
    "fixed subclass with of=": lambda fishes: Catch(fishes, of=Herring),
}


def sample(kind):
    return CARRIERS[kind]([Herring("Ann"), Herring("Bo")])


def freeze():
    frozen = {
        kind: {protocol: pickle.dumps(sample(kind), protocol).hex() for protocol in (0, 2, 5)}
        for kind in CARRIERS
    }
    with Path(__file__).with_name(f"{__version__}.json").open("x", encoding="utf-8") as file:
        print(json.dumps(frozen, indent=1), file=file)
