- case: chains_have_exact_types
  main: |
    from collections import deque
    from collections.abc import Iterable
    from dataclasses import dataclass
    from random import Random
    from typing import Self, TypeVar, assert_type

    from swarm_types import Chainable, Group, Swarm, SwarmList, SwarmSet, SwarmTuple, group

    E = TypeVar("E")

    @dataclass(frozen=True)
    class Wolf(Chainable):
        age: int

        @group
        @classmethod
        def hunt(cls, pack: Group[Self]) -> str:
            return f"{len(pack)} {cls.__name__}"

        @group
        @classmethod
        def adults(cls, pack: Group[Self]) -> SwarmTuple[Self]:
            return cls.where(pack, lambda wolf: wolf.age > 1)

        @group
        @classmethod
        def cubs(cls, pack: SwarmList[Self]) -> SwarmList[Self]:
            return pack.where(lambda wolf: wolf.age <= 1)

        @group
        @classmethod
        def eldest(cls, pack: Swarm[Self]) -> Self:
            return pack.sorted_by(lambda wolf: wolf.age)[-1]

        @group
        @classmethod
        def frozen(cls, pack: Iterable[Self]) -> SwarmTuple[Self]:
            return SwarmTuple(pack, of=cls)

    class Dire(Wolf):
        fangs = 2

    class Pack(SwarmList[Wolf]):
        name = "north"

    class Den(SwarmList[E]): ...
    class Row(SwarmTuple[Wolf]): ...
    class Ring(deque[E], Swarm[E]): ...

    def is_old(wolf: Wolf) -> bool:
        return wolf.age > 3

    dires = SwarmList[Dire]([Dire(1), Dire(5)])
    herd = SwarmSet[Dire](dires)
    row = SwarmTuple[Dire](dires)
    view = Swarm[Dire](dires)
    assert_type(dires.where(is_old), SwarmList[Dire])
    assert_type(dires.where(lambda d: d.fangs).sorted_by(lambda d: d.fangs, reverse=True).hunt(), str)
    assert_type(herd.where(is_old), SwarmSet[Dire])
    assert_type(herd.sorted_by(lambda d: d.age), SwarmTuple[Dire])
    assert_type(herd.shuffled(), SwarmTuple[Dire])
    assert_type(row.where(is_old), SwarmTuple[Dire])
    assert_type(row.shuffled(Random(1)), SwarmTuple[Dire])
    assert_type(view.where(is_old), SwarmTuple[Dire])
    assert_type(Ring[Dire]().where(is_old), SwarmTuple[Dire])
    assert_type(Pack().where(is_old), Pack)
    assert_type(Pack().shuffled().name, str)
    assert_type(Row().sorted_by(is_old), Row)
    assert_type(Den[Dire]().where(is_old), Den[Dire])
    assert_type(dires.partition(is_old), tuple[SwarmList[Dire], SwarmList[Dire]])
    assert_type(view.partition(is_old), tuple[SwarmTuple[Dire], SwarmTuple[Dire]])
    assert_type(herd.group_by(is_old), dict[bool, SwarmSet[Dire]])
    assert_type(view.group_by(lambda d: d.age), dict[int, SwarmTuple[Dire]])
    assert_type(Pack().of_class(Dire), SwarmTuple[Dire])
    assert_type(Pack().by_class(), dict[type[Wolf], SwarmTuple[Wolf]])
    assert_type(Dire.where(dires, is_old), SwarmList[Dire])
    assert_type(Dire.where([Dire(1)], is_old), SwarmTuple[Dire])
    assert_type(row[0], Dire)
    assert_type(row[:1], SwarmTuple[Dire])
    assert_type(row + row, SwarmTuple[Dire])
    assert_type(row * 2, SwarmTuple[Dire])
    assert_type(2 * row, SwarmTuple[Dire])
    assert_type(row + (Dire(1),), tuple[Dire, ...])
    assert_type(SwarmTuple(dires, of=Dire), SwarmTuple[Dire])
    assert_type(Row() + Row(), Row)
    assert_type(Row() + row, Row)
    def up(wide: SwarmTuple[Wolf]) -> None:
        assert_type(wide + wide, SwarmTuple[Wolf])
        first, *rest = wide
        assert_type(first, Wolf)
    up(row)
    assert (dires.adults().hunt(), dires.cubs().hunt(), herd.eldest()) == ("1 Dire", "1 Dire", Dire(5))
    assert assert_type(dires.frozen(), SwarmTuple[Dire]) == row

- case: chains_on_plain_collections
  mypy_config: |
    disable_error_code = swarm-plain-call
  main: |
    from typing import Self, assert_type
    from swarm_types import Chainable, Group, SwarmTuple, group

    class Wolf(Chainable):
        age = 1

        @group
        @classmethod
        def young(cls, pack: Group[Self]) -> SwarmTuple[Self]:
            return pack.where(lambda wolf: wolf.age < 2)

        @group
        @classmethod
        def who(cls, pack: Group[Self]) -> str:
            return cls.__name__

    class Dire(Wolf): ...

    def chains(dires: list[Dire], mixed: set[Wolf]) -> list[str]:
        assert_type(dires.where(lambda dire: dire.age), SwarmTuple[Dire])
        assert_type(mixed.by_class(), dict[type[Wolf], SwarmTuple[Wolf]])
        return [
            dires.sorted_by(lambda dire: dire.age).shuffled().who(),
            dires.young().who(),
            (dire for dire in dires).partition(lambda dire: dire.age)[1].who(),
            mixed.of_class(Dire).who(),
            mixed.group_by(lambda wolf: wolf.age)[1].who(),
        ]

    assert chains([], {Dire()}) == ["Dire", "Dire", "Dire", "Dire", "Wolf"]

- case: wrong_chains
  main: |
    from swarm_types import Chainable, SwarmList, SwarmTuple

    class Wolf(Chainable): ...
    class Sheep(Chainable):
        wool = 1

    wolves = SwarmList[Wolf]()
    wolves.where(lambda wolf: wolf.wool)  # E: "Wolf" has no attribute "wool"  [attr-defined]
    Sheep.where(wolves, lambda sheep: sheep.wool)  # ER: Argument 1 to "where" of "Chainable" has incompatible type "SwarmList\[Wolf\]".*
    Wolf().shuffled()  # E: Group method "shuffled" needs a collection, not one "Wolf"; call it on one, as in Swarm[Wolf]([item]).shuffled  [swarm-instance]
    SwarmList[int]().where(bool)  # E: "SwarmList[int]" has no attribute "where"  [attr-defined]
    SwarmTuple(wolves)  # E: "SwarmTuple" needs its element type at run time; write SwarmTuple[Wolf](...), or pass of=  [swarm-element]
    SwarmTuple(wolves, of=Sheep)  # E: of= names "Sheep", but the items are "Wolf"; name a class that they all have  [swarm-element]
