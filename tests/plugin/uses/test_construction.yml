- case: element_type_must_exist_at_run_time
  main: |
    from collections import deque
    from collections.abc import Callable, Sequence
    from typing import Any, NewType, Protocol, Self, TypeVar
    from swarm_types import Group, Swarm, SwarmList, SwarmSet, group

    T = TypeVar("T")

    class Fish:
        @group
        @classmethod
        def copied(cls, school: Group[Self]) -> Swarm[Self]:
            return Swarm[Self](school)  # E: The element type "Self" is a type variable, which has no value at run time; pass its class, as in of=cls  [swarm-element]

    class Tagged: ...
    class Cod(Fish, Tagged): ...
    class Herring(Fish, Tagged): ...
    class Swimmer(Protocol):
        def swim(self) -> None: ...
    class Shoal(deque[T], Swarm[T]): ...
    Kipper = NewType("Kipper", Fish)
    Later = SwarmList["Fish"]

    def generic(items: list[T]) -> None:
        Swarm[T](items)  # E: The element type "T" is a type variable, which has no value at run time; pass its class, as in of=cls  [swarm-element]

    fishes = [Fish()]
    Swarm(fishes)  # E: "Swarm" needs its element type at run time; write Swarm[Fish](...), or pass of=  [swarm-element]
    empty: SwarmList[Fish] = SwarmList()  # E: "SwarmList" needs its element type at run time; write SwarmList[Fish](...), or pass of=  [swarm-element]
    SwarmSet(fishes)  # E: "SwarmSet" needs its element type at run time; write SwarmSet[Fish](...), or pass of=  [swarm-element]
    Shoal(fishes)  # E: "Shoal" needs its element type at run time; write Shoal[Fish](...)  [swarm-element]
    Swarm["Fish"](fishes)  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    Later()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    SwarmList[Any]()  # E: The element type "Any" is not a class; name the class of the elements  [swarm-element]
    SwarmList[Kipper]()  # E: The element type "Kipper" is a NewType, which is not a class; name "Fish"  [swarm-element]
    SwarmList[Swimmer]()  # E: The element type "Swimmer" has subtypes that are not its subclasses; name a class that the elements inherit  [swarm-element]
    SwarmList[Sequence[int]]()  # E: The element type "Sequence[int]" has subtypes that are not its subclasses; name a class that the elements inherit  [swarm-element]
    SwarmList[Callable[[], int]]()  # E: The element type "Callable[[], int]" is not a class; name the class of the elements  [swarm-element]
    SwarmList[Cod | Herring]()  # E: The element type "Cod | Herring" is ambiguous, as its members share "Fish" and "Tagged"; name one of these  [swarm-element]

- case: of_must_cover_the_items
  main: |
    from typing import Self
    from swarm_types import Group, Swarm, SwarmList, group

    class Fish:
        @group
        @classmethod
        def joined(cls, school: Group[Self], others: list["Fish"]) -> None:
            SwarmList(others, of=cls)  # E: of= names "Self", but the items are "Fish"; name a class that they all have  [swarm-element]

    class Herring(Fish): ...

    def calls(fishes: list[Fish], maybe: type[Fish] | None) -> None:
        Swarm(fishes, of=Herring)  # E: of= names "Herring", but the items are "Fish"; name a class that they all have  [swarm-element]
        Swarm[Fish](fishes, of=Fish)  # E: The element type is given twice, in the subscript and in of=; remove one  [swarm-element]
        Swarm(fishes, of=maybe)  # E: of= may be None, which leaves no element type; pass a class  [swarm-element]
        widened: SwarmList[Fish] = SwarmList([Herring()], of=Herring)  # E: Incompatible types in assignment (expression has type "SwarmList[Herring]", variable has type "SwarmList[Fish]")  [assignment]

- case: of_gives_the_static_type
  main: |
    from abc import ABC, abstractmethod
    from typing import Generic, TypeVar, assert_type
    from swarm_types import Swarm, SwarmList, SwarmSet, element_type

    T = TypeVar("T")

    class Fish(ABC):
        @abstractmethod
        def swim(self) -> None: ...
    class Herring(Fish):
        def swim(self) -> None: ...
    class Box(Generic[T]): ...

    def typed(cls: type[T], items: list[T]) -> SwarmList[T]:
        return SwarmList(items, of=cls)

    herrings, boxes = [Herring()], [Box[int]()]
    assert element_type(assert_type(Swarm(herrings, of=Fish), Swarm[Fish])) is Fish
    assert element_type(assert_type(SwarmSet(of=Herring), SwarmSet[Herring])) is Herring
    assert element_type(assert_type(Swarm(boxes, of=Box), Swarm[Box[int]])) is Box
    assert element_type(typed(Herring, herrings)) is Herring
    wider: Swarm[Fish] = Swarm([Herring()], of=Herring)
    assert element_type(wider) is Herring

