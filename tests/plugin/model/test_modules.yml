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
            from fish import Fish  # Never runs: it is under TYPE_CHECKING.
            early: Swarm[Fish]  # Never runs: it is under TYPE_CHECKING.
            assert_type(early.size(), int)  # Never runs: it is under TYPE_CHECKING.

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

- case: numbers_find_extensions_of_float
  mypy_config: |
    disable_error_code = swarm-plain-call
  main: |
    from collections.abc import Collection
    from typing import assert_type
    from swarm_types import Swarm, SwarmList, extend

    @extend(float)
    def total(numbers: Collection[float]) -> float:
        return sum(numbers, 0.0)

    @extend(int, overrides=total)
    def whole_total(numbers: Collection[int]) -> int:
        return sum(numbers)

    @extend(float)
    def mean(numbers: Collection[float]) -> float:
        return sum(numbers) / len(numbers)

    def report(prices: Swarm[float]) -> str:
        return f"{prices.total()} {prices.mean()}"

    assert assert_type(SwarmList[float]([1, 2]).mean(), float) == 1.5
    assert assert_type(SwarmList[int]([1, 2]).total(), int) == 3
    assert [report(SwarmList[int]([1, 2])), report(SwarmList[bool]([True]))] == ["3 1.5", "1 1.0"]
    assert report(SwarmList[int | float]([1, 2])) == "3.0 1.5"
    assert [[1, 2].mean(), [1, 2.0].mean(), (1, 2.0).mean()] == [1.5] * 3

- case: promoted_numbers_share_a_family
  files:
    - path: stats.py
      content: |
        from collections.abc import Collection
        from swarm_types import extend

        @extend(float)
        def total(numbers: Collection[float]) -> float: return 0
        @extend(int)
        def whole(numbers: Collection[int]) -> int: return 0
        @extend(float)
        def mean(numbers: Collection[float]) -> float: return 0
    - path: unaware.py
      content: |
        from swarm_types import SwarmList
        SwarmList[int]().mean()
  main: |
    from collections.abc import Collection
    from swarm_types import SwarmList, extend
    import stats, unaware

    @extend(int)
    def total(numbers: Collection[int]) -> int: return 0
    @extend(bool, overrides=stats.total)
    def votes(numbers: Collection[bool]) -> str: return ""
    SwarmList[float]().whole()
    assert SwarmList[int]().whole() == SwarmList[float]().mean() == stats.total([]) == 0
  out: |
    unaware:2: error: "SwarmList[int]" has no attribute "mean"  [attr-defined]
    unaware:2: note: Group method "mean" of "float" is an extension from another module; add "import stats" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it
    main:6: error: Group method "total" of "int" has two unrelated definitions, "stats.total" and "main.total"; give one overrides= or another name=  [swarm-definition]
    main:8: error: Group method "total" of "bool" has two unrelated definitions, "main.total" and "main.votes"; give one overrides= or another name=  [swarm-definition]
    main:8: error: Signature of "main.votes" incompatible with "stats.total", which it overrides  [swarm-definition]
    main:9: error: "SwarmList[float]" has no attribute "whole"  [attr-defined]

- case: rivals_that_meet_below_the_declared_element_type
  files:
    - path: sea.py
      content: |
        from typing import Self
        from swarm_types import Group, group

        class Fish:
            @group
            @classmethod
            def total(cls, school: Group[Self]) -> int: return 0
        class Priced: ...
        class Stock(Fish, Priced): ...
    - path: prices.py
      content: |
        from collections.abc import Collection
        from swarm_types import extend
        from sea import Priced

        @extend(Priced)
        def total(items: Collection[Priced]) -> str: return ""
  main: |
    from swarm_types import Swarm
    import prices, sea

    def use(school: Swarm[sea.Fish], goods: Swarm[sea.Priced]) -> str:
        school.total()  # E: The element type of this receiver may be "Stock". Group method "total" of "Stock" has two unrelated definitions, "prices.total" and "Fish.total"; give one another name=  [swarm-definition]
        goods.total()  # E: The element type of this receiver may be "Stock". Group method "total" of "Stock" has two unrelated definitions, "prices.total" and "Fish.total"; give one another name=  [swarm-definition]
        return prices.total(goods)

    assert use(Swarm[sea.Fish]([]), Swarm[sea.Stock]([])) == ""
    assert sea.Fish.total([]) == 0
