- case: misused_marks
  main: |
    from abc import abstractmethod
    from typing import Self, TypeVar, overload
    from swarm_types import Group, group, groupmethod, groupproperty

    T = TypeVar("T")

    def logged(method: T) -> T:
        return method

    @groupmethod  # E: "classmethod" used with a non-method  [misc]
    def outside(school: list[int]) -> None: ...  # E: @groupmethod marks a method; for the function "outside", use @extend  [swarm-definition]

    class Fish:
        @group
        @groupmethod
        def both(cls, school: Group[Self]) -> None: ...  # E: Group method "both" has two marks, @group and @groupmethod; remove one  [swarm-definition]
        @group(name="other")
        @groupmethod
        def named(cls, school: Group[Self]) -> None: ...  # E: Group method "named" has two marks, @group and @groupmethod; for options write @group(...), then @classmethod  [swarm-definition]
        @groupproperty
        @groupmethod
        def torn(cls, school: Group[Self]) -> None: ...  # E: Group method "torn" has two marks, @groupproperty and @groupmethod; remove one  [swarm-definition]
        @groupmethod
        @classmethod
        def above(cls, school: Group[Self]) -> None: ...  # E: Group method "above" is a classmethod through @groupmethod; remove @classmethod  [swarm-definition]
        @classmethod
        @groupproperty
        def below(cls, school: Group[Self]) -> None: ...  # E: Group method "below" is a classmethod through @groupproperty; remove @classmethod  [swarm-definition]
        @groupmethod  # E: Cannot have both classmethod and staticmethod  [misc]
        @staticmethod
        def static(school: object) -> None: ...  # E: Group method "static" is a classmethod through @groupmethod; remove @staticmethod  [swarm-definition]
        @groupmethod  # E: Only instance methods can be decorated with @property  [misc]
        @property
        def read(cls) -> None: ...  # E: Group method "read" has @groupmethod and @property; write only @groupproperty  [swarm-definition]
        @groupmethod()  # type: ignore[call-arg, operator]
        def called(cls, school: Group[Self]) -> None: ...  # E: @groupmethod takes no arguments; remove the parentheses, or write @group(name=...), then @classmethod  [swarm-definition]
        @groupproperty(name="size")  # type: ignore[call-arg, operator]
        def size_all(cls, school: Group[Self]) -> None: ...  # E: @groupproperty takes no arguments; remove the parentheses, or write @group(name=..., property=True), then @classmethod  [swarm-definition]
        @logged
        @groupmethod
        def wrapped(cls, school: Group[Self]) -> None: ...  # E: Group method "wrapped" needs @groupmethod above any other decorator  [swarm-definition]
        @abstractmethod
        @groupproperty
        def abstract(cls, school: Group[Self]) -> None: ...  # E: Group method "abstract" needs @groupproperty above any other decorator  [swarm-definition]
        @groupmethod
        def __hidden(cls, school: Group[Self]) -> None: ...  # E: Python renames the private method "__hidden"; start it with one underscore  [swarm-definition]
        @overload
        @groupmethod
        def pick(cls, school: Group[Self]) -> None: ...
        @overload
        @groupmethod
        def pick(cls, school: Group[Self], key: int) -> None: ...
        @classmethod
        def pick(cls, school: Group[Self], key: int = 0) -> None: ...  # E: The implementation of "pick" needs @groupmethod too, as Python drops the overloads  [swarm-definition]

    assert logged(1) == 1