- case: abstract_group_method_makes_no_swarm
  main: |
    from abc import ABC, abstractmethod
    from typing import Self
    from swarm_types import Group, Swarm, SwarmList, group

    class Fish(ABC):
        @group
        @classmethod
        @abstractmethod
        def hide(cls, school: Group[Self]) -> None: ...

    class Flatfish(Fish): ...

    SwarmList[Flatfish]()  # E: The element type "Flatfish" leaves the group method "hide" abstract; name a class that implements it  [swarm-element]
    Swarm([], of=Fish)  # E: The element type "Fish" leaves the group method "hide" abstract; name a class that implements it  [swarm-element]

- case: view_needs_a_collection
  main: |
    from swarm_types import Swarm

    Swarm[int]()  # E: "Swarm" is a view and needs a collection; for a new one, write SwarmList[int]()  [swarm-container]
    Swarm[str]("text")  # E: "Swarm" cannot view a "str"; pass a collection, such as [text]  [swarm-container]
    Swarm[int](iter([1]))  # E: Argument 1 to "Swarm" has incompatible type "Iterator[int]"; expected "Viewable[int]"  [arg-type]  # N: "Iterator" is missing following "Viewable" protocol member:  # N:     __len__  # N: A view needs a collection; for any iterable, write SwarmList[int](items)

- case: container_needs_storage_and_room
  main: |
    from abc import ABC
    from collections import deque
    from typing import TypeVar
    from swarm_types import Swarm, SwarmList

    E = TypeVar("E")

    class Hollow(Swarm[int]): ...  # E: "Hollow" inherits "Swarm" but has no storage; define __iter__ and __len__, or inherit "SwarmList", "SwarmSet" or "LazySwarm"  [swarm-definition]
    class Base(Swarm[E], ABC): ...
    class Early(SwarmList["Late"]): ...  # E: The element type of "Early" is a string at run time; remove the quotes, or return the class from a classmethod __element_type__  [swarm-definition]
    class Late: ...

    class Cramped(deque[E], Swarm[E]):
        __slots__ = ()
    class Roomy(deque[E], Swarm[E]):
        __slots__ = ("__orig_class__",)

    Base[int]()  # E: "Base" inherits "Swarm" but has no storage; define __iter__ and __len__, or inherit "SwarmList", "SwarmSet" or "LazySwarm"  [swarm-definition]
    Cramped[int]()
    Roomy[int]()

- case: container_names_its_element_type_late
  files: &tree
    - path: tree.py
      content: |
        from typing import Self, TypeVar
        from swarm_types import Group, SwarmList, group

        N = TypeVar("N", bound="Node")

        class Nodes(SwarmList[N]):
            @classmethod
            def __element_type__(cls) -> "type[Node]":
                return Node

        class Children(Nodes["Node"]): ...
        class Leaves(Nodes["Leaf"]): ...

        class Node:
            @group
            @classmethod
            def who(cls, nodes: Group[Self]) -> type[Self]:
                return cls

        class Leaf(Node): ...
  main: |
    from tree import Children, Leaf, Node, Nodes

    assert Children().who() is Node
    assert Nodes["Node"]().who() is Node
    assert Nodes([Node()])[:].who() is Node
    assert Nodes[Leaf]().who() is Leaf

- case: late_element_type_must_cover_the_static_one
  files: *tree
  main: |
    from tree import Leaf, Leaves, Nodes

    Nodes([Leaf()])  # E: At run time this "Nodes" has the element type "Node", not "Leaf"; write the type argument, without quotes  [swarm-element]
    Leaves()  # E: At run time this "Leaves" has the element type "Node", not "Leaf"; write the type argument, without quotes  [swarm-element]

