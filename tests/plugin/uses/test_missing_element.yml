- case: element_type_through_aliases
  main: |
    from typing import Annotated, TypeVar, assert_type
    from typing_extensions import TypeAliasType
    from swarm_types import Swarm, SwarmList, SwarmSet, SwarmTuple
    from sea import Cod, Fish, Herring

    T = TypeVar("T")
    OrCod = TypeAliasType("OrCod", T | Cod, type_params=(T,))
    Same = TypeAliasType("Same", T, type_params=(T,))
    Quoted = TypeAliasType("Quoted", "Later")
    School = Annotated[SwarmList[Herring], "at least one"]
    Net = Annotated[SwarmSet[T], "any"]
    Row = Annotated[SwarmTuple[Herring], 1]
    Seen = Annotated[Swarm[Herring], 1]

    class Later(Fish): ...

    assert SwarmList[OrCod[Herring]]().who() is Fish
    assert SwarmList[Same[Herring]]().who() is Herring
    assert SwarmList[Same[Same[Quoted]]]().who() is Later
    assert assert_type(School([Herring()])[:1].who(), type[Herring]) is Herring
    assert (Row().who(), Seen([]).who()) == (Herring, Herring)
    assert Net[Cod]().copy().who() is Cod
  files:
    - &sea
      path: sea.py
      content: |
        from typing import Self
        from swarm_types import Group, group

        class Fish:
            @group
            @classmethod
            def who(cls, school: Group[Self]) -> type[Self]:
                return cls

        class Herring(Fish): ...
        class Cod(Fish): ...

- case: quotes_in_aliases_of_any_module
  main: |
    from typing import Annotated, TypeVar
    from swarm_types import SwarmList
    from names import Maybe, Named
    from sea import Fish

    T = TypeVar("T")
    Generic = SwarmList[T]
    Marked = Annotated[SwarmList["Fish"], 1]
    Again = Marked

    class Holder:
        Inner = SwarmList["Fish"]

    SwarmList[Named]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    SwarmList[Maybe["Fish"]]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    Generic["Fish"]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    Marked()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    Again()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    Holder.Inner()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    SwarmList[list["Fish"]]()
  files:
    - *sea
    - path: names.py
      content: |
        from typing import Optional, TypeAlias, TypeVar

        T = TypeVar("T")
        Named: TypeAlias = "Plant"
        Maybe: TypeAlias = Optional[T]

        class Plant: ...

- case: class_of_a_swarm_makes_another
  main: |
    from collections import deque
    from typing import Self, TypeVar
    from swarm_types import Swarm, SwarmList, SwarmSet, SwarmTuple
    from sea import Herring

    T = TypeVar("T")

    class Shoal(deque[T], Swarm[T]):
        def front(self) -> Self:
            return type(self)(list(self)[:1])

    school, net = SwarmList[Herring](), SwarmSet[Herring]()
    row, view = SwarmTuple[Herring](), Swarm[Herring]([])
    assert type(school)(school).who() is school.__class__().who() is Herring
    assert type(net)(net).who() is type(row)(row).who() is type(view)(view).who() is Herring
    shoal = Shoal[Herring]()
    assert shoal.front().who() is shoal.copy().who() is (shoal + shoal).who() is Herring
  files: [*sea]

- case: generic_class_called_without_its_subscript
  main: |
    from collections import defaultdict, deque
    from dataclasses import dataclass, field
    from typing import TypeVar
    import attrs
    from swarm_types import Swarm, SwarmList
    from sea import Fish

    T = TypeVar("T")

    class Shoal(deque[T], Swarm[T]): ...
    class School(SwarmList[Fish]): ...

    @dataclass
    class Pond:
        a: SwarmList[Fish] = field(default_factory=SwarmList)  # E: "SwarmList" needs its element type at run time; pass SwarmList[<element class>]  [swarm-element]
        b: SwarmList[Fish] = field(default_factory=SwarmList[Fish])
        c: SwarmList[Fish] = field(default_factory=School)

    @attrs.define
    class Lake:
        a: SwarmList[Fish] = attrs.field(factory=SwarmList)  # E: "SwarmList" needs its element type at run time; pass SwarmList[<element class>]  [swarm-element]

    by_name: dict[str, SwarmList[Fish]] = defaultdict(SwarmList)  # E: "SwarmList" needs its element type at run time; pass SwarmList[<element class>]  [swarm-element]
    rows = map(SwarmList, [[Fish()]])  # E: "SwarmList" needs its element type at run time; pass SwarmList[<element class>]  [swarm-element]

    def held(shoal: Shoal[Fish], fishes: list[Fish]) -> None:
        make = SwarmList
        make(fishes)  # E: "SwarmList" needs its element type at run time; write SwarmList[Fish](...), or pass of=  [swarm-element]
        make(fishes, of=Fish)
        assert type(shoal)(fishes).who() is shoal.__class__(fishes).who() is Fish

    held(Shoal[Fish](), [Fish()])
    assert Pond().b.who() is Pond().c.who() is Fish
  files: [*sea]

