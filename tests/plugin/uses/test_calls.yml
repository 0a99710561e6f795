- case: receivers_that_are_swarms
  files: &sea
    - path: sea.py
      content: |
        from collections.abc import Iterable, Sequence
        from typing import Self
        from swarm_types import Group, SwarmList, group

        class Shark: ...

        class Fish:
            weight = 1

            def bite(self, shark: Shark, times: int = 1) -> int:
                return times

            @group
            @classmethod
            def who(cls, school: Iterable[Self]) -> type[Self]:
                return cls

            @group
            @classmethod
            def swarm_attack(cls, school: Group[Self], target: Shark, *, fury: int = 1) -> int:
                return fury * len(school) ** 2

            @group
            @classmethod
            def leader(cls, school: Sequence[Self]) -> Self:
                return school[0]

            @group
            @classmethod
            def hungry(cls, school: Group[Self]) -> SwarmList[Self]:
                return SwarmList(school, of=cls)

            @group(name="weight", property=True)
            @classmethod
            def total_weight(cls, school: Group[Self]) -> float:
                return sum(fish.weight for fish in school)

            @group
            @classmethod
            def popleft(cls, school: Group[Self]) -> str:
                return "many"

        class Herring(Fish):
            @group
            @classmethod
            def taunt(cls, school: Group[Self]) -> str:
                return "ha"

        class Cod(Fish): ...
  main: |
    from collections import deque
    from collections.abc import Iterator
    from typing import Generic, TypeAlias, TypeVar, assert_type
    from swarm_types import Swarm, SwarmList, SwarmSet, common_class, element_type
    from sea import Cod, Fish, Herring, Shark

    E = TypeVar("E")
    K = TypeVar("K")
    F = TypeVar("F", bound=Fish)

    class Shoal(deque[E], Swarm[E]): ...
    class Barrel(deque[Herring], Swarm[Herring]): ...
    class Net(Swarm[E], Generic[K, E]):
        def __iter__(self) -> Iterator[E]:
            return iter(())
        def __len__(self) -> int:
            return 0

    class School(SwarmList[Herring]):
        def describe(self) -> str:
            return self.taunt()

    Catch: TypeAlias = SwarmList[Herring]
    Bag: TypeAlias = SwarmSet[E]

    assert assert_type(Swarm[Herring]([]).who(), type[Herring]) is Herring
    assert assert_type(Swarm[Fish]([Herring()]).who(), type[Fish]) is Fish
    assert assert_type(Shoal[Herring]().who(), type[Herring]) is Herring
    assert assert_type(Barrel().who(), type[Herring]) is Herring
    assert assert_type(Net[str, Cod]().who(), type[Cod]) is Cod
    assert assert_type(Catch().who(), type[Herring]) is Herring
    assert assert_type(Bag[Cod]().who(), type[Cod]) is Cod
    assert assert_type(Swarm[Herring | Cod]([]).who(), type[Fish]) is Fish
    assert assert_type(element_type(Catch()), type[Herring]) is Herring
    assert School().describe() == "ha"

    fishes: list[Fish] = [Herring()]
    assert Swarm(fishes, of=common_class(fishes, bound=Fish)).who() is Herring

    def upcast(school: Swarm[Fish]) -> type[Fish]:
        return school.who()
    assert upcast(Swarm([Herring()], of=Herring)) is Herring

    def bounded(school: SwarmList[F]) -> F:
        return school[:1].hungry().leader()
    assert isinstance(bounded(Catch([Herring()])), Herring)

    S = TypeVar("S", bound=Swarm[Herring])
    def bounded_receiver(school: S) -> str:
        return school.taunt()
    assert bounded_receiver(Barrel()) == "ha"

    def either(school: SwarmList[Herring] | SwarmSet[Cod]) -> object:
        return assert_type(school.who(), type[Herring] | type[Cod])
    assert either(SwarmSet[Cod]()) is Cod

    net = Net[str, Cod]()
    assert (net.weight, net.swarm_attack(Shark()), Fish.popleft(net)) == (0, 0, "many")
    assert Catch([Herring()]).leader().bite(Shark()) == 1

