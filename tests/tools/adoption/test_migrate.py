"""What `swarm-types migrate` moves, shown on one project that holds every case."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest


class Case(NamedTuple):
    before: dict[str, str]
    after: dict[str, str]
    """The files that change."""
    calls: str
    """Code that was there before, and works before and after."""
    new_calls: str = ""


FISH = """
class Fish:
    weight = 2
"""

CASES = {
    "static_helpers": Case(
        {
            "sea": '''
            """The sea."""

            from collections.abc import Iterable, Sequence
            from typing import Self, final


            class Fish:
                weight = 2

                # Adds up.
                @staticmethod  # No instance needed.
                def total(fishes: "Iterable[Fish]") -> int:
                    return sum(fish.weight for fish in fishes)

                @final
                @classmethod
                def leader(cls, fishes: Sequence[Self]) -> Self:
                    return fishes[0]

                @staticmethod
                def tags(
                    fishes: tuple["Fish", ...],  # Any number.
                    **tags: int,
                ) -> dict[str, int]:
                    return tags | {"all": len(fishes)}

                @staticmethod
                def count_of(fishes: "list[Fish]", cls: type) -> int:
                    return sum(isinstance(fish, cls) for fish in fishes)

                @staticmethod
                def mean(weights: list[int]) -> float:
                    return sum(weights) / len(weights)


            class Herring(Fish):
                @staticmethod
                def total(fishes: Iterable[Fish]) -> int:
                    return -1
            '''
        },
        {
            "sea": '''
            """The sea."""

            from collections.abc import Iterable, Sequence
            from typing import Self, final

            from swarm_types import groupmethod


            class Fish:
                weight = 2

                # Adds up.
                @groupmethod  # No instance needed.
                def total(cls, fishes: "Iterable[Fish]") -> int:
                    return sum(fish.weight for fish in fishes)

                @final
                @groupmethod
                def leader(cls, fishes: Sequence[Self]) -> Self:
                    return fishes[0]

                @groupmethod
                def tags(
                    cls,
                    /,
                    fishes: tuple["Fish", ...],  # Any number.
                    **tags: int,
                ) -> dict[str, int]:
                    return tags | {"all": len(fishes)}

                @groupmethod
                def count_of(cls_, fishes: "list[Fish]", cls: type) -> int:
                    return sum(isinstance(fish, cls) for fish in fishes)

                @staticmethod
                def mean(weights: list[int]) -> float:
                    return sum(weights) / len(weights)


            class Herring(Fish):
                @staticmethod
                def total(fishes: Iterable[Fish]) -> int:
                    return -1
            '''
        },
        """
        from .sea import Fish, Herring
        assert Fish.total(fishes=[Fish(), Fish()]) == 4
        assert Fish.tags((), cls=1) == {"cls": 1, "all": 0}
        assert Fish.count_of([Fish(), Herring()], cls=Herring) == 1
        """,
        """
        assert Swarm[Fish]({Fish()}).total() == 2
        assert Swarm[Herring]([]).total() == -1
        """,
    ),
    "list_subclass": Case(
        {
            "sea": '''
            # A fish.
            class Fish:
                def __init__(self, weight: int) -> None:
                    self.weight = weight

                def feed(self) -> None:
                    self.weight += 1


            class Shoal(list[Fish]):
                """Fish that swim together."""

                def __init__(self, name: str, *fishes: Fish) -> None:
                    super().__init__(fishes)
                    self.name = name

                def mean(self) -> float:
                    return self.weight / len(self)

                # In grams.
                @property
                def weight(self) -> int:
                    return sum(fish.weight for fish in self)  # Of all.

                def title(self) -> str:
                    return self.name.title()

                def feed(self) -> None:
                    for fish in self:
                        fish.feed()

                def last(self) -> Fish:
                    return self[-1]

                def adopt(self, items: list[Fish], **options: int) -> "Shoal":
                    self.extend(items)
                    return self
            '''
        },
        {
            "sea": '''
            from collections.abc import Sequence

            from swarm_types import Group, Swarm, group, groupmethod


            # A fish.
            class Fish:
                def __init__(self, weight: int) -> None:
                    self.weight = weight

                def feed(self) -> None:
                    self.weight += 1

                @groupmethod
                def mean(cls, items: "Swarm[Fish]") -> float:
                    return items.weight / len(items)

                # In grams.
                @group(name="weight", property=True)
                @classmethod
                def weight_all(cls, items: "Group[Fish]") -> int:
                    return sum(fish.weight for fish in items)  # Of all.

                @group(name="feed")
                @classmethod
                def feed_all(cls, items: "Group[Fish]") -> None:
                    for fish in items:
                        fish.feed()

                @groupmethod
                def last(cls, items: "Sequence[Fish]") -> "Fish":
                    return items[-1]

                @groupmethod
                def adopt(cls, elements: "Shoal", /, items: "list[Fish]", **options: int) -> "Shoal":
                    elements.extend(items)
                    return elements


            class Shoal(list[Fish], Swarm[Fish]):
                """Fish that swim together."""

                def __init__(self, name: str, *fishes: Fish) -> None:
                    super().__init__(fishes)
                    self.name = name

                def title(self) -> str:
                    return self.name.title()
            '''  # noqa: E501
        },
        """
        import copy, pickle
        from .sea import Fish, Shoal
        shoal = Shoal("cod", Fish(1))
        assert shoal.adopt([Fish(3)], cls=0, elements=0) is shoal
        shoal.feed()
        assert (shoal.weight, shoal.mean(), shoal.last().weight) == (6, 3, 4)
        for twin in copy.copy(shoal), copy.deepcopy(shoal), pickle.loads(pickle.dumps(shoal)):
            assert (twin.title(), twin.weight) == ("Cod", 6)
        assert type(shoal[1:]) is type(shoal.copy()) is list and repr(shoal) == repr(list(shoal))
        """,
        """
        assert isinstance(shoal, Swarm)
        assert Swarm[Fish]({Fish(1), Fish(2)}).mean() == 1.5
        """,
    ),
    "generic_list_above_its_element": Case(
        {
            "sea": """
            from __future__ import annotations

            from typing import TypeVar, overload

            F = TypeVar("F", bound="Fish")


            class Shoal(list[F]):
                @overload
                def first(self, default: None = None) -> F | None: ...
                @overload
                def first(self, default: int) -> F | int: ...
                def first(self, default: int | None = None) -> object:
                    return next(iter(self), default)

                # Since 1.0.
                head = first  # Old name.

                def twice(self, *, times: int = 2) -> Shoal[F]:
                    return self.__class__(list(self) * times)

                double = twice


            class Fish:
                head = 1
            """
        },
        {
            "sea": """
            from __future__ import annotations

            from typing import TypeVar, overload

            from swarm_types import Group, Swarm, group, groupmethod

            F = TypeVar("F", bound="Fish")


            class Shoal(list[F], Swarm[F]):
                @classmethod
                def __element_type__(cls) -> type:
                    return Fish


            class Fish:
                head = 1

                @overload
                @groupmethod
                def first(cls, items: Group[F], default: None = None) -> F | None: ...
                @overload
                @groupmethod
                def first(cls, items: Group[F], default: int) -> F | int: ...
                @groupmethod
                def first(cls, items: Group[F], default: int | None = None) -> object:
                    return next(iter(items), default)

                # Since 1.0.
                @overload
                @classmethod
                def head_all(cls, items: Group[F], default: None = None) -> F | None: ...
                @overload
                @classmethod
                def head_all(cls, items: Group[F], default: int) -> F | int: ...
                @group(name="head")
                @classmethod
                def head_all(cls, items: Group[F], default: int | None = None) -> object:
                    return cls.first(items, default)  # Old name.

                @groupmethod
                def twice(cls, items: Shoal[F], *, times: int = 2) -> Shoal[F]:
                    return items.__class__(list(items) * times)

                @groupmethod
                def double(cls, items: Shoal[F], *, times: int = 2) -> Shoal[F]:
                    return cls.twice(items, times=times)
            """
        },
        """
        from .sea import Fish, Shoal
        class Herrings(Shoal["Herring"]): ...
        class Herring(Fish): ...
        fish = Herring()
        assert (Shoal([fish]).first(), Shoal[Herring]().head(0)) == (fish, 0)
        assert type(Herrings([fish]).twice()) is Herrings
        assert Herrings([fish]).double(times=3) == [fish] * 3
        """,
        "assert Swarm[Fish]({fish}).head() is fish",
    ),
    "user_list_and_functions": Case(
        {
            "sea": """
            from collections import UserList
            from collections.abc import Iterable
            from functools import cache


            class Fish:
                weight = 2


            class Catch(
                UserList[Fish],  # In order.
                object,
            ):
                def best(self) -> Fish:
                    return self.data[0]

                def on_tick(self) -> int:
                    return len(self)


            # Counts the fish.
            def count(fishes: Iterable[Fish | None]) -> int:
                return sum(fish is not None for fish in fishes)


            @cache
            def load(fishes: tuple[Fish, ...], factor: int) -> int:
                return len(fishes) * factor
            """
        },
        {
            "sea": """
            from collections import UserList
            from collections.abc import Iterable
            from functools import cache

            from swarm_types import Swarm, extend, groupmethod


            class Fish:
                weight = 2

                @groupmethod
                def best(cls, items: "UserList[Fish]") -> "Fish":
                    return items.data[0]


            class Catch(
                UserList[Fish], Swarm[Fish],  # In order.
                object,
            ):
                def on_tick(self) -> int:
                    return len(self)


            # Counts the fish.
            @extend(Fish, name="count_all")
            def count(fishes: Iterable[Fish | None]) -> int:
                return sum(fish is not None for fish in fishes)


            @extend(Fish)
            @cache
            def load(fishes: tuple[Fish, ...], factor: int) -> int:
                return len(fishes) * factor
            """
        },
        """
        from .sea import Catch, Fish, count, load
        catch = Catch([Fish(), Fish()])
        assert catch[1:].best() is catch[1] and repr(catch) == repr(catch.data)
        assert (count([Fish(), None]), load((), 2), load.cache_info().misses) == (1, 0, 1)
        """,
        "assert (catch.count_all(), SwarmTuple[Fish](catch).load(3)) == (2, 6)",
    ),
    "two_modules": Case(
        {
            "fish": FISH,
            "shoal": """
            import math
            from typing import List

            from .fish import Fish


            class Scale:
                factor = 10


            class Shoal(List[Fish]):
                def root(self, scale: Scale) -> float:
                    return math.sqrt(scale.factor * sum(fish.weight for fish in self))
            """,
        },
        {
            "fish": """
            import math
            from typing import TYPE_CHECKING

            from swarm_types import Group, groupmethod

            if TYPE_CHECKING:
                from .shoal import Scale


            class Fish:
                weight = 2

                @groupmethod
                def root(cls, items: "Group[Fish]", scale: "Scale") -> float:
                    return math.sqrt(scale.factor * sum(fish.weight for fish in items))
            """,
            "shoal": """
            from typing import List

            from swarm_types import Swarm

            from .fish import Fish


            class Scale:
                factor = 10


            class Shoal(List[Fish], Swarm[Fish]):
                pass
            """,
        },
        """
        from .fish import Fish
        from .shoal import Scale, Shoal
        assert Shoal([Fish()] * 5).root(Scale()) == 10
        """,
    ),
    "import_cycle": Case(
        {
            "fish": """
            from .shoal import Shoal


            class Fish:
                young = Shoal()
            """,
            "shoal": """
            import typing

            if typing.TYPE_CHECKING:
                from .fish import Fish


            class Shoal(list["Fish"]):
                async def size(self) -> int:
                    return len(self)
            """,
        },
        {
            "fish": """
            from swarm_types import Group, groupmethod

            from .shoal import Shoal


            class Fish:
                young = Shoal()

                @groupmethod
                async def size(cls, items: "Group[Fish]") -> int:
                    return len(items)
            """,
            "shoal": """
            import typing

            from swarm_types import Swarm

            if typing.TYPE_CHECKING:
                from .fish import Fish


            class Shoal(list["Fish"], Swarm["Fish"]):
                @classmethod
                def __element_type__(cls) -> type:
                    from .fish import Fish

                    return Fish
            """,
        },
        """
        import asyncio
        from .shoal import Shoal
        assert asyncio.run(Shoal().size()) == 0
        """,
    ),
    "list_with_its_own_rules": Case(
        {
            "sea": """
            from typing import NamedTuple


            class Fish(NamedTuple):
                weight: int


            class Frozen(list[Fish]):
                def heaviest(self) -> Fish:
                    return max(self)

                def __delitem__(self, index: object) -> None:
                    raise TypeError("frozen")
            """
        },
        {
            "sea": """
            from typing import NamedTuple

            from swarm_types import Group, Swarm, groupmethod


            class Fish(NamedTuple):
                weight: int

                @groupmethod
                def heaviest(cls, items: "Group[Fish]") -> "Fish":
                    return max(items)


            class Frozen(list[Fish], Swarm[Fish]):
                def __delitem__(self, index: object) -> None:
                    raise TypeError("frozen")
            """
        },
        """
        from .sea import Fish, Frozen
        frozen = Frozen([Fish(1), Fish(2)])
        assert frozen.heaviest() == Fish(2)
        thawed = frozen[:]
        del thawed[0]
        assert repr(frozen) == "[Fish(weight=1), Fish(weight=2)]"
        """,
    ),
    "swarm_list_and_taken_names": Case(
        {
            "sea": """
            import swarm_types


            class Fish: group = kinds = "cod"  # Its kind.


            class Shoal(swarm_types.SwarmList[Fish]):
                def kinds(self):  # type: ignore[no-untyped-def]
                    return dict(self=[f"{fish.group} of {len(self)}" for fish in self])
            """
        },
        {
            "sea": """
            import swarm_types


            class Fish:  # Its kind.
                group = kinds = "cod"

                @swarm_types.group(name="kinds")
                @classmethod
                def kinds_all(cls, items):  # type: ignore[no-untyped-def]
                    return dict(self=[f"{fish.group} of {len(items)}" for fish in items])


            class Shoal(swarm_types.SwarmList[Fish]):
                pass
            """
        },
        """
        from .sea import Fish, Shoal
        assert Shoal([Fish()]).kinds() == {"self": ["cod of 1"]}  # type: ignore[no-untyped-call]
        """,
    ),
}

if sys.version_info >= (3, 12):
    CASES["type_parameter"] = Case(
        {
            "sea": """
            class Fish: ...


            class Shoal[F: Fish](list[F]):
                def size(self) -> int:
                    return len(self)
            """
        },
        {
            "sea": """
            from swarm_types import Group, Swarm, groupmethod


            class Fish:
                @groupmethod
                def size(cls, items: "Group[Fish]") -> int:
                    return len(items)


            class Shoal[F: Fish](list[F], Swarm[F]):
                @classmethod
                def __element_type__(cls) -> type:
                    return Fish
            """
        },
        """
        from .sea import Fish, Shoal
        assert Shoal([Fish()]).size() == Shoal[Fish]([Fish()]).size() == 1
        """,
    )


def text(source):
    return dedent(source).lstrip("\n")


def run(root, *arguments):
    """Run a module, which must succeed in silence on stderr, and return its lines."""
    command = [sys.executable, "-B", "-m", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout.splitlines()


def contents(root):
    return {path: path.read_text() for path in root.rglob("*.py")}


class Migrated(NamedTuple):
    root: Path
    report: list[str]


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    root = tmp_path_factory.mktemp("migrated")
    (root / "mypy.ini").write_text("[mypy]\nstrict = true\nplugins = swarm_types.mypy\n")
    for name, case in CASES.items():
        (root / name).mkdir()
        for module, source in {"__init__": "", "calls": case.calls, **case.before}.items():
            (root / name / f"{module}.py").write_text(text(source))
        run(root, f"{name}.calls")
    return Migrated(root, run(root, "swarm_types_tools", "migrate", *CASES))


@pytest.mark.parametrize("name", CASES)
def test_only_the_moved_code_changes(migrated, name):
    case = CASES[name]
    wanted = {"__init__": "", "calls": case.calls} | case.before | case.after
    found = {path.stem: source for path, source in contents(migrated.root / name).items()}
    assert found == {module: text(source) for module, source in wanted.items()}


@pytest.mark.parametrize("name", CASES)
def test_old_calls_and_group_calls_work_under_plain_python(migrated, name):
    case = CASES[name]
    program = f"from {name}.calls import *\nfrom swarm_types import *\n{text(case.new_calls)}"
    done = subprocess.run(
        [sys.executable, "-B", "-c", program], cwd=migrated.root, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_report_names_each_method(migrated):
    shown = "list_sub", "static", "gen", "user"
    assert [line for line in migrated.report if line.startswith(shown)] == [
        "generic_list_above_its_element/sea.py:13: moved Shoal.first to Fish.first, "
        'with its alias "head"',
        "generic_list_above_its_element/sea.py:19: moved Shoal.twice to Fish.twice, "
        'with its alias "double"',
        "list_subclass/sea.py:17: moved Shoal.mean to Fish.mean",
        "list_subclass/sea.py:22: moved Shoal.weight to Fish.weight_all",
        'list_subclass/sea.py:25: left Shoal.title: it uses the state "name"',
        "list_subclass/sea.py:28: moved Shoal.feed to Fish.feed_all",
        "list_subclass/sea.py:32: moved Shoal.last to Fish.last",
        "list_subclass/sea.py:35: moved Shoal.adopt to Fish.adopt",
        "static_helpers/sea.py:12: marked Fish.total as a group method, which allows "
        "Swarm[Fish](fishes).total()",
        "static_helpers/sea.py:17: marked Fish.leader as a group method, which allows "
        "Swarm[Fish](fishes).leader()",
        "static_helpers/sea.py:21: marked Fish.tags as a group method, which allows "
        "Swarm[Fish](fishes).tags(...)",
        "static_helpers/sea.py:28: marked Fish.count_of as a group method, which allows "
        "Swarm[Fish](fishes).count_of(...)",
        "user_list_and_functions/sea.py:14: moved Catch.best to Fish.best",
        "user_list_and_functions/sea.py:17: left Catch.on_tick: it is named like a hook "
        "that a library looks for",
        "user_list_and_functions/sea.py:22: marked count as a group method, which allows "
        "Swarm[Fish](fishes).count_all()",
        "user_list_and_functions/sea.py:27: marked load as a group method, which allows "
        "Swarm[Fish](fishes).load(...)",
    ]


def test_strict_mypy_passes_afterwards(migrated):
    assert run(migrated.root, "mypy", "--no-error-summary", *CASES) == []


def test_second_run_changes_nothing(migrated):
    before = contents(migrated.root)
    report = run(migrated.root, "swarm_types_tools", "migrate", *CASES)
    assert contents(migrated.root) == before
    lines = sum(source.count("\n") for source in before.values())
    assert report == [f"Moved 0 methods, 0 of {lines} lines (0.0%); left 0"]