- case: classmethod_that_makes_a_swarm_needs_the_subscript
  main: |
    from collections.abc import Iterable
    from typing import Self, TypeVar, overload
    from swarm_types import SwarmList
    from sea import Fish, Herring

    T = TypeVar("T")

    class Shoal(SwarmList[T]):
        @classmethod
        def single(cls, item: T) -> Self:
            return cls([item])
        @classmethod
        def pairs(cls, item: T) -> list[Self]:
            return [cls.single(item) * 2]
        @classmethod
        def written_out(cls, item: T) -> "Shoal[T]":
            return cls([item])
        @overload
        @classmethod
        def some(cls, items: None) -> None: ...
        @overload
        @classmethod
        def some(cls, items: Iterable[T]) -> Self: ...
        @classmethod
        def some(cls, items: Iterable[T] | None) -> Self | None:
            return None if items is None else cls(items)
        @classmethod
        def empty(cls, kind: type[T]) -> Self:
            return cls(of=kind)
        @classmethod
        def herrings(cls) -> "Shoal[Herring]":
            return Shoal[Herring]()
        @classmethod
        def same(cls, item: T) -> T:
            return item

    class Deeper(Shoal[T]): ...
    class School(Shoal[Fish]): ...
    Herrings = Shoal[Herring]

    def generic(item: T) -> None:
        Shoal[T].single(item)  # E: The element type "T" is a type variable, which has no value at run time; pass its class, as in of=cls  [swarm-element]

    fish = Herring()
    Shoal.single(fish)  # E: "Shoal" needs its element type at run time; write Shoal[<element class>].single(...)  [swarm-element]
    Deeper.pairs(fish)  # E: "Deeper" needs its element type at run time; write Deeper[<element class>].pairs(...)  [swarm-element]
    Shoal.written_out(fish)  # E: "Shoal" needs its element type at run time; write Shoal[<element class>].written_out(...)  [swarm-element]
    Shoal.some([fish])  # E: "Shoal" needs its element type at run time; write Shoal[<element class>].some(...)  [swarm-element]
    Shoal["Herring"].single(fish)  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    generic(fish)
    assert Shoal[Herring].single(fish).who() is Deeper[Herring].pairs(fish)[0].who() is Herring
    assert Herrings.written_out(fish).who() is Herrings().some([fish]).who() is Herring
    assert Shoal.empty(Herring).who() is Shoal.herrings().who() is Herring
    assert (School.single(fish).who(), Shoal.same(fish)) == (Fish, fish)
  files: [*sea]

- case: constructor_that_drops_of
  main: |
    from collections.abc import Iterable
    from typing import TypeVar
    from swarm_types import SwarmList
    from sea import Fish

    T = TypeVar("T")

    class Drops(SwarmList[T]):
        def __init__(self, items: Iterable[T] = (), *, of: type[T] | None = None) -> None:
            super().__init__(items)

    class Passes(SwarmList[T]):
        def __init__(self, items: Iterable[T] = (), *, of: type[T] | None = None) -> None:
            super().__init__(items, of=of)

    Drops([], of=Fish)  # E: "Drops" takes of= and drops it; pass it on, as in super().__init__(items, of=of)  [swarm-element]
    Drops[Fish]()
    Passes([], of=Fish)
  files: [*sea]

- case: slotted_attrs_container
  main: |
    from collections.abc import Iterator
    from typing import TypeVar
    import attrs
    from swarm_types import Swarm
    from sea import Fish

    T = TypeVar("T")

    class Stored(Swarm[T]):
        __slots__ = ()
        def __iter__(self) -> Iterator[T]: return iter(())
        def __len__(self) -> int: return 0

    @attrs.define
    class Bag(Stored[T]): ...
    @attrs.frozen(eq=False)
    class Sack(Stored[T]): ...
    @attrs.frozen(slots=False)
    class Roomy(Stored[T]): ...
    @attrs.frozen
    class Fixed(Stored[Fish]): ...

    assert Bag[Fish]().who() is Sack[Fish]().who() is Fish
    assert Roomy[Fish]().who() is Fixed().who() is Fish
    assert (list(Fixed()), len(Fixed())) == ([], 0)
  files: [*sea]

- case: call_that_runs_before_its_definition
  mypy_config: disable_error_code = swarm-plain-call
  main: |
    from typing import Self
    from swarm_types import Group, SwarmList, extend, group

    class Fish:
        @group
        @classmethod
        def size(cls, school: Group[Self]) -> int:
            return len(school)

        none: "list[Fish]" = []
        few = none.size()  # E: Group method "size" of "Fish" is called while "Fish" is being defined; move the call below the class, or into a method  [swarm-element]
        def default(self, size: int = none.size()) -> None: ...  # E: Group method "size" of "Fish" is called while "Fish" is being defined; move the call below the class, or into a method  [swarm-element]
        def later(self) -> int:
            return self.none.size()

    class Pond:
        size = Fish.none.size()

    cods: "list[Cod]" = []
    cods.size()  # E: Group method "size" of "Cod" is called before "Cod" is defined; move the call down  [swarm-element]
    SwarmList[Fish]().total()  # E: Group method "total" of "Fish" is called before "total" is defined; move the call down  [swarm-element]

    class Cod(Fish): ...

    @extend(Fish)
    def total(school: Group[Fish]) -> int:
        return 1

    assert cods.size() + SwarmList[Fish]().total() == 1
    assert Fish().later() == Pond.size == 0

- case: union_whose_members_also_share_a_virtual_base
  main: |
    from collections.abc import Sized
    from typing import Generic, Protocol, TypeVar
    from swarm_types import SwarmList
    from sea import Fish

    T = TypeVar("T")

    class Named(Protocol): ...
    class Pike(Fish, Sized, Named, Generic[T]):
        def __len__(self) -> int: return 0
    class Perch(Fish, Sized, Named, Generic[T]):
        def __len__(self) -> int: return 0

    assert SwarmList[Pike[int] | Perch[int]]().who() is Fish
    assert len(Pike[int]()) == len(Perch[int]()) == 0
  files: [*sea]