- case: receivers_that_are_plain
  files: *sea
  mypy_config: |
    disable_error_code = swarm-plain-call
  main: |
    from collections import deque
    from collections.abc import Collection, Iterable, Iterator
    from typing import NamedTuple, NewType, TypeAlias, TypeVar, assert_type
    from sea import Cod, Fish, Herring

    E = TypeVar("E")
    F = TypeVar("F", bound=Herring)
    Catch: TypeAlias = frozenset[Herring]
    Kipper = NewType("Kipper", Herring)

    class Stack(list[E]): ...
    class Pair(NamedTuple):
        left: Herring
        right: Herring
    class Duck:
        def __iter__(self) -> Iterator[Herring]:
            return iter(())

    def herrings(
        a: Collection[Herring], b: list[Herring], c: set[Herring], d: Catch,
        e: tuple[Herring, ...], f: tuple[Herring, Herring], g: deque[Herring],
        h: dict[Herring, Herring], i: Iterable[Herring], j: Stack[Herring], k: list[Kipper],
    ) -> list[type[Herring]]:
        return [
            assert_type(a.who(), type[Herring]),
            assert_type(b.who(), type[Herring]),
            assert_type(c.who(), type[Herring]),
            assert_type(d.who(), type[Herring]),
            assert_type(e.who(), type[Herring]),
            assert_type(f.who(), type[Herring]),
            assert_type(g.who(), type[Herring]),
            assert_type(h.keys().who(), type[Herring]),
            assert_type(h.values().who(), type[Herring]),
            assert_type(i.who(), type[Herring]),
            assert_type(j.who(), type[Herring]),
            assert_type(k.who(), type[Herring]),
            assert_type(Pair(*f).who(), type[Herring]),
            assert_type(Duck().who(), type[Herring]),
            assert_type((fish for fish in a).who(), type[Herring]),
            assert_type((b or g).who(), type[Herring]),
        ]

    two = Herring(), Herring()
    found = herrings((), [], set(), frozenset(), (), two, deque(), {}, iter(()), Stack(), [])
    assert found == [Herring] * 16

    def mixed(a: list[Herring | Cod], b: list[Herring] | set[Cod]) -> list[type[Fish]]:
        return [
            assert_type(a.who(), type[Fish]),
            assert_type(b.who(), type[Fish]),
            assert_type((Herring(), Cod()).who(), type[Fish]),
        ]
    assert mixed([], []) == [Fish] * 3

    def bounded(school: list[F]) -> Herring:
        assert school.taunt() == "ha"
        return assert_type(school.leader(), Herring)
    assert bounded([two[0]]) is two[0]
    assert list(Duck()) == []

- case: exact_types_of_arguments_and_results
  main: |
    import asyncio
    from collections.abc import Awaitable, Callable, Collection, Sequence
    from typing import Generic, Self, TypeVar, assert_type, overload
    from swarm_types import Group, Swarm, SwarmList, group

    T = TypeVar("T")
    R = TypeVar("R")
    B = TypeVar("B", bound="Box[int]")

    class Box(Generic[T]):
        def __init__(self, content: T) -> None:
            self.content = content

        @group
        @classmethod
        def contents(cls, boxes: Group[Self]) -> list[T]:
            return [box.content for box in boxes]

        @group
        @classmethod
        def mapped(cls, boxes: Group[Self], change: Callable[[T], R]) -> list[R]:
            return [change(box.content) for box in boxes]

        @group
        @classmethod
        def same(cls, boxes: R) -> R:
            return boxes

        @overload
        @classmethod
        def pick(cls, boxes: Sequence[Self], key: int) -> Self: ...
        @overload
        @classmethod
        def pick(cls, boxes: Collection[Self], key: None) -> None: ...
        @group
        @classmethod
        def pick(cls, boxes: Collection[Self], key: int | None) -> Self | None:
            return None if key is None else list(boxes)[key]

        @group
        @classmethod
        async def later(cls, boxes: Group[Self], *, extra: int = 0) -> int:
            return len(boxes) + extra

        @group
        @classmethod
        def oldest(cls: type[B], boxes: Collection[B]) -> B:
            return next(iter(boxes))

    class Crate(Box[int]): ...

    boxes = SwarmList[Box[int]]([Box(1)])
    crates = Swarm[Crate]([Crate(2)])
    assert assert_type(boxes.contents(), list[int]) == [1]
    assert assert_type(crates.contents(), list[int]) == [2]
    assert assert_type(boxes.mapped(lambda n: str(n + 1)), list[str]) == ["2"]
    assert assert_type(boxes.mapped(change=float), list[float]) == [1.0]
    assert assert_type(boxes.same(), SwarmList[Box[int]]) is boxes
    assert assert_type(boxes.pick(0), Box[int]) is boxes[0]
    assert assert_type(crates.pick(None), None) is None
    assert assert_type(crates.oldest(), Crate).content == 2
    assert assert_type(asyncio.run(crates.later(extra=2)), int) == 3

    bound = boxes.mapped
    assert assert_type(bound(bool), list[bool]) == [True]
    callback: Callable[[], list[int]] = crates.contents
    assert callback() == [2]

