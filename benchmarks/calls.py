"""What a call costs at run time, against the idiom that it replaces."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import TypeVar

from swarm_types import Swarm, SwarmList, common_class, each

from .measure import Loop, Row, function, ratio, statement
from .sea import Fish, FishList, Herring

E = TypeVar("E")

_CALLS = {
    "m()": "xs.trivial()",
    "m(a)": "xs.aimed(1)",
    "m(a=a)": "xs.aimed(target=1)",
    "m(a, b)": "xs.timed(1, 2)",
    "m(a, b=b)": "xs.timed(1, delay=2)",
    "m(a=a, b=b)": "xs.timed(target=1, delay=2)",
}


class School(SwarmList[Fish]): ...


class Shoal(deque[E], Swarm[E]): ...


class Pod(Fish, SwarmList[Fish]): ...


class Early(SwarmList["Fish"]):
    @classmethod
    def __element_type__(cls) -> type[Fish]:
        return Fish


@dataclass
class Pond:
    fishes: list[Fish]


def _compiled_attribute(pond: Pond, count: int) -> None:
    for _ in repeat(None, count):
        pond.fishes.trivial()


def _compiled_renamed(fishes: list[Fish], count: int) -> None:
    for _ in repeat(None, count):
        fishes.renamed()


def _compiled_trivial(fishes: list[Fish] | set[Fish], count: int) -> None:
    for _ in repeat(None, count):
        fishes.trivial()


def static_loop(fishes: list[Fish], count: int) -> None:
    for _ in repeat(None, count):
        Fish.static_trivial(fishes)


def _compiled_total(fishes: list[Fish], count: int) -> None:
    for _ in repeat(None, count):
        fishes.total()


def is_compiled() -> bool:
    try:
        _compiled_trivial([], 1)
    except AttributeError:
        return False
    return True


def _on(items: object, code: str) -> Loop:
    used = Fish, FishList, Swarm, SwarmList, each, common_class
    names = {thing.__name__: thing for thing in used}
    return statement(code, xs=items, fish=Fish(), **names)


def rows() -> Iterator[Row]:
    fishes = [Fish() if index % 2 else Herring() for index in range(1000)]
    swarm_list, view, old = SwarmList[Fish](fishes), Swarm[Fish](fishes), FishList(fishes)

    def against_subclass(what: str, swarm: object, code: str, target: float | None) -> Row:
        return Row(what, "a list subclass", ratio(_on(swarm, code), _on(old, code)), target)

    for name, swarm, target in [
        ("swarm_list", swarm_list, 3),
        ("view", view, 3),
        ("school", School(fishes), 3.5),
        ("generic_container", Shoal[Fish](fishes), 4),
    ]:
        for call, code in _CALLS.items():
            yield against_subclass(f"{name}.{call}", swarm, code, target)

    others: list[tuple[str, object, float | None]] = [
        ("a School with of=", School(of=Herring), 4),
        ("a swarm that is an element too", Pod(), 4),
        ("__element_type__, but of= given", Early(of=Herring), 4),
        ("__element_type__", Early(), None),
    ]
    for what, other, limit in others:
        yield against_subclass(f"m() with {what}", other, "xs.trivial()", limit)

    helper = _on(fishes, "Fish.static_trivial(xs)")
    viewed = _on(fishes, "Swarm[Fish](xs).trivial()")
    yield Row("Swarm[Fish](xs).m()", "a static helper", ratio(viewed, helper), 10)
    compiled = function(partial(_compiled_trivial, fishes))
    figure = ratio(compiled, function(partial(static_loop, fishes)))
    yield Row("compiled xs.m()", "a static helper", figure, 3.5)
    baseline = function(partial(static_loop, fishes))
    for what, other_form in {
        "compiled xs.m(), on a set": partial(_compiled_trivial, set(fishes)),
        "compiled pond.xs.m()": partial(_compiled_attribute, Pond(fishes)),
        "compiled xs.m(), with name=": partial(_compiled_renamed, fishes),
    }.items():
        yield Row(what, "a static helper", ratio(function(other_form), baseline), 3.5)

    helper = _on(fishes, "Fish.static_total(xs)")
    for what, loop in {
        "swarm_list.m()": _on(swarm_list, "xs.total()"),
        "view.m()": _on(view, "xs.total()"),
        "Swarm[Fish](xs).m()": _on(fishes, "Swarm[Fish](xs).total()"),
        "compiled xs.m()": function(partial(_compiled_total, fishes)),
    }.items():
        yield Row(f"{what}, summing 1,000", "a static helper", ratio(loop, helper), 1.05)

    appends = "xs.append(fish); " * 100 + "xs.clear()"
    for name, empty in ("SwarmList", SwarmList[Fish]()), ("School", School()):
        figure = ratio(_on(empty, appends), _on(FishList(), appends))
        yield Row(f"append on {name}", "a list subclass", figure, 1.1)
    yield against_subclass("len of SwarmList", swarm_list, "len(xs)", 1.1)
    yield against_subclass("iteration of SwarmList", swarm_list, "for _ in xs: pass", 1.1)
    yield against_subclass("swarm_list[0]", swarm_list, "xs[0]", None)
    figure = ratio(_on(fishes[:10], "SwarmList(xs, of=Fish)"), _on(fishes[:10], "FishList(xs)"))
    yield Row("SwarmList(xs, of=cls), 10 elements", "making a list subclass", figure, 8)
    figure = ratio(_on(swarm_list, "xs[:10]"), _on(old, "FishList(xs[:10])"))
    yield Row("swarm_list[:10]", "wrapping a slice in one", figure, 4)

    figure = ratio(_on(fishes, "each(xs).swim()"), _on(fishes, "[x.swim() for x in xs]"))
    yield Row("each(xs).m(), 1,000 elements", "a comprehension", figure, 2.5)
    figure = ratio(
        _on(fishes, "common_class(xs, bound=Fish)"),
        _on(fishes, "all(isinstance(x, Fish) for x in xs)"),
    )
    yield Row("common_class, 1,000 elements", "all(isinstance(...))", figure, 1.3)
