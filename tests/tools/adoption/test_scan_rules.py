"""What `swarm-types scan` reports and what it leaves alone. `# CODE` ends a line to report."""

import json
import re

import pytest

SEA = """
    class Fish:
        weight = 1
    class Herring(Fish): ...
    class Cod(Fish): ...
"""


@pytest.fixture
def check(project):
    def check(files, paths=(".",)):
        project.write({"sea.py": SEA, **files})
        expected = [
            (name, number, f"swarm-{mark[1]}")
            for name in sorted(files)
            for number, line in enumerate((project.root / name).read_text().splitlines(), 1)
            if (mark := re.search(r"  # ([a-z-]+)$", line))
        ]
        done = project.swarm_types("scan", "--format", "json", *paths)
        assert (done.returncode, done.stderr) == (1, "")
        found = json.loads(done.stdout)["findings"]
        assert [(each["file"], each["line"], each["code"]) for each in found] == expected
        return {each["name"]: [move["name"] for move in each["moves"]] for each in found}

    return check


def test_a_function_must_take_a_collection_of_one_of_the_projects_classes(check):
    source = """
        import collections, decimal, enum, typing
        from collections.abc import Collection, Iterable, Iterator, Sequence, Set
        from typing import NamedTuple, NewType, Protocol, TypedDict, TypeVar, overload
        from sea import Cod, Fish, Herring
        from swarm_types import Swarm
        from _vendor.lib import Borrowed

        F = TypeVar("F", bound=Fish)
        T = TypeVar("T")
        School = list[Fish]
        Tagged = NewType("Tagged", Fish)
        class Point(NamedTuple):
            x: int
        class Colour(enum.Enum):
            RED = 1
        class Swimmer(Protocol):
            def swim(self) -> None: ...
        class Row(TypedDict):
            x: int
        if typing.TYPE_CHECKING:
            class Imagined(Fish): ...

        def a(xs: list[Fish]): return len(xs)  # function
        def b(xs: Iterable[Fish], /): return [*xs]  # function
        def c(xs: "Sequence[Herring]"): return xs[0]  # function
        def d(xs: typing.List[Fish]): return len(xs)  # function
        def e(xs: tuple[Fish, ...]): return len(xs)  # function
        def f(xs: collections.deque[Fish]): return xs.pop()  # function
        def g(xs: Set[Fish] | list[Fish]): return len(xs)  # function
        def h(xs: Collection[F]): return len(xs)  # function
        def i(xs: School): return len(xs)  # function
        def j(xs: list[Point]): return len(xs)  # function
        def k(xs: frozenset[Colour]): return len(xs)  # function
        async def m(xs: Swarm[Fish]): return len(xs)  # function
        @overload
        def n(xs: list[Fish]) -> int: ...
        @overload
        def n(xs: set[Fish]) -> int: ...
        def n(xs: Collection[Fish]) -> int: return len(xs)  # function
        def o(xs: Iterable[Fish | None]): return [x for x in xs if x]  # function

        def invariant(xs: list[Fish | None]): return len(xs)
        def foreign(xs: list[decimal.Decimal]): return len(xs)
        def vendored(xs: list[Borrowed]): return len(xs)
        def generic(xs: list[T]): return len(xs)
        def mixed(xs: list[Herring | Cod]): return len(xs)
        def either(xs: list[Herring] | list[Cod]): return len(xs)
        def optional(xs: list[Fish] | None): return len(xs)
        def defaulted(xs: Sequence[Fish] = ()): return len(xs)
        def pair(xs: tuple[Fish, Fish]): return xs[0]
        def mapping(xs: dict[Fish, int]): return len(xs)
        def stream(xs: Iterator[Fish]): return [*xs]
        def nested(xs: list[list[Fish]]): return len(xs)
        def starred(*xs: list[Fish]): return len(xs)
        def second(n: int, xs: list[Fish]): return len(xs)
        def keyword(*, xs: list[Fish]): return len(xs)
        def untyped(xs): return len(xs)
        def structural(xs: list[Swimmer]): return len(xs)
        def rows(xs: list[Row]): return len(xs)
        def tagged(xs: list[Tagged]): return len(xs)
        def imagined(xs: list["Imagined"]): return len(xs)
        def outer():
            def inner(xs: list[Fish]): return len(xs)
        @overload
        def sometimes(xs: list[Fish]) -> int: ...
        @overload
        def sometimes(xs: list[Cod]) -> int: ...
        def sometimes(xs: list[Fish]) -> int: return len(xs)
    """
    check({"a.py": source, "_vendor/lib.py": "class Borrowed: ..."}, paths=["a.py"])