- case: inheritance_follows_the_mro
  main: |
    from abc import ABC, abstractmethod
    from typing import Self, assert_type
    from swarm_types import Group, Swarm, SwarmList, common_class, group

    class Fish(ABC):
        @group
        @classmethod
        @abstractmethod
        def trail(cls, school: Group[Self]) -> list[str] | None: ...

    class Tagged:
        @group
        @classmethod
        def tags(cls, school: Group[Self]) -> int:
            return len(school)

    class Salty(Fish):
        @group
        @classmethod
        def trail(cls, school: Group[Self]) -> list[str]:
            return ["salty"]

    class Small(Salty):
        @classmethod
        def trail(cls, school: Group[Self]) -> list[str]:
            return ["small", *super().trail(school)]

    class Silver(Salty):
        @group
        @classmethod
        def trail(cls, school: Group[Self]) -> list[str]:
            return ["silver", *super().trail(school)]

    class Herring(Tagged, Small, Silver): ...

    herrings = SwarmList[Herring]([Herring()])
    assert assert_type(herrings.trail(), list[str]) == ["small", "silver", "salty"]
    assert herrings.tags() == 1

    def any_fish(school: Swarm[Fish]) -> object:
        return assert_type(school.trail(), list[str] | None)
    assert any_fish(herrings) == ["small", "silver", "salty"]
    assert any_fish(Swarm(herrings, of=common_class(herrings, bound=Fish))) == herrings.trail()

- case: own_attributes_win_and_names_are_shared
  files: *sea
  main: |
    from collections import deque
    from typing import assert_type
    from swarm_types import SwarmList
    from sea import Fish

    class School(SwarmList[Fish]):
        def leader(self) -> str:
            return "own"

    nemo = Fish()
    school = School([nemo, Fish()])
    assert assert_type(school.leader(), str) == "own"
    assert assert_type(deque(school).popleft(), Fish) is nemo
    assert assert_type(Fish.popleft(school), str) == "many"
    assert assert_type(school.weight, float) == 2
    assert assert_type(Fish.total_weight(school), float) == 2
    assert assert_type(nemo.weight, int) == 1

