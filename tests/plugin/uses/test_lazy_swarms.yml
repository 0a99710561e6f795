- case: lazy_swarm_has_group_methods_but_is_no_collection
  main: |
    from collections.abc import Iterable
    from typing import Self, TypeVar, assert_type
    from swarm_types import Group, LazySwarm, SwarmList, element_type, groupmethod

    E = TypeVar("E", covariant=True)

    class Query(LazySwarm[E]):
        def having(self, condition: str) -> Self:
            return self

    class Fish:
        @groupmethod
        def heavy(cls, query: Query[Self]) -> Query[Self]:
            return query.having("weight > 5")

        @groupmethod
        def size(cls, school: Group[Self]) -> int:
            return len(school)

        @groupmethod
        def table(cls, anything: LazySwarm[Self]) -> str:
            return cls.__name__

        @groupmethod
        def having(cls, query: Query[Self]) -> None: ...  # E: Group method "having" of "Fish" is hidden by "Query.having", which would run in its place; give it another name, such as "having_all"  [swarm-definition]

    class Herring(Fish): ...
    class Early(Query["Fish"]): ...  # E: The element type of "Early" is a string at run time; remove the quotes, or return the class from a classmethod __element_type__  [swarm-definition]

    herrings = Query[Herring]()
    assert_type(herrings.heavy().having("fresh").heavy(), Query[Herring])
    assert assert_type(element_type(herrings), type[Herring]) is Herring
    assert herrings.table() == SwarmList[Herring]().table() == "Herring"
    assert SwarmList[Herring]().size() == 0
    herrings.size()  # E: Group method "size" of "Herring" needs a "Collection[Herring]", not "Query[Herring]"  [swarm-container]
    SwarmList[Fish]().heavy()  # E: Group method "heavy" of "Fish" needs a "Query[Fish]", not "SwarmList[Fish]"  [swarm-container]
    rows: Iterable[Fish] = herrings  # E: Incompatible types in assignment (expression has type "Query[Herring]", variable has type "Iterable[Fish]")  [assignment]
    bare: Query[Fish] = Query()  # E: "Query" needs its element type at run time; write Query[Fish](...)  [swarm-element]

- case: group_methods_on_streams
  main: |
    import asyncio
    from collections.abc import AsyncIterable, AsyncIterator, Iterable
    from typing import Self, TypeVar, assert_type
    from swarm_types import LazySwarm, extend, groupmethod

    E = TypeVar("E")

    class Line:
        @groupmethod
        async def number(cls, lines: AsyncIterable[Self]) -> str:
            return f"{len([line async for line in lines])} {cls.__name__}"

        @groupmethod
        async def doubled(cls, lines: AsyncIterable[Self]) -> AsyncIterator[Self]:
            async for line in lines:
                yield line
                yield line

        @groupmethod
        def first(cls, lines: Iterable[Self]) -> Self:
            return next(iter(lines))

        @groupmethod
        def wrong(cls, lines: AsyncIterable[int]) -> None: ...  # E: Group method "wrong" of "Line" must take a collection of "Line" first, not "AsyncIterable[int]"; annotate it as "Group[Self]"  [swarm-definition]

        @groupmethod
        async def aclose(cls, lines: AsyncIterable[Self]) -> None: ...

    class Refund(Line): ...

    @extend(int)
    async def added(numbers: AsyncIterable[int]) -> int:
        return sum([number async for number in numbers])

    async def stream(*items: E) -> AsyncIterator[E]:
        for item in items:
            yield item

    class Socket:
        def __aiter__(self) -> AsyncIterator[Refund]:
            return stream(Refund())

    class Feed(LazySwarm[E]):
        def __aiter__(self) -> AsyncIterator[E]:
            return stream()

    async def main() -> None:
        twice = stream(Refund()).doubled()  # N: Group method "doubled" of "Refund" on a plain stream needs compiling; use "swarm_types.backend" or "swarm-types run", or give the receiver a class that inherits "LazySwarm[Refund]"
        assert_type(twice, AsyncIterator[Refund])
        assert await twice.number() == "2 Refund"  # N: Group method "number" of "Refund" on a plain stream needs compiling; use "swarm_types.backend" or "swarm-types run", or give the receiver a class that inherits "LazySwarm[Refund]"
        assert await Socket().number() == "1 Refund"  # N: Group method "number" of "Refund" on a plain stream needs compiling; use "swarm_types.backend" or "swarm-types run", or give the receiver a class that inherits "LazySwarm[Refund]"
        assert await (n async for n in stream(1, 2)).added() == 3  # N: Group method "added" of "int" on a plain stream needs compiling; use "swarm_types.backend" or "swarm-types run", or give the receiver a class that inherits "LazySwarm[int]"
        assert await Feed[Refund]().number() == "0 Refund"
        upcast: AsyncIterable[Line] = Feed[Refund]()
        await Feed[Line]().aclose()
        assert [Line()].first()  # N: Group method "first" of "Line" on a plain collection needs compiling; use "swarm_types.backend" or "swarm-types run", or make the receiver a "Swarm[Line]"
        twice.first()  # E: Group method "first" of "Refund" needs a "Iterable[Refund]", not "AsyncIterator[Refund]"  [swarm-container]
        await [Line()].number()  # E: Group method "number" of "Line" needs a "AsyncIterable[Line]", not "list[Line]"  [swarm-container]
        await twice.aclose()  # E: Group method "aclose" of "Refund" is hidden by "AsyncGenerator.aclose" if this "AsyncIterator[Refund]" is a AsyncGenerator; call Refund.aclose(items), or give it another name  [swarm-container]

    asyncio.run(main())