def test_the_collection_must_be_the_subject(check):
    source = """
        from sea import Fish

        class Tank:
            def __init__(self, fishes=()): ...
            @staticmethod
            def heaviest(xs: list[Fish]): return max(xs)  # static-helper
            @classmethod
            def lightest(cls, xs: list[Fish]): return min(xs)  # static-helper
            @classmethod
            def sized_for(cls, xs: list[Fish]): return cls(len(xs))
            @staticmethod
            def made_for(xs: list[Fish]) -> "Tank | None": return Tank(len(xs))
            def feed(self, xs: list[Fish]): return len(xs)
        class Catch(list[Fish]): ...
        class Part:
            def __init__(self, parts=()): ...
            @classmethod
            def mended(cls, xs: "list[Part]", n: int):  # static-helper
                rest = xs
                return [cls() for _ in rest]
            @classmethod
            def again(cls, xs: "list[Part]", n: int): return cls.mended(xs, n)  # static-helper
            @classmethod
            def whole(cls, xs: "list[Part]"): return cls(parts=xs)

        def attack(xs: list[Fish], tank: Tank): tank.damage(len(xs))  # function
        def leads(xs: list[Fish], one: Fish): return xs[0] is one  # function
        def last(xs: list[Fish]): return next(reversed(xs))  # function
        def delegates(xs: list[Fish]): return last(xs)  # function
        def filters(xs: list[Fish], bad: set[int]): return [x for x in xs if bad]  # function
        def weighs(xs: Catch): return [x.weight for x in xs]  # function

        def unused(xs: list[Fish]): raise NotImplementedError
        def builds(xs: list[Fish]): return Tank(xs)
        def stores(xs: list[Fish], tank): tank.fishes = xs
        def logs(xs: list[Fish], path: str): print(xs, file=open(path))
        def peeks(xs: list[Fish], rules: list[str]): return [rule for rule in rules if xs[0]]
        def one_of_three(xs: list[Fish], a: list[int], b: dict[int, int]): return [*xs, *a, *b]
        def context(xs: list[Fish], tank: Tank, at: int): return tank.fits(xs[at])
        def two_objects(xs: list[Fish], a: Tank, b: Tank): return [(x, a, b) for x in xs]
        def equals(xs: list[Fish], parts: list[Part]): return [*xs, *parts]
        def tests(xs: list[Fish]): return isinstance(xs, Catch)
        def client(xs: Catch): return xs.pop()
    """
    check({"a.py": source})