- case: mypy_gives_its_own_errors
  files: *sea
  main: |
    from typing import Any
    from swarm_types import Swarm, SwarmList
    from sea import Fish, Herring, Shark

    def misses(sharks: list[Shark], school: Swarm[Fish], maybe: Swarm[Fish] | None) -> None:
        sharks.swarm_attack(Shark())  # E: "list[Shark]" has no attribute "swarm_attack"  [attr-defined]
        school.taunt()  # E: "Swarm[Fish]" has no attribute "taunt"  [attr-defined]
        school.swarm_atack(Shark())  # E: "Swarm[Fish]" has no attribute "swarm_atack"  [attr-defined]
        school.total_weight  # E: "Swarm[Fish]" has no attribute "total_weight"  [attr-defined]
        maybe.who()  # E: Item "None" of "Swarm[Fish] | None" has no attribute "who"  [union-attr]
        school.weight = 3  # E: "Swarm[Fish]" has no attribute "weight"  [attr-defined]
        "text".who()  # E: "str" has no attribute "who"  [attr-defined]

    def vague(anything: list[Any], gaps: list[Fish | None]) -> None:
        anything.who()  # E: "list[Any]" has no attribute "who"  [attr-defined]
        gaps.who()  # E: "list[Fish | None]" has no attribute "who"  [attr-defined]

    def arguments(school: Swarm[Herring]) -> None:
        school.swarm_attack("shark")  # E: Argument 1 to "swarm_attack" of "Fish" has incompatible type "str"; expected "Shark"  [arg-type]
        school.swarm_attack()  # E: Missing positional argument "target" in call to "swarm_attack" of "Fish"  [call-arg]
        school.swarm_attack(Shark(), 2)  # ER: Too many positional arguments for "swarm_attack" of "Fish"  \[(call-arg|misc)\]
        school.swarm_attack(Shark(), fury="much")  # E: Argument "fury" to "swarm_attack" of "Fish" has incompatible type "str"; expected "int"  [arg-type]
        school.weight()  # E: "float" not callable  [operator]
        reveal_type(school.swarm_attack)  # N: Revealed type is "def (target: sea.Shark, *, fury: int =) -> int"

    class School(SwarmList[Fish]):
        def up(self) -> None:
            super().who()  # E: "who" undefined in superclass  [misc]

    arguments(Swarm[Herring]([]))

- case: one_fish_is_no_swarm
  files: *sea
  main: |
    from typing import Self, overload
    from swarm_types import Group, Swarm, group
    from sea import Fish, Herring, Shark

    class Eel(Fish):
        @overload
        @classmethod
        def coil(cls, eels: Group[Self]) -> None: ...
        @overload
        @classmethod
        def coil(cls, eels: Group[Self], turns: int) -> int: ...
        @group(name="twist")
        @classmethod
        def coil(cls, eels: Group[Self], turns: int | None = None) -> int | None:
            return turns

    Herring().swarm_attack(Shark())  # E: Group method "swarm_attack" needs a collection, not one "Herring"; call it on one, as in Swarm[Herring]([item]).swarm_attack  [swarm-instance]
    bound = Fish().who  # E: Group method "who" needs a collection, not one "Fish"; call it on one, as in Swarm[Fish]([item]).who  [swarm-instance]
    Eel().coil(2)  # E: Group method "twist" needs a collection, not one "Eel"; call it on one, as in Swarm[Eel]([item]).twist  [swarm-instance]
    Eel().twist(2)  # E: Group method "twist" needs a collection, not one "Eel"; call it on one, as in Swarm[Eel]([item]).twist  [swarm-instance]
    assert Swarm[Eel]([Eel()]).twist(2) == 2

- case: receiver_must_fit
  files: *sea
  mypy_config: |
    disable_error_code = swarm-plain-call
  main: |
    from collections.abc import Collection, Iterator, Sequence
    from typing import Self
    from swarm_types import Group, Swarm, group
    from sea import Cod, Fish, Herring, Shark

    class Eel:
        @group
        @classmethod
        def breed(cls, eels: list[Self]) -> None: ...
        @group
        @classmethod
        def get(cls, eels: Group[Self]) -> None: ...

    def unfit(a: set[Fish], b: Swarm[Fish], c: Iterator[Fish], d: tuple[Eel, ...]) -> None:
        a.leader()  # E: Group method "leader" of "Fish" needs a "Sequence[Fish]", not "set[Fish]"  [swarm-container]
        b.leader()  # E: Group method "leader" of "Fish" needs a "Sequence[Fish]", not "Swarm[Fish]"  [swarm-container]
        c.swarm_attack(Shark())  # E: Group method "swarm_attack" of "Fish" needs a "Collection[Fish]", not "Iterator[Fish]"  [swarm-container]
        d.breed()  # E: Group method "breed" of "Eel" needs a "list[Eel]", not "tuple[Eel, ...]"  [swarm-container]

    def hidden(b: Collection[Fish], c: Collection[Eel]) -> None:
        b.popleft()  # E: Group method "popleft" of "Fish" is hidden by "deque.popleft" if this "Collection[Fish]" is a deque; call Fish.popleft(items), or give it another name=  [swarm-container]
        c.get()  # E: Group method "get" of "Eel" is hidden by "dict.get" if this "Collection[Eel]" is a dict; call Eel.get(items), or give it another name=  [swarm-container]

    def not_hidden(a: Swarm[Eel], b: Sequence[Eel], c: set[Fish]) -> str:
        a.get()
        b.get()
        return c.popleft()

    assert not_hidden(Swarm[Eel]([]), [], set()) == "many"

