"""What the lookup by elements costs, and what it adds to attributes that are no group calls."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from inspect import getsource
from itertools import repeat
from typing import Any

from swarm_types import _interactive

from .calls import static_loop
from .measure import Row, function, ratio
from .sea import Fish, Herring


class Bill:
    """Its attribute has the name of a group method."""

    def __init__(self) -> None:
        self.total = 1
        self.bill = self


class Receipt(Bill): ...


def _decided(fishes: Any, count: int) -> None:
    for _ in repeat(None, count):
        fishes.trivial()


def _classes(fishes: list[Fish], count: int) -> None:
    for _ in repeat(None, count):
        set(map(type, fishes))


def _plain_read(bill: Bill, count: int) -> None:
    for _ in repeat(None, count):
        _ = bill.total


def _untyped_read(bill: Any, count: int) -> None:
    for _ in repeat(None, count):
        _ = bill.total


def _plain_chain(bill: Bill, count: int) -> None:
    for _ in repeat(None, count):
        _ = bill.bill.total


def _untyped_chain(bill: Any, count: int) -> None:
    for _ in repeat(None, count):
        _ = bill.bill.total


def _plain_sum(bills: list[Bill], count: int) -> None:
    for _ in repeat(None, count):
        sum(bill.total for bill in bills)


def _untyped_sum(bills: Any, count: int) -> None:
    for _ in repeat(None, count):
        sum(bill.total for bill in bills)


Job = Callable[[Any, int], None]


def _in_a_cell(job: Job) -> Job:
    """Return `job` as the IPython extension would rewrite it."""
    tree = _interactive.with_helpers(ast.parse(getsource(job)))
    names: dict[str, Any] = globals() | _interactive.helpers
    exec(compile(tree, "<cell>", "exec"), names)
    rewritten: Job = names[job.__name__]
    return rewritten


def _ratio(subject: Job, baseline: Job, value: object) -> float:
    return ratio(function(partial(subject, value)), function(partial(baseline, value)))


def rows() -> Iterator[Row]:
    fishes = [Fish() if index % 2 else Herring() for index in range(1000)]
    figure = _ratio(_decided, _classes, fishes)
    yield Row("xs.m() that 1,000 elements decide", "set(map(type, xs))", figure, 1.5)
    figure = _ratio(_decided, static_loop, fishes[:1])
    yield Row("xs.m() that one element decides", "a static helper", figure)

    alike, mixed = [Bill() for _ in range(1000)], [Bill(), Receipt()] * 500
    reads: list[tuple[str, Job, Job, object, float | None]] = [
        ("x.total", _untyped_read, _plain_read, Bill(), 2.5),
        ("x.y.total", _untyped_chain, _plain_chain, Bill(), 2.5),
        ("a sum of x.total, one class", _untyped_sum, _plain_sum, alike, None),
        ("a sum of x.total, two classes in turn", _untyped_sum, _plain_sum, mixed, None),
    ]
    for what, untyped, plain, value, target in reads:
        yield Row(f"rewritten {what}", "the plain read", _ratio(untyped, plain, value), target)
    for what, _, plain, value, _ in reads[:3]:
        yield Row(f"{what} in a cell", "the plain read", _ratio(_in_a_cell(plain), plain, value))
