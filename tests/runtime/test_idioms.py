"""What a list subclass, a patched list and a static helper each lack, a group method has."""

from collections import deque

import pytest

from swarm_types import Swarm, SwarmList, group


class Fish:
    @group
    @classmethod
    def swarm_attack(cls, school):
        return len(school) ** 2


class Herring(Fish):
    @group
    @classmethod
    def swarm_attack(cls, school):
        return super().swarm_attack(school) + 1


class Shark: ...


def test_it_is_written_inside_fish():
    assert isinstance(vars(Fish)["swarm_attack"], classmethod)
    assert Swarm[Fish]([Fish()] * 3).swarm_attack() == Fish.swarm_attack([Fish()] * 3) == 9


@pytest.mark.parametrize("container", [list, tuple, set, frozenset, deque, dict.fromkeys])
def test_it_works_on_any_container(container):
    assert Swarm[Fish](container([Fish(), Fish()])).swarm_attack() == 4


def test_it_works_only_on_collections_of_fish():
    assert hasattr(SwarmList[Fish](), "swarm_attack")
    assert not hasattr(SwarmList[Shark](), "swarm_attack")
    assert not hasattr(SwarmList[Fish | Shark]([Fish()]), "swarm_attack")


def test_herring_can_override_it():
    assert Swarm[Herring]([Herring(), Herring()]).swarm_attack() == 5
