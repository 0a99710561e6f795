"""The same two jobs as group methods, as methods of a list subclass and as static helpers."""

from collections.abc import Collection
from typing import Self

from swarm_types import Group, group, groupmethod


class Fish:
    def __init__(self) -> None:
        self.weight = 1

    def swim(self) -> None: ...

    @groupmethod
    def trivial(cls, school: Group[Self]) -> None: ...

    @group(name="renamed")
    @classmethod
    def trivial_under_another_name(cls, school: Group[Self]) -> None: ...

    @groupmethod
    def aimed(cls, school: Group[Self], target: int) -> None: ...

    @groupmethod
    def timed(cls, school: Group[Self], target: int, delay: int) -> None: ...

    @groupmethod
    def total(cls, school: Group[Self]) -> int:
        return sum(fish.weight for fish in school)

    @staticmethod
    def static_trivial(school: Collection["Fish"]) -> None: ...

    @staticmethod
    def static_total(school: Collection["Fish"]) -> int:
        return sum(fish.weight for fish in school)


class Herring(Fish): ...


class FishList(list[Fish]):
    def trivial(self) -> None: ...

    def aimed(self, target: int) -> None: ...

    def timed(self, target: int, delay: int) -> None: ...
