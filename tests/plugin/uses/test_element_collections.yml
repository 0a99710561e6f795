- case: swarm_that_is_an_element
  main: |
    from dataclasses import dataclass
    from typing import Self, TypeVar, assert_type, overload
    from swarm_types import Chainable, Group, Swarm, SwarmList, group

    T = TypeVar("T")

    class Wolf(Chainable):
        @group
        @classmethod
        def hunt(cls, pack: Group[Self], prey: str = "elk") -> str:
            return f"{len(pack)} {cls.__name__} hunt {prey}"

        @group(property=True)
        @classmethod
        def size(cls, pack: Group[Self]) -> int:
            return len(pack)

        @group(name="howl")
        @classmethod
        def howl_all(cls, pack: Group[Self]) -> str:
            return "all"

        def howl(self) -> bytes:
            return b"one"

        @overload
        @classmethod
        def pick(cls, pack: Group[Self], key: int) -> int: ...
        @overload
        @classmethod
        def pick(cls, pack: Group[Self], key: str) -> str: ...
        @group
        @classmethod
        def pick(cls, pack: Group[Self], key: int | str) -> int | str:
            return key

    class Dire(Wolf): ...
    class Pack(Wolf, SwarmList[Wolf]): ...
    class Band(SwarmList[Dire], Wolf): ...
    class Mixed(Wolf, SwarmList[T]): ...

    class Loud(Pack):
        @group
        @classmethod
        def hunt(cls, pack: Group[Self], prey: str = "elk") -> str:
            return f"loudly, {super().hunt(pack, prey)}"

    pack = Pack([Wolf(), Dire()])
    assert assert_type(pack.hunt("deer"), str) == "2 Wolf hunt deer"
    assert assert_type(pack.size, int) == 2
    assert assert_type(pack.howl(), bytes) == b"one"
    assert (assert_type(pack.pick(1), int), assert_type(pack.pick("a"), str)) == (1, "a")
    assert assert_type(pack.where(lambda wolf: False), Pack).hunt() == "0 Wolf hunt elk"
    assert Band().hunt() == Mixed[Dire]().hunt() == "0 Dire hunt elk"
    assert Loud().hunt() == "0 Wolf hunt elk"
    assert SwarmList[Loud]().hunt() == "loudly, 0 Loud hunt elk"
    assert Pack.hunt([pack]) == SwarmList[Pack]([pack]).hunt() == "1 Pack hunt elk"
    upcast: Swarm[Wolf] = Band()
    assert upcast.hunt() == "0 Dire hunt elk"
    assert SwarmList[Wolf]().howl() == "all"

- case: plain_collection_that_is_an_element
  mypy_config: disable_error_code = swarm-plain-call
  main: |
    from collections.abc import Iterable, Iterator
    from typing import Self, TypeVar, assert_type
    from swarm_types import group

    class Node:
        def __init__(self, *children: "Node") -> None:
            self.children = children

        def __iter__(self) -> Iterator["Node"]:
            return iter(self.children)

        @group
        @classmethod
        def size(cls, nodes: Iterable[Self]) -> int:
            return sum(1 + node.size() for node in nodes)

        @group(property=True)
        @classmethod
        def kind(cls, nodes: Iterable[Self]) -> str:
            return cls.__name__

    class Root(Node): ...

    def size_of(nodes: Iterable[Node]) -> int:
        return nodes.size()

    def kind_of(nodes: Node | list[Node]) -> str:
        return nodes.kind

    N = TypeVar("N", bound=Node | list[Node])

    def sized(nodes: N) -> tuple[N, int]:
        return nodes, nodes.size()

    tree = Root(Node(Node()), Node())
    later = tree.size
    assert assert_type(tree.size(), int) == size_of(tree) == later() == sized(tree)[1] == 3
    assert tree.kind == kind_of(tree) == kind_of([]) == "Node"

- case: element_that_holds_something_else_is_still_one_element
  main: |
    from collections.abc import Iterable, Iterator
    from typing import Self
    from swarm_types import Chainable, SwarmList, group

    class Row(Chainable):
        @group
        @classmethod
        def size(cls, rows: Iterable[Self]) -> int:
            return 0

    class Cells(Row, SwarmList[int]): ...

    class Tree(Row):
        def __iter__(self) -> Iterator[Row]:
            return iter(())

    class Rows(Row, SwarmList[Row]): ...

    keep = Rows().where  # E: Group method "where" is overloaded and "Rows" is both an element and a collection, so mypy can check only a direct call on a receiver declared as "Rows"; write such a call, or wrap the receiver in a Swarm  [swarm-instance]
    Rows().where(bool)
    Cells().size()  # E: Group method "size" needs a collection, not one "Cells"; call it on one, as in Swarm[Cells]([item]).size  [swarm-instance]
    Tree().size()  # N: Group method "size" of "Row" on a plain collection needs compiling; use "swarm_types.backend" or "swarm-types run", or make the receiver a "Swarm[Row]"
    assert list(Tree()) == []

- case: overloaded_call_in_an_import_cycle
  main: |
    from typing import TYPE_CHECKING
    from swarm_types import Chainable, SwarmList
    if TYPE_CHECKING:
        import other  # Never runs: it is under TYPE_CHECKING.

    class Row(Chainable): ...
    class Rows(Row, SwarmList[Row]): ...

    class Table:
        def __init__(self) -> None:
            self.rows = Rows().where(bool)

    assert Table().rows == []
  files:
    - path: other.py
      content: |
        from main import Rows

        class Table:
            def __init__(self) -> None:
                self.rows = Rows().where(bool)

        assert Table().rows == []
