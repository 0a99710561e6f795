from abc import ABC, abstractmethod
from collections import deque
from collections.abc import (
    AsyncIterator,
    Callable,
    Collection,
    Generator,
    Iterable,
    Sequence,
    Sized,
)
from contextlib import contextmanager
from enum import Enum
from functools import cache
from typing import (
    Concatenate,
    Generic,
    Literal,
    NamedTuple,
    NewType,
    ParamSpec,
    Self,
    TypeAlias,
    TypedDict,
    TypeGuard,
    TypeVar,
    TypeVarTuple,
    Unpack,
    overload,
)

from swarm_types import Group, Swarm, SwarmList, each, group, groupmethod, groupproperty

T = TypeVar("T")
U = TypeVar("U")
Text = TypeVar("Text", str, bytes)
P = ParamSpec("P")
Ts = TypeVarTuple("Ts")
Tree: TypeAlias = "int | list[Tree]"
Metres = NewType("Metres", int)


class Tide(Enum):
    LOW = 0
    HIGH = 1


class Spot(NamedTuple):
    x: int

    @groupmethod
    def leftmost(cls, spots: Group[Self]) -> Self:
        return min(spots)


class Style(TypedDict, total=False):
    colour: str


class Fish:
    def swim(self, metres: int) -> int:
        return metres

    @groupmethod
    def attack(cls, school: Group[Self], force: int = 1) -> int:
        """Attack "together", as in C:\\new."""
        return force * len(school)

    @group(name="swim")
    @classmethod
    def swim_all(cls, school: Group[Self], metres: int, /, *, fast: bool = False) -> str:
        return "swum"

    @groupproperty
    def total(cls, school: Group[Self]) -> int:
        """Weigh the school."""
        return len(school)

    @group(property=True)
    @classmethod
    def first(cls, school: Iterable[Self]) -> Self:
        return next(iter(school))

    @groupmethod
    def heavy(cls, school: Group[Self]) -> SwarmList[Self]:
        return SwarmList((fish for fish in school), of=cls)

    @groupmethod
    def spawn(cls, school: "Group[Fish]") -> Self:
        return cls()

    @groupmethod
    def leader(cls, school: Sequence[Self]) -> Self:
        return school[0]

    @groupmethod
    def admit(cls, school: list[Self] | deque[Self], *others: Self) -> None:
        school.extend(others)

    @groupmethod
    def viewed(cls, school: Swarm[Self]) -> Swarm[Self]:
        return Swarm(school, of=cls)

    @groupmethod
    def size(cls, school: Sized) -> int:
        return len(school)

    @groupmethod
    def logged(cls, school: T) -> T:
        return school

    @overload
    @groupmethod
    def pick(cls, school: Group[Self], key: int) -> Self: ...
    @overload
    @groupmethod
    def pick(cls, school: Group[Self], key: str) -> list[Self]: ...
    @groupmethod
    def pick(cls, school: Group[Self], key: int | str) -> Self | list[Self]:
        return list(school)

    @groupmethod
    def mapped(cls, school: Group[Self], change: Callable[[Self], T]) -> list[T]:
        return [change(fish) for fish in school]

    @groupmethod
    def send(
        cls,
        school: Group[Self],
        to: Callable[Concatenate[Self, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> list[T]:
        return [to(fish, *args, **kwargs) for fish in school]

    @groupmethod
    def tagged(cls, school: Group[Self], *tags: *Ts) -> tuple[int, *Ts]:
        return len(school), *tags

    @groupmethod
    def echo(cls, school: Group[Self], text: Text) -> Text:
        return text

    @groupmethod
    def only(cls, school: Group[Self], test: Callable[[object], TypeGuard[T]]) -> list[T]:
        return [fish for fish in school if test(fish)]

    @groupmethod
    def paint(cls, school: Group[Self], **style: Unpack[Style]) -> Style:
        return style

    @groupmethod
    def drift(
        cls, school: Group[Self], when: Literal[Tide.LOW, "it's", b"\xff'", -1], tree: Tree = 0
    ) -> tuple[Spot, Metres, type[Self], tuple[()]]:
        return Spot(0), Metres(0), cls, ()

    @groupmethod
    async def feed(cls, school: Group[Self], grams: int) -> float:
        return grams

    @groupmethod
    async def stream(cls, school: Group[Self]) -> AsyncIterator[Self]:
        for fish in school:
            yield fish

    @groupmethod
    @contextmanager
    def netted(cls, school: Group[Self], mesh: int = 1) -> Generator[int, None, None]:
        yield mesh

    @groupmethod
    @cache  # noqa: B019
    def remembered(cls, school: Collection[Self]) -> int:
        return 0

    @group(name="list")
    @classmethod
    def listed(cls, school: Group[Self]) -> list[str]:
        return []

    @groupmethod
    def label(cls, school: Group[Self], prefix: str) -> str:
        return prefix

    class Scale:
        @groupmethod
        def shine(cls, scales: Group[Self]) -> bool:
            return True


class Herring(Fish):
    @group
    @classmethod
    def attack(cls, school: Group[Self], force: int = 1, loud: bool = False) -> bool:
        """Attack, then gloat."""
        cls.taunt(school)
        return bool(super().attack(school, force))

    @group(name="swim")
    @classmethod
    def swim_all(
        cls, school: Group[Fish], metres: int, /, *, fast: bool = False, deep: bool = False
    ) -> str:
        return "swum"

    @classmethod
    def total(cls, school: Group[Self]) -> bool:
        return True

    @groupmethod
    def taunt(cls, school: Group[Self]) -> None: ...


class Sprat(Herring): ...


class Cod(Fish):
    @classmethod
    def attack(cls, school: Group[Self], force: int = 1, loud: bool = False) -> Literal[True]:
        return True


class Hybrid(Cod, Herring): ...


class Shape(ABC):
    @abstractmethod
    def area(self) -> float: ...

    @groupmethod
    def covered(cls, shapes: Group[Self]) -> float:
        return sum(each(shapes).area())

    @groupmethod
    def count(cls, shapes: Group[Self], above: float) -> int:  # type: ignore[swarm-definition]
        return 0


class Box(Generic[T]):
    def __init__(self, content: T) -> None:
        self.content = content

    @groupmethod
    def contents(cls, boxes: Group[Self]) -> list[T]:
        return [box.content for box in boxes]

    @groupmethod
    def holding(cls, boxes: Group[Self], content: T, note: U) -> tuple[Self, U]:
        return next(iter(boxes)), note


class Crate(Box[U]): ...


class Barrel(Box[int]): ...
