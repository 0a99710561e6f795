"""The creatures of the game."""

from typing import Self

from swarm_types import Group, groupmethod


class Creature:
    def __init__(self, hitpoints: int = 1) -> None:
        self.hitpoints = hitpoints

    def damage(self, points: int) -> None:
        """Lose some hitpoints."""
        self.hitpoints -= points

    def __str__(self) -> str:
        state = "alive" if self.hitpoints > 0 else "defeated"
        return f"{type(self).__name__} {state} with {self.hitpoints} hitpoints."


class Shark(Creature): ...


class Fish(Creature):
    def attack(self, target: Creature) -> None:
        """Attack alone, in vain."""
        target.damage(0)

    @groupmethod
    def swarm_attack(cls, school: Group[Self], target: Creature) -> None:
        """Attack together, for the square of the school's size."""
        target.damage(len(school) ** 2)


class Herring(Fish):
    @groupmethod
    def swarm_attack(cls, school: Group[Self], target: Creature) -> None:
        """Attack together, then gloat."""
        super().swarm_attack(school, target)
        cls.taunt_victim(school)

    @groupmethod
    def taunt_victim(cls, school: Group[Self]) -> None:
        """Gloat."""
        print(f"{len(school)} herrings taunt their victim.")