- case: hidden_name_in_a_library_is_refused_at_the_call
  files:
    - path: library.py
      content: |
        # mypy: ignore-errors
        from typing import Self
        from swarm_types import Group, group

        class Fish:
            @group
            @classmethod
            def count(cls, school: Group[Self]) -> int: return len(school)
  main: |
    from swarm_types import Swarm
    from library import Fish

    school = Swarm[Fish]([])
    school.count()  # E: Group method "count" of "Fish" is hidden by "list.count" if this "Swarm[Fish]" is a list; call Fish.count(items), or give it another name=  [swarm-container]
    assert Fish.count(school) == 0

- case: plain_call_needs_one_concrete_element_class
  mypy_config: |
    disable_error_code = swarm-plain-call
  main: |
    from abc import ABC, abstractmethod
    from typing import Self
    from swarm_types import Group, group

    class Fish(ABC):
        @group
        @classmethod
        @abstractmethod
        def hide(cls, school: Group[Self]) -> None: ...

        @group
        @classmethod
        def flee(cls, school: Group[Self]) -> None:
            school.hide()

    class Bird:
        @group
        @classmethod
        def flee(cls, flock: Group[Self]) -> None: ...

    class Tagged: ...
    class Gull(Bird, Tagged): ...
    class Tern(Bird, Tagged): ...

    def calls(a: list[Fish], b: list[Fish] | list[Bird], c: list[Gull | Tern]) -> None:
        a.hide()  # E: Group method "hide" of "Fish" is abstract, and a plain collection runs the method of its declared element type; declare a concrete one, or take a "Swarm[Fish]"  [swarm-element]
        b.flee()  # E: Group method "flee" needs one element class, and "Fish | Bird" has no single most specific base that defines it; narrow the receiver, or declare it with one class  [swarm-element]
        c.flee()  # E: Group method "flee" needs one element class, and "Gull | Tern" has no single most specific base that defines it; narrow the receiver, or declare it with one class  [swarm-element]

    class Sole(Fish):
        @classmethod
        def hide(cls, school: Group[Self]) -> None:
            assert cls is Sole

    Sole.flee([Sole()])

- case: plain_call_is_a_note_by_default
  files: *sea
  main: |
    from swarm_types import Swarm
    from sea import Fish

    def heaviest(a: list[Fish], b: Swarm[Fish], schools: list[set[Fish]]) -> None:
        b.who()
        a.who()  # N: Group method "who" of "Fish" on a plain collection needs compiling; use "swarm_types.backend" or "swarm-types run", or make the receiver a "Swarm[Fish]"
        reveal_type(max(a.weight, 1.5))  # N: Revealed type is "float"  # N: Group method "weight" of "Fish" on a plain collection needs compiling; use "swarm_types.backend" or "swarm-types run", or make the receiver a "Swarm[Fish]"
        reveal_type(sorted(schools, key=lambda school: school.weight))  # N: Revealed type is "list[set[sea.Fish]]"  # N: Group method "weight" of "Fish" on a plain collection needs compiling; use "swarm_types.backend" or "swarm-types run", or make the receiver a "Swarm[Fish]"
        a.who()  # type: ignore[swarm-plain-call]

    heaviest([Fish()], Swarm[Fish]([]), [{Fish()}])

