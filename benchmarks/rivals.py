"""Other ways to choose a function by a collection's elements: their cost, and if they are right."""

from collections.abc import Iterator
from contextlib import suppress
from functools import singledispatch
from importlib import import_module
from typing import Any, Self

from swarm_types import Group, SwarmList, group

from .measure import ratio, statement


class Fish:
    @group
    @classmethod
    def who(cls, school: Group[Self]) -> str:
        return "Fish"


class Herring(Fish):
    @group
    @classmethod
    def who(cls, school: Group[Self]) -> str:
        return "Herring"


class FishList(list[Fish]):
    def who(self) -> str:
        return "Fish"


def _for_fish(school: list[Fish]) -> str:
    return "Fish"


def _for_herring(school: list[Herring]) -> str:
    return "Herring"


def _on_first_element() -> object:
    who: Any = singledispatch(lambda first, school: "Fish")
    who.register(Herring, lambda first, school: "Herring")
    return who


def _ovld() -> object:
    who = import_module("ovld").Ovld()
    who.register(_for_fish)
    who.register(_for_herring, priority=1)  # Without it, a list of herrings is ambiguous.
    return who.dispatch


def _plum() -> object:
    who = import_module("plum").Function(_for_fish)
    return who.dispatch(_for_fish).dispatch(_for_herring)


def _multimethod() -> object:
    who = import_module("multimethod").multimethod(_for_fish)
    who.register(_for_herring)
    return who


def _is_right(code: str, who: object, make: Any, cases: list[tuple[type, list[Fish]]]) -> bool:
    """Tell if `code` always runs the declared class's function.

    Each case is repeated, as plum looks at a random sample of the elements.
    """
    with suppress(Exception):  # To find no function, or several, is wrong too.
        return all(
            eval(code, {"who": who, "xs": make(items, of=declared)}) == declared.__name__
            for declared, items in cases * 100
        )
    return False


def rows() -> Iterator[str]:
    def plain(items: list[Fish], of: type) -> list[Fish]:
        return items

    ways: dict[str, tuple[str, object, Any]] = {
        "SwarmList": ("xs.who()", None, SwarmList),
        "singledispatch on xs[0]": ("who(xs[0], xs)", _on_first_element(), plain),
        "ovld": ("who(xs)", _ovld(), plain),
        "plum": ("who(xs)", _plum(), plain),
        "multimethod": ("who(xs)", _multimethod(), plain),
    }
    fishes = [Fish() for _ in range(10)]
    baseline = statement("xs.who()", xs=FishList(fishes))
    yield f"{'10 elements, against a list subclass':<40}{'cost':>9}  {'empty':<7}mixed"
    for name, (code, who, make) in ways.items():
        if not _is_right(code, who, make, [(Fish, fishes), (Herring, [Herring()])]):
            raise SystemExit(f"{name} is set up wrongly: it fails on a uniform collection")
        figure = ratio(statement(code, who=who, xs=make(fishes, of=Fish)), baseline)
        empty = _is_right(code, who, make, [(Fish, []), (Herring, [])])
        mixed = _is_right(
            code, who, make, [(Fish, [Herring(), Fish()]), (Fish, [Fish(), Herring()])]
        )
        words = ["right" if verdict else "wrong" for verdict in (empty, mixed)]
        yield f"{name:<40}{figure:>8.2f}x  {words[0]:<7}{words[1]}"