- case: marks_by_any_name_and_in_any_mix
  files:
    - path: marks.py
      content: |
        from swarm_types import groupmethod as groupmethod
    - path: river.pyi
      content: |
        from typing import Self, overload
        from swarm_types import Group, groupmethod, groupproperty

        class Eel:
            @groupproperty
            def length(cls, eels: Group[Self]) -> int: ...
            @overload
            @groupmethod
            def pick(cls, eels: Group[Self], key: int) -> Self: ...
            @overload
            @groupmethod
            def pick(cls, eels: Group[Self], key: str) -> str: ...
            @overload
            @groupmethod
            def wrong(cls, size: int) -> None: ...  # E: Group method "wrong" of "Eel" must take a collection of "Eel" first, not "int"; annotate it as "Group[Self]"  [swarm-definition]
            @overload
            @groupmethod
            def wrong(cls, eels: Group[Self], size: int) -> None: ...
  main: |
    import asyncio
    from abc import ABC, abstractmethod
    from typing import TYPE_CHECKING, Self, assert_type, final, overload
    from typing_extensions import override
    import swarm_types
    import marks
    from swarm_types import Group, Swarm, SwarmList, group, groupmethod, groupproperty as read

    class Fish(ABC):
        @swarm_types.groupmethod
        def who(cls, school: Group[Self]) -> str:
            return cls.__name__
        @read
        def size(cls, school: Group[Self]) -> int:
            return len(school)
        @group
        @classmethod
        def old(cls, school: Group[Self]) -> str:
            return "old"
        @group(name="song")
        @classmethod
        def chorus(cls, school: Group[Self]) -> None: ...
        @marks.groupmethod
        @abstractmethod
        async def feed(cls, school: Group[Self]) -> int: ...

        @overload
        @groupmethod
        def pick(cls, school: "Group[Herring]", key: int) -> int: ...
        @overload
        @groupmethod
        def pick(cls, school: Group[Self], key: str) -> str: ...
        @groupmethod
        def pick(cls, school: "Group[Fish]", key: int | str) -> int | str:
            return key

        @overload
        @classmethod
        def take(cls, school: Group[Self], key: int) -> int: ...
        @overload
        @classmethod
        def take(cls, school: Group[Self], key: str) -> str: ...
        @groupmethod
        def take(cls, school: Group[Self], key: int | str) -> int | str:
            return key

        @swarm_types.groupmethod
        def dotted(cls, size: int) -> None: ...  # E: Group method "dotted" of "Fish" must take a collection of "Fish" first, not "int"; annotate it as "Group[Self]"  [swarm-definition]
        @read
        def renamed(cls, school: Group[Self], unit: str) -> None: ...  # E: Group method "renamed" of "Fish" is a property, so it cannot need arguments; mark it @groupmethod  [swarm-definition]
        @marks.groupmethod
        def clear(cls, school: Group[Self]) -> None: ...  # E: Group method "clear" of "Fish" is hidden by "list.clear", which would run in its place; give it another name, such as "clear_all"  [swarm-definition]

    class Herring(Fish):
        @group
        @classmethod
        def who(cls, school: Group[Self]) -> str:
            return f"a {super().who(school)}"
        @group(property=True)
        @classmethod
        def size(cls, school: Group[Self]) -> int:
            return super().size(school) + 1
        @override
        @groupmethod
        def old(cls, school: Group[Self]) -> str:
            return f"not {super().old(school)}"
        @groupmethod
        @final
        async def feed(cls, school: Group[Self]) -> int:
            return 5
        @groupmethod
        def chorus(cls, school: Group[Self]) -> None: ...  # E: "Herring.chorus" must keep name="song" from "Fish.chorus"  [swarm-definition]

    class Cod(Fish):
        @groupmethod
        def size(cls, school: Group[Self]) -> int: return 0  # E: "Cod.size" overrides the group property "Fish.size"; mark it @groupproperty  [swarm-definition]

    school = SwarmList[Herring]()
    assert (school.who(), school.size, school.old()) == ("a Herring", 1, "not old")
    assert (assert_type(school.pick(1), int), assert_type(school.take("a"), str)) == (1, "a")
    assert asyncio.run(school.feed()) == 5
    asyncio.run(SwarmList[Fish]().feed())  # E: The element type "Fish" leaves the group method "feed" abstract; name a class that implements it  [swarm-element]

    if TYPE_CHECKING:
        from river import Eel  # Never runs: there is only a stub.
        assert_type(Swarm[Eel]([]).pick(Swarm[Eel]([]).length), Eel)  # Never runs: nor does this.