- case: element_type_is_missing_behind_an_alias_or_a_union
  main: |
    from typing import TypeAlias, TypeVar
    from swarm_types import SwarmList

    E = TypeVar("E")
    Quoted: TypeAlias = "Fish"
    class Fish: ...
    class Mixed(SwarmList[E | Fish]): ...

    SwarmList[Quoted]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    mixed: Mixed[Fish] = Mixed()  # E: "Mixed" needs its element type at run time; write Mixed[Fish](...), or pass of=  [swarm-element]
    Mixed[Fish]()

- case: unusual_element_types
  main: |
    from typing import Generic
    from typing_extensions import TypeVar
    from swarm_types import SwarmList, element_type

    class Fish: ...
    K = TypeVar("K")
    E = TypeVar("E", default=Fish)
    class School(SwarmList[E]): ...
    class Shoal(School): ...
    class Keyed(SwarmList[E], Generic[K, E]): ...

    found: list[object] = [
        element_type(Shoal()),
        element_type(Keyed[str]()),
        element_type(SwarmList[None]()),
        element_type(SwarmList[Fish | None]()),
        element_type(SwarmList[type[Fish]]()),
    ]
    assert found == [Fish, Fish, type(None), object, type]

- case: own_containers_that_would_lack_their_element_type
  main: |
    from collections import deque
    from collections.abc import Iterator
    from dataclasses import dataclass
    from io import TextIOBase
    from typing import Annotated, Generic, Optional, TypeVar
    from swarm_types import Swarm, SwarmList

    E = TypeVar("E")
    K = TypeVar("K")
    class Fish: ...
    class Pair(tuple[E, E], Swarm[E]): ...
    class Keyed(SwarmList[E], Generic[K, E]): ...
    class Queue(deque[E], Swarm[E]):
        def __init__(self, *, of: type[E]) -> None: ...

    @dataclass(slots=True)
    class Net(Swarm[E]):
        held: list[E]
        def __iter__(self) -> Iterator[E]:
            return iter(self.held)
        def __len__(self) -> int:
            return len(self.held)

    Pair((Fish(), Fish()))  # E: "Pair" needs its element type at run time; write Pair[Fish](...)  [swarm-element]
    Queue(of=Fish)  # E: "Queue" needs its element type at run time; write Queue[Fish](...)  [swarm-element]
    Net[Fish]([])
    Keyed["int", Fish]()
    Keyed[int, "Fish"]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    SwarmList[Annotated["Fish", 1]]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    SwarmList[Optional["Fish"]]()  # E: The element type is a string at run time; remove the quotes  [swarm-element]
    SwarmList[Annotated[Fish, "note"]]()
    SwarmList[TextIOBase]()  # E: The element type "TextIOBase" has subtypes that are not its subclasses; name a class that the elements inherit  [swarm-element]

    class FishNet(Net[Fish]): ...
    assert (list(FishNet([])), len(FishNet([]))) == ([], 0)

- case: element_type_from_an_instance_method
  main: |
    from collections.abc import Iterator
    from typing import Self, TypeVar, assert_type
    from swarm_types import Group, Swarm, group

    E = TypeVar("E", covariant=True)

    class Fish:
        @group
        @classmethod
        def who(cls, school: Group[Self]) -> type[Self]:
            return cls
    class Herring(Fish): ...

    class Table(Swarm[E]):
        def __init__(self, model: type[E]) -> None:
            self._model = model
        def __element_type__(self) -> type[E]:
            return self._model
        def __iter__(self) -> Iterator[E]:
            return iter(())
        def __len__(self) -> int:
            return 0

    def who(table: Table[Fish]) -> type[Fish]:
        return table.who()

    assert assert_type(Table(Herring).who(), type[Herring]) is who(Table(Herring)) is Herring
    assert (list(Table(Herring)), len(Table(Herring))) == ([], 0)

- case: slice_of_a_class_with_a_constructor_is_bare
  main: |
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import SwarmList

    class School(SwarmList[int]):
        def rest(self) -> Self:
            return self[1:]

    class Ledger(SwarmList[int]):
        def __init__(self, items: Iterable[int]) -> None:
            super().__init__(items)
            self.cents = sum(self)
        def rest(self) -> Self:
            same: Self = self[1:]  # E: Incompatible types in assignment (expression has type "SwarmList[int]", variable has type "Self")  [assignment]
            return type(self)(self[1:])

    assert (School([1, 2]).rest(), Ledger([1, 2]).rest().cents) == ([2], 2)
    Ledger([1])[:1].cents  # E: "SwarmList[int]" has no attribute "cents"  [attr-defined]
