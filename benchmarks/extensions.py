"""What a call of an extension costs, with and without a rival of the same name."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat

from swarm_types import Group, SwarmList, extend

from .measure import Row, function, ratio
from .sea import Fish, FishList


class Eel: ...


class Cod(Fish): ...


@extend(Eel)
def trivial(eels: Group[Eel]) -> None: ...


def _call(items: "FishList | SwarmList[Eel] | SwarmList[Cod]", count: int) -> None:
    for _ in repeat(None, count):
        items.trivial()


def rows() -> Iterator[Row]:
    # Cod inherits a group method `trivial` from Fish, so this extension has a rival.
    extend(Cod)(trivial)
    subclass = function(partial(_call, FishList()))
    swarms: dict[str, SwarmList[Eel] | SwarmList[Cod]] = {
        "an extension": SwarmList[Eel](),
        "an extension that has a rival": SwarmList[Cod](),
    }
    for what, swarm in swarms.items():
        yield Row(what, "a list subclass", ratio(function(partial(_call, swarm)), subclass))