def test_fixed_signatures_are_no_findings(check):
    source = """
        import functools
        from typing import Protocol, Self
        from framework import Plugin, hook
        from missing import Unknown
        from sea import Fish

        @functools.cache
        def cached(xs: frozenset[Fish]): return len(xs)  # function
        cached.cache_clear()
        def aliased(xs: list[Fish]): return len(xs)  # function
        def fast():
            local = aliased
            return local([])

        @hook
        def registered(xs: list[Fish]): return len(xs)
        @functools.singledispatch
        def dispatched(xs: list[Fish]): return len(xs)
        def pytest_collection_modifyitems(items: list[Fish]): return len(items)
        def test_school(school: list[Fish]): assert len(school)
        def on_catch(xs: list[Fish]): return len(xs)
        def key(xs: list[Fish]): return len(xs)
        def in_table(xs: list[Fish]): return len(xs)
        def passed_by_alias(xs: list[Fish]): return len(xs)
        def used_elsewhere(xs: list[Fish]): return len(xs)
        def looked_up(xs: list[Fish]): return len(xs)
        TABLE = {"a": in_table}
        def run(module):
            local = passed_by_alias
            return sorted([], key=key), map(local, []), getattr(module, "looked_up")

        class Joins(Protocol):
            def join(self, parts): ...
        class Eel(Plugin):
            @staticmethod
            def own(xs: list["Eel"]): return len(xs)  # static-helper
            @classmethod
            def merge(cls, xs: list[Self]): return len(xs)
            @classmethod
            def join(cls, xs: list[Self]): return len(xs)
            @classmethod
            def __class_getitem__(cls, xs: tuple[Self, ...]): return len(xs)
            @staticmethod
            def by_class(xs: list["Eel"]): return len(xs)
            @staticmethod
            def by_self(xs: list["Eel"]): return len(xs)
            @staticmethod
            def by_cls(xs: list["Eel"]): return len(xs)
            def one(self) -> object: return Eel.by_class, self.by_self
            @classmethod
            def two(cls) -> object: return cls.by_cls
        class Moray(Eel):
            @staticmethod
            def own(xs: list["Moray"]): return len(xs)
        class Handler(Unknown):
            @staticmethod
            def handle(xs: list[Fish]): return len(xs)
        class Strategy:
            @staticmethod
            def choose(xs: list[Fish]): return xs[0]
        class Greedy(Strategy):
            @staticmethod
            def choose(xs: list[Fish]): return xs[-1]
    """
    framework = """
        def hook(function): ...
        class Plugin:
            @classmethod
            def merge(cls, xs): ...
    """
    user = "import a\nprint(map(a.used_elsewhere, []))"
    check({"a.py": source, "b.py": user, "framework.pyi": framework})


def test_a_class_is_reported_with_the_methods_that_need_only_its_elements(check):
    source = """
        import collections
        from collections.abc import Iterator, Sequence
        from dataclasses import dataclass
        from typing import ClassVar, NamedTuple, TypeVar
        from sea import Fish

        F = TypeVar("F", bound=Fish)
        class School(list[Fish]):  # subclass
            name = "school"
            def total(self): return sum(each.weight for each in self)
            def twice(self): return self.total() * 2
            @property
            def leader(self): return self[0]
            def label(self): return self.name, len(self)
            def labels(self): return self.label(), len(self)
            def append(self, fish): print(len(self))
            def grown(self): return super().copy(), len(self)
            def varies(self): return len(self)
            def constant(self): return 1
            def called_back(self): return len(self)
            def register(self, clock): clock.every_hour(self.called_back)
            def __str__(self): return str(len(self))
        class Shoal(School):
            def varies(self): return len(self) + 1
        class Bounded(set[F]):  # subclass
            def size(self): return len(self)
        class Old(collections.UserList[Fish]):  # subclass
            def first(self): return self.data[0]
        class FishList(list):  # subclass
            def first(self): return self[0]
        class Net:  # wrapper
            LIMIT = 3
            made: ClassVar[int] = 0
            def __init__(self, fishes: Sequence[Fish]) -> None: self._fishes = list(fishes)
            def total(self): return sum(each.weight for each in self._fishes)
            def contents(self): return self._fishes
            def thin(self): self._fishes = [each for each in self._fishes if each.weight]
        @dataclass
        class Tank(Sequence[Fish]):  # wrapper
            fishes: list[Fish]
            litres: int
            def __getitem__(self, index): return self.fishes[index]
            def __len__(self): return len(self.fishes)
            def heaviest(self): return max(self)
            def crowding(self): return len(self.fishes) / self.litres

        class Pond:  # wrapper
            fishes: list[Fish]
            depth: int
            def __iter__(self) -> Iterator[Fish]: return iter(self.fishes)
            def lightest(self): return min(self)

        class Marker(list[Fish]): ...
        class Numbers(list[int]):
            def total(self): return sum(self)
        class Anything(list):
            def first(self): return self[0]
        class Index(dict[Fish, int]):
            def total(self): return sum(self)
        class Pair(NamedTuple):
            fishes: list[Fish]
            def total(self): return sum(self.fishes)
        class Node:
            children: list["Node"]
            def size(self): return sum(self.children)
        class Stack:
            fishes: list[Fish]
            def top(self): return self.fishes[-1]
        class Report:
            fishes: list[Fish]
            title: str
            def __getitem__(self, index): return Report(self.fishes[index])
            def total(self): return sum(self.fishes)
        class Weights:
            fishes: list[Fish]
            def __iter__(self) -> Iterator[int]: return (each.weight for each in self.fishes)
            def total(self): return sum(self)
        class Harbour:
            fishes: list[Fish]
            boats: int
            def total(self): return sum(self.fishes)
    """
    assert check({"a.py": source}) == {
        "School": ["total", "twice", "leader"],
        "Bounded": ["size"],
        "Old": ["first"],
        "FishList": ["first"],
        "Net": ["total"],
        "Tank": ["heaviest"],
        "Pond": ["lightest"],
    }


