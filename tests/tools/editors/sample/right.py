from decimal import Decimal
from typing import Literal, Self, TypeGuard, TypeVar, assert_type

import river
from sea import (
    Barrel,
    Box,
    Cod,
    Crate,
    Fish,
    Herring,
    Hybrid,
    Metres,
    Shape,
    Spot,
    Sprat,
    Style,
    Tide,
)
from tanks import Net, School, Shoal

from swarm_types import Group, Swarm, SwarmList, SwarmSet, group

F = TypeVar("F", bound=Fish)


def is_cod(value: object) -> TypeGuard[Cod]:
    return isinstance(value, Cod)


def name_of(fish: Fish) -> str:
    return ""


async def calls(
    fishes: Swarm[Fish],
    sprats: SwarmList[Sprat],
    shoal: Shoal[Herring],
    school: School,
    hybrids: SwarmSet[Hybrid],
    others: Swarm[river.Fish],
    scales: Net[Fish.Scale],
    amounts: Swarm[Decimal],
    money: Swarm[river.Money],
    shapes: Net[Shape],
    spots: Swarm[Spot],
    boxes: Swarm[Box[str]],
    crates: Swarm[Crate[bytes]],
    barrels: SwarmList[Barrel],
) -> None:
    assert_type(fishes.attack(), int)
    assert_type(sprats.attack(2, loud=True), bool)
    assert_type(hybrids.attack(), Literal[True])
    assert_type(others.attack(Fish()), str)
    assert_type(fishes.swim(1, fast=True), str)
    assert_type(shoal.swim(1, deep=True), str)
    assert_type(fishes.total, int)
    assert_type(sprats.total, bool)
    assert_type(sprats.first, Sprat)
    assert_type(amounts.total(start=1), Decimal)
    assert_type(money.total(), river.Money)
    assert_type(shapes.last, Shape)
    assert_type(shapes.count(0.5), int)
    assert_type(sprats.heavy().leader(), Sprat)
    assert_type(sprats.spawn(), Sprat)
    assert_type(shoal.admit(Herring(), Herring()), None)
    assert_type(school.viewed(), Swarm[Fish])
    assert_type(fishes.size(), int)
    assert_type(sprats.logged()[0], Sprat)
    assert_type(sprats.pick(1), Sprat)
    assert_type(sprats.pick("big"), list[Sprat])
    assert_type(fishes.mapped(name_of), list[str])
    assert_type(fishes.send(Fish.swim, metres=1), list[int])
    assert_type(fishes.tagged(Cod(), Fish()), tuple[int, Cod, Fish])
    assert_type(fishes.echo(b"hello"), bytes)
    assert_type(fishes.only(is_cod), list[Cod])
    assert_type(fishes.paint(colour="red"), Style)
    assert_type(fishes.drift(Tide.LOW, [[1]]), tuple[Spot, Metres, type[Fish], tuple[()]])
    fishes.drift("it's")
    fishes.drift(b"\xff'")
    assert_type(await fishes.feed(1), float)
    async for sprat in sprats.stream():
        assert_type(sprat, Sprat)
    with fishes.netted(mesh=2) as mesh:
        assert_type(mesh, int)
    fishes.remembered()
    assert_type(fishes.list(), list[str])
    assert_type(fishes.label("a"), str)
    assert_type(school.label, str)
    assert_type(scales.shine(), bool)
    assert_type(spots.leftmost(), Spot)
    assert_type(boxes.contents(), list[str])
    assert_type(barrels.contents(), list[int])
    assert_type(crates.holding(b"", Cod()), tuple[Crate[bytes], Cod])
    assert_type(barrels.holding(1, Cod()), tuple[Barrel, Cod])


def local() -> None:
    class Eel(Fish):
        @group
        @classmethod
        def wriggle(cls, eels: Group[Self], times: int) -> Self:
            return cls()

    assert_type(Swarm[Eel]([]).wriggle(1), Eel)
    assert_type(Swarm[Eel]([]).attack(), int)


def loosely_typed(some: Swarm[F], mixed: Swarm[Herring | Cod]) -> F:
    mixed.attack(1)
    assert_type(some.attack(), int)
    return some.spawn()