- case: plain_call_is_an_error_if_enabled
  files: *sea
  mypy_config: |
    [mypy-main]
    enable_error_code = swarm-plain-call
  main: |
    from swarm_types import Swarm
    from sea import Fish

    def calls(a: list[Fish], b: Swarm[Fish]) -> None:
        b.who()
        a.who()  # E: Group method "who" of "Fish" on a plain collection needs compiling; use "swarm_types.backend" or "swarm-types run", or make the receiver a "Swarm[Fish]"  [swarm-plain-call]

    calls([], Swarm[Fish]([]))

- case: each_has_the_types_of_the_method
  files: *sea
  main: |
    from collections.abc import Iterator
    from typing import TypeVar, assert_type, overload
    from swarm_types import SwarmList, each
    from sea import Fish, Herring, Shark

    T = TypeVar("T")

    class Parrot:
        def say(self, what: T) -> T:
            return what
        def count(self) -> bytes:
            return b"1"
        def bite(self, shark: Shark) -> str:
            return "peck"
        @overload
        def twice(self, what: int) -> int: ...
        @overload
        def twice(self, what: str) -> str: ...
        def twice(self, what: int | str) -> int | str:
            return what * 2

    none: Iterator[Fish] = iter(())
    mixed: list[Fish | Parrot] = [Fish(), Parrot()]
    assert assert_type(each([Herring()]).bite(Shark(), times=2), list[int]) == [2]
    assert assert_type(each(none).bite(Shark()), list[int]) == []
    assert assert_type(each(mixed).bite(Shark()), list[int | str]) == [1, "peck"]
    assert assert_type(each([Parrot()]).say(1.5), list[float]) == [1.5]
    assert assert_type(each([Parrot()]).twice("a"), list[str]) == ["aa"]
    assert assert_type(each([Parrot()]).count(), list[bytes]) == [b"1"]
    assert assert_type(each([SwarmList[Herring]()]).taunt(), list[str]) == ["ha"]

- case: each_rejects_what_the_element_lacks
  files: *sea
  main: |
    from swarm_types import each
    from sea import Fish, Shark

    def calls(school: list[Fish], schools: list[list[Fish]]) -> None:
        each(school).bite("shark")  # E: Argument 1 to "bite" of "Fish" has incompatible type "str"; expected "Shark"  [arg-type]
        each(school).bight(Shark())  # E: "Fish" has no attribute "bight"  [attr-defined]
        each(school).weight  # E: each() calls methods, and "weight" of "Fish" is data; write [item.weight for item in items]  [operator]
        each(school).swarm_attack(Shark())  # E: Group method "swarm_attack" needs a collection, not one "Fish"; call it on one, as in Swarm[Fish]([item]).swarm_attack  [swarm-instance]
        each(schools).swarm_attack(Shark())  # E: "list[Fish]" has no attribute "swarm_attack"  [attr-defined]

- case: new_generic_syntax
  skip: sys.version_info < (3, 12)
  main: |
    from collections import deque
    from collections.abc import Callable
    from typing import Self, assert_type
    from swarm_types import Group, Swarm, group

    class Box[T]:
        def __init__(self, content: T) -> None:
            self.content = content

        @group
        @classmethod
        def mapped[R](cls, boxes: Group[Self], change: Callable[[T], R]) -> list[R]:
            return [change(box.content) for box in boxes]

    class Shelf[K, E](deque[E], Swarm[E]): ...

    type Counted = Box[int]
    assert assert_type(Shelf[str, Counted]([Box(1)]).mapped(str), list[str]) == ["1"]

- case: generator_would_hide_the_name
  main: |
    from collections.abc import Collection, Iterable
    from swarm_types import group

    class Door:
        @group
        @classmethod
        def close(cls, doors: Iterable["Door"]) -> None: ...

    def shut(some: Iterable[Door], others: Collection[Door]) -> None:
        some.close()  # E: Group method "close" of "Door" is hidden by "Generator.close" if this "Iterable[Door]" is a Generator; call Door.close(items), or give it another name=  [swarm-container]
        others.close()  # type: ignore[swarm-plain-call]

    shut([], [Door()])