def test_of_code_that_has_moved_only_the_calls_that_need_compiling_are_findings(check):
    source = """
        from typing import Self
        from swarm_types import Group, Swarm, SwarmList, extend, group

        class Eel:
            @group
            @classmethod
            def size(cls, eels: Group[Self]) -> int: return len(eels)
        class Moray(Eel):
            @classmethod
            def size(cls, eels: Group[Self]) -> int: return len(eels) * 2
        @extend(Eel)
        def girth(eels: Group[Eel]) -> int: return len(eels)
        class Bed(SwarmList[Eel]):
            depth = 1
            def volume(self) -> int: return len(self) * self.depth
        class Trap:
            eels: SwarmList[Eel]
            def caught(self) -> list[Eel]: return [*self.eels]

        eels = [Eel()]
        Swarm[Eel](eels).size(), Bed().girth(), Eel.size(eels)
        eels.size()  # plain-call
        eels.size()  # type: ignore[swarm-plain-call]
        eels.size()  # swarm-types: ignore[swarm-plain-call]
        def untyped():
            try: pass
            finally: eels.girth()  # plain-call
    """
    call = "from a import eels\neels.size()"
    config = """
        [tool.mypy]
        [[tool.mypy.overrides]]
        module = "compiled"
        disable_error_code = ["swarm-plain-call"]
        [[tool.mypy.overrides]]
        module = "legacy"
        ignore_errors = true
    """
    check(
        {
            "a.py": source,
            "compiled.py": call,
            "legacy.py": f"{call}  # plain-call",
            "opted_out.py": f"# mypy: ignore-errors\n{call}  # plain-call",
            "pyproject.toml": config,
        }
    )


def elements(project, source):
    project.write({"sea.py": SEA, "a.py": source})
    found = json.loads(project.swarm_types("scan", "--format=json", ".").stdout)["findings"]
    return {one["name"]: (one["code"], one["element"].rpartition(".")[2]) for one in found}


def test_the_element_class_may_show_only_in_what_a_class_adds_or_makes(project):
    source = """
        from collections import UserList
        from missing import FastList
        from sea import Cod, Fish, Herring

        class Card:
            rank = suit = 0
        class Boat: ...
        class Deck(list):
            def __init__(self): super().__init__(Card() for _ in range(52))
            def top(self): return self[0]
        class Hand(UserList):
            def deal(self):
                card = Card()
                self.data.append(card)
        class Haul(list):
            def size(self): return len(self)
        haul = Haul()
        haul.append(Herring())
        haul.extend([Cod()])
        class Fleet(UserList):
            def size(self): return len(self)
        Fleet([Boat(), Boat()])
        class Trick(list):
            def best(self): return max((card.rank, card.suit) for card in self)
        class Pile:
            def __init__(self): self._cards = []
            def put(self): self._cards.append(Card())
            def __iter__(self): return iter(self._cards)
            def lowest(self): return min(self)
        class Boats(FastList):
            def afloat(self): return [boat for boat in self]

        class Words(list):
            def shout(self): self.append("hey")
        class Unknown(list):
            def lengths(self): return [item.length for item in self]
    """
    subclass = "swarm-subclass"
    assert elements(project, source) == {
        "Deck": (subclass, "Card"),
        "Hand": (subclass, "Card"),
        "Haul": (subclass, "Fish"),
        "Fleet": (subclass, "Boat"),
        "Trick": (subclass, "Card"),
        "Pile": ("swarm-wrapper", "Card"),
        "Boats": (subclass, "Boat"),
    }


