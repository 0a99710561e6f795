"""IPython prints a swarm as it prints a list, with or without the extension."""

from dataclasses import dataclass

import pytest
from hypothesis.vendor.pretty import pretty as hypothesis_pretty
from IPython.lib.pretty import pretty

from swarm_types import Swarm, SwarmList, SwarmSet, SwarmTuple


class Row(SwarmList[int]): ...


class Bag(Swarm[int]):
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)


KINDS = [
    (SwarmList[int], "SwarmList[int]([", "])"),
    (SwarmTuple[int], "SwarmTuple[int]((", "))"),
    (Swarm[int], "Swarm[int]([", "])"),
    (Row, "Row[int]([", "])"),
    (Bag, "Bag[int]([", "])"),
]


@pytest.mark.parametrize(
    ("make", "start", "end"), [*KINDS, (SwarmSet[int], "SwarmSet[int]({", "})")]
)
def test_a_long_swarm_has_an_element_on_each_line_and_is_cut(make, start, end):
    swarm, indent = make([1, 2, 3, 4]), " " * len(start)
    lines = [f"{start}1,", f"{indent}2,", f"{indent}3,", f"{indent}...{end}"]
    assert pretty(swarm, max_width=len(start) + 3, max_seq_length=3).splitlines() == lines


@pytest.mark.parametrize("make", [make for make, _, _ in KINDS] + [SwarmSet[int], SwarmList])
@pytest.mark.parametrize("items", [[], [1], [1, 2]])
def test_a_short_swarm_prints_as_its_repr(make, items):
    assert pretty(make(items)) == repr(make(items))


def test_a_swarm_may_hold_itself():
    swarm, items = SwarmList[object](), []
    swarm.append(swarm)
    items.append(view := Swarm[object](items))
    assert pretty(swarm) == "SwarmList[object]([SwarmList[object](...)])"
    assert pretty(view) == "Swarm[object]([Swarm[object](...)])"


@pytest.mark.parametrize("show", [pretty, hypothesis_pretty])
def test_a_subclass_keeps_its_own_repr(show):
    class Named(SwarmList[int]):
        def __repr__(self):
            return f"<{super().__repr__()}>"

    assert show(Named([1])) == "<Named[int]([1])>"


def test_a_dataclass_keeps_its_own_repr():
    @dataclass
    class Crate(Bag):
        items: list[int]

    assert pretty(Crate([1])) == repr(Crate([1])) == f"{Crate.__qualname__}(items=[1])"


def test_a_kernel_prints_a_swarm_so(kernel):
    shown = kernel.run("SwarmList[Order](map(Order, range(2000)))").splitlines()
    assert shown[:2] == ["SwarmList[Order]([Order(cents=0),", "                  Order(cents=1),"]
    assert shown[999:] == ["                  Order(cents=999),", "                  ...])"]
