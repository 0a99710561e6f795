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
        type(shoal)(fishes)  # E: "Shoal" needs its element type at run time; write Shoal[Fish](...)  [swarm-element]
        shoal.__class__(fishes)  # E: "Shoal" needs its element type at run time; write Shoal[Fish](...)  [swarm-element]

    held(Shoal[Fish](), [Fish()])
    assert Pond().b.who() is Pond().c.who() is Fish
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

- case: attrs_container_needs_room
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

    Bag[Fish]()  # E: "Bag" has no room for its element type; add "__orig_class__" to its __slots__, pass slots=False to its decorator, or fix the type in its bases  [swarm-element]
    Sack[Fish]()  # E: "Sack" has no room for its element type; add "__orig_class__" to its __slots__, pass slots=False to its decorator, or fix the type in its bases  [swarm-element]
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