def test_a_generic_container_is_of_the_bound_of_its_type_variable(project):
    source = """
        from collections import UserList
        from collections.abc import Iterable, Iterator, Sequence
        from typing import Generic, TypeVar
        from sea import Fish, Herring
        from swarm_types import SwarmList

        F = TypeVar("F", bound=Fish)
        T = TypeVar("T")
        class Crate(Generic[F]):
            def __init__(self, fishes: Iterable[F]) -> None: self._fishes = list(fishes)
            def total(self) -> int: return sum(fish.weight for fish in self._fishes)
        class Query(Generic[F]):
            def __init__(self, text: str) -> None: self.text, self._found = text, None
            @property
            def found(self) -> list[F]: return self._found or []
            def __iter__(self) -> Iterator[F]: return iter(self.found)
            def total(self) -> int: return sum(fish.weight for fish in self)
        class Index(Generic[F]):
            by_name: dict[str, F]
            def __iter__(self) -> Iterator[F]: return iter(self.by_name.values())
            def total(self) -> int: return sum(fish.weight for fish in self)
        class Row(Sequence[F]):
            def __init__(self, fishes) -> None: self._fishes = fishes
            def __getitem__(self, index): return self._fishes[index]
            def __len__(self) -> int: return len(self._fishes)
            def total(self) -> int: return sum(fish.weight for fish in self)
        class Old(UserList[F]):
            def size(self) -> int: return len(self)
        class Herrings(Crate[Herring]):
            def lightest(self) -> int: return min(fish.weight for fish in self._fishes)
        class Bed(SwarmList[F]):
            def first(self) -> F: return self[0]

        class Box(Generic[T]):
            items: list[T]
            def size(self) -> int: return sum(1 for _ in self.items)
    """
    wrapper, subclass = ("swarm-wrapper", "Fish"), ("swarm-subclass", "Fish")
    assert elements(project, source) == {
        **dict.fromkeys(["Crate", "Query", "Index", "Row"], wrapper),
        "Old": subclass,
        "Herrings": ("swarm-wrapper", "Herring"),
        "Bed": subclass,
    }


@pytest.mark.parametrize(
    ("has_stubs", "base"), [(True, 'SwarmQuerySet["Order"]'), (False, "SwarmQuerySet")]
)
def test_a_query_set_or_manager_is_of_the_model_that_uses_it(project, has_stubs, base):
    source = """
        from django.db import models

        class Sales(models.QuerySet):
            def paid(self): return self.filter(is_paid=True)
            def revenue(self): return sum(order.cents for order in self.paid())
            def delete(self): return self.update(is_hidden=True)
        class Regulars(models.Manager):
            def active(self): return super().get_queryset().exclude(orders=None)
        class Stock(models.QuerySet):
            def sold_out(self): return self.filter(count=0)
        class StockManager(models.Manager):
            def get_queryset(self): return Stock(self.model)
        class TagManager(models.Manager):
            def unused(self): return self.filter(orders=None)
        class Signups(models.Manager):
            def create_user(self, name): return self.create(name=name)
            def tags(self): return Tag.objects.all()

        class Order(models.Model):
            objects = Sales.as_manager()
        class Customer(models.Model):
            objects = Regulars()
            signups = Signups()
        class Product(models.Model):
            objects = StockManager()
        class Tag(models.Model): ...
    """
    if not has_stubs:
        config = "[tool.mypy]\nno_site_packages = true\nignore_missing_imports = true"
        project.write({"pyproject.toml": config})
    assert elements(project, source) == {
        name: ("swarm-query-set", model)
        for name, model in [
            *(("Sales", "Order"), ("Regulars", "Customer")),
            *(("Stock", "Product"), ("TagManager", "Tag")),
        ]
    }
    assert project.swarm_types("scan", "a.py").stdout.splitlines()[0] == (
        'a.py:3: Class "Sales" is a query set of "Order"; move "paid" and "revenue" to "Order", as '
        f"in @groupmethod def paid(cls, rows), and change its base to {base}  [swarm-query-set]"
    )


def test_imports_that_the_configuration_skips_hide_no_finding(check):
    source = "from sea import Fish\ndef size(xs: list[Fish]): return len(xs)  # function"
    config = '[tool.mypy]\nfollow_imports = "skip"'
    check({"a.py": source, "pyproject.toml": config}, paths=["a.py"])
