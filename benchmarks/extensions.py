"""What a call of an extension costs, with and without a rival of the same name."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat

from swarm_types import Group, Swarm, SwarmList, extend

from .calls import Shoal
from .measure import Row, function, ratio
from .sea import Fish, FishList


class Eel: ...


class Cod(Fish): ...


@extend(Eel)
def trivial(eels: Group[Eel]) -> None: ...


def _call(items: FishList | Swarm[Eel] | Swarm[Cod], count: int) -> None:
    for _ in repeat(None, count):
        items.trivial()


def rows() -> Iterator[Row]:
    # Cod inherits a group method `trivial` from Fish, so this extension has a rival.
    extend(Cod)(trivial)
    subclass = function(partial(_call, FishList()))
    swarms: dict[str, tuple[Swarm[Eel] | Swarm[Cod], int | None]] = {
        "an extension": (SwarmList[Eel](), None),
        "an extension that has a rival": (SwarmList[Cod](), 20),
        "the same on a generic container": (Shoal[Cod](), 20),
    }
    for what, (swarm, target) in swarms.items():
        figure = ratio(function(partial(_call, swarm)), subclass)
        yield Row(what, "a list subclass", figure, target)
