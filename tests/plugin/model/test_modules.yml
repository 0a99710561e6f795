- case: group_under_any_name
  files:
    - path: compat.py
      content: |
        from swarm_types import group as together
        __all__ = ["together"]
  main: |
    from typing import Self, assert_type
    import swarm_types as st
    import compat
    from compat import together as flock
    from swarm_types import Group

    def group(method: object) -> None: ...

    class Fish:
        @st.group
        @classmethod
        def a(cls, school: Group[Self]) -> int:
            return 1
        @flock(name="b")
        @classmethod
        def renamed(cls, school: Group[Self]) -> int:
            return 2
        @compat.together
        @classmethod
        def c(cls, school: Group[Self]) -> int:
            return 3

    school = st.SwarmList[Fish]()
    assert assert_type((school.a(), school.b(), school.c()), tuple[int, int, int]) == (1, 2, 3)

- case: import_cycle_and_type_checking_imports
  files:
    - path: fish.py
      content: |
        from typing import Self
        from swarm_types import Group, group
        import net

        class Fish:
            @group
            @classmethod
            def size(cls, school: Group[Self]) -> int:
                return len(school)

            @group
            @classmethod
            def hauled(cls, school: "net.Haul") -> int:
                return net.haul(school)
    - path: net.py
      content: |
        from typing import TYPE_CHECKING, TypeAlias, assert_type
        from swarm_types import Swarm
        if TYPE_CHECKING:
            from fish import Fish
            early: Swarm[Fish]
            assert_type(early.size(), int)

        Haul: TypeAlias = "Swarm[Fish]"

        def haul(school: Haul) -> int:
            return assert_type(school.size(), int)
  main: |
    from swarm_types import Swarm
    from fish import Fish
    assert Swarm[Fish]([Fish()]).hauled() == 1

- case: stub_files
  files:
    - path: fish.py
      content: |
        from swarm_types import group
        class Fish:
            @group(name="twice")
            @classmethod
            def double(cls, school, value):
                return value * 2
    - path: fish.pyi
      content: |
        from typing import Self, overload
        from swarm_types import Group, group
        class Fish:
            @overload
            @group(name="twice")
            @classmethod
            def double(cls, school: Group[Self], value: int) -> int: ...
            @overload
            @group(name="twice")
            @classmethod
            def double(cls, school: Group[Self], value: str) -> str: ...
  main: |
    from typing import assert_type
    from swarm_types import Swarm
    from fish import Fish
    assert assert_type(Swarm[Fish]([]).twice("a"), str) == "aa"

- case: classes_of_every_kind_and_place
  main: |
    import enum
    from dataclasses import dataclass
    from typing import NamedTuple, Self, assert_type
    from swarm_types import Group, Swarm, SwarmList, group

    class Point(NamedTuple):
        x: int
        @group
        @classmethod
        def leftmost(cls, points: Group[Self]) -> Self:
            return min(points)

    class Colour(enum.Enum):
        RED = 1
        @group
        @classmethod
        def names(cls, colours: Group[Self]) -> list[str]:
            return [colour.name for colour in colours]

    class Sea:
        @dataclass(slots=True, frozen=True)
        class Fish:
            weight: int
            @group(name="weight", property=True)
            @classmethod
            def total(cls, school: Group[Self]) -> int:
                return sum(fish.weight for fish in school)

    def local() -> int:
        class Eel:
            @group
            @classmethod
            def coil(cls, eels: Group[Self]) -> int:
                return 7
        class Knot(SwarmList[Eel]): ...
        return assert_type(Knot().coil(), int)

    assert assert_type(Swarm[Point]([Point(2), Point(1)]).leftmost(), Point).x == 1
    assert assert_type(Swarm[Colour](list(Colour)).names(), list[str]) == ["RED"]
    assert assert_type(Swarm[Sea.Fish]([Sea.Fish(3)]).weight, int) == 3
    assert local() == 7
