"""How `migrate` makes a swarm of a class that wraps a collection, and which methods stay in it."""

import subprocess
import sys

import pytest


def printed():
    command = sys.executable, "-B", "sea.py"
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stderr == ""
    return done.stdout


def test_wrapper_of_a_dictionary_keeps_what_needs_the_keys(folder):
    before = """
        from collections.abc import Iterator


        class Fish:
            weight = 2


        class Tank:
            def __init__(self, by_tag: dict[str, Fish]) -> None:
                self._by_tag = by_tag

            def __iter__(self) -> Iterator[Fish]:
                return iter(self._by_tag.values())

            def __len__(self) -> int:
                return len(self._by_tag)

            def find(self, tag: str) -> Fish | None:
                return self._by_tag.get(tag)

            def tags(self) -> list[str]:
                return [tag for tag in self._by_tag]

            def load(self) -> int:
                return sum(fish.weight for fish in self)

            def mean(self) -> float:
                return sum(fish.weight for fish in self._by_tag.values()) / len(self._by_tag)


        tank = Tank({"a": Fish(), "b": Fish()})
        print(tank.find("c"), tank.tags(), tank.load(), tank.mean())
    """
    after = """
        from collections.abc import Iterator

        from swarm_types import Group, Swarm, groupmethod


        class Fish:
            weight = 2

            @groupmethod
            def load(cls, items: "Group[Fish]") -> int:
                return sum(fish.weight for fish in items)

            @groupmethod
            def mean(cls, items: "Group[Fish]") -> float:
                return sum(fish.weight for fish in items) / len(items)


        class Tank(Swarm[Fish]):
            def __init__(self, by_tag: dict[str, Fish]) -> None:
                self._by_tag = by_tag

            def __iter__(self) -> Iterator[Fish]:
                return iter(self._by_tag.values())

            def __len__(self) -> int:
                return len(self._by_tag)

            def find(self, tag: str) -> Fish | None:
                return self._by_tag.get(tag)

            def tags(self) -> list[str]:
                return [tag for tag in self._by_tag]


        tank = Tank({"a": Fish(), "b": Fish()})
        print(tank.find("c"), tank.tags(), tank.load(), tank.mean())
    """
    assert folder.migrate({"sea.py": before}) == [
        'sea.py:18: left Tank.find: it uses the state "_by_tag"',
        'sea.py:21: left Tank.tags: it uses the state "_by_tag"',
        "sea.py:24: moved Tank.load to Fish.load",
        "sea.py:27: moved Tank.mean to Fish.mean",
    ]
    assert folder.closing[-1] == "- A wrapper without a __repr__ of its own now shows its elements."
    assert folder.read() == folder.texts({"sea.py": after})
    assert printed() == "None ['a', 'b'] 4 2.0\n"


def test_element_may_show_only_in_a_loop_over_a_weak_dictionary(folder):
    source = """
        import weakref
        from collections.abc import Iterator

        class Fish:
            weight = 2

        class Watchlist:
            def __init__(self, fishes):
                self._seen = weakref.WeakKeyDictionary(dict.fromkeys(fishes))
            def __iter__(self) -> Iterator[Fish]:
                return iter(self._seen.keys())
            def __len__(self):
                return len(self._seen)
            def load(self):
                return sum(fish.weight for fish in self._seen)

        fishes = [Fish(), Fish()]
        watched = Watchlist(fishes)
        del fishes[0]
        print(watched.load())
    """
    assert folder.migrate({"sea.py": source}) == ["sea.py:14: moved Watchlist.load to Fish.load"]
    assert printed() == "2\n"


@pytest.mark.parametrize(
    ("bases", "new_bases"),
    [
        ("Iterable[Fish]", "Swarm[Fish], Iterable[Fish]"),
        ("Sequence[Fish]", "Sequence[Fish], Swarm[Fish]"),
    ],
)
def test_swarm_goes_where_python_can_order_the_bases(folder, bases, new_bases):
    source = f"""
        from collections.abc import Iterable, Sequence

        class Fish:
            weight = 2

        class Net({bases}):
            def __init__(self, fishes: list[Fish]): self._fishes = fishes
            def __iter__(self): return iter(self._fishes)
            def __len__(self): return len(self._fishes)
            def __getitem__(self, index): return self._fishes[index]
            def load(self): return sum(fish.weight for fish in self._fishes)

        print(Net([Fish()]).load())
    """
    assert folder.migrate({"sea.py": source}) == ["sea.py:11: moved Net.load to Fish.load"]
    assert f"class Net({new_bases}):" in folder.read()["sea.py"].splitlines()
    assert printed() == "2\n"


def test_each_method_that_stays_in_a_wrapper_has_its_reason(folder):
    source = """
        from collections.abc import Iterator
        class Fish: ...
        class Net:
            def __init__(self, fishes: list[Fish]): self._fishes = fishes
            def __iter__(self): yield from self._fishes
            def __len__(self): return len(self._fishes)
            def names(self): return [str(fish) for fish in self._fishes]
            def show(self): print(len(self), self)
            def joined(self, other): return [*self, *other._fishes]
            def has(self, fish): return fish in self._fishes
            def lazily(self): return (fish for fish in self._fishes)
            def empty(self): self._fishes = []
            def both(self): return self.has(None), len(self)
        class Pond:
            @property
            def fishes(self) -> list[Fish]: return []
            def __iter__(self) -> Iterator[Fish]: return iter(self.fishes)
            def lightest(self): return min(self)
        class Crate:
            fishes: list[Fish]
            def heaviest(self): return max(self.fishes)
            def thin(self): self.fishes = [fish for fish in self.fishes if fish]
    """
    assert folder.migrate({"sea.py": source}) == [
        "sea.py:7: moved Net.names to Fish.names",
        "sea.py:8: left Net.show: it needs the wrapper itself",
        'sea.py:9: left Net.joined: it uses the state "_fishes" of another object',
        'sea.py:10: left Net.has: it uses the state "_fishes"',
        'sea.py:11: left Net.lazily: it uses the state "_fishes"',
        'sea.py:12: left Net.empty: it uses the state "_fishes"',
        'sea.py:13: left Net.both: it needs "has", which stays',
        "sea.py:16: left Pond.fishes: it is the collection",
        'sea.py:18: left Pond.lightest: "Pond" needs __len__ to become a swarm',
        'sea.py:21: left Crate.heaviest: "Crate" needs __iter__ and __len__ to become a swarm',
        "sea.py:22: left Crate.thin: it replaces the collection",
    ]


def test_storage_is_not_replaced_by_a_wrapper_that_yields_only_some_of_it(folder):
    source = """
        class Fish:
            is_alive = True
        class Net:
            def __init__(self, fishes: list[Fish]): self._fishes = fishes
            def __iter__(self): return (fish for fish in self._fishes if fish.is_alive)
            def __len__(self): return sum(1 for _ in self)
            def living(self): return [fish for fish in self]
            def caught(self): return [fish for fish in self._fishes]
    """
    assert folder.migrate({"sea.py": source}) == [
        "sea.py:7: moved Net.living to Fish.living",
        'sea.py:8: left Net.caught: it uses the state "_fishes"',
    ]


ITER = "def __iter__(self): return iter(self._fishes)"
LEN = "def __len__(self): return len(self._fishes)"


@pytest.mark.parametrize(
    ("members", "use"),
    [
        ([ITER, "def __len__(self): return len(self.size())"], "sorted(self._fishes)"),
        ([f"@cached\n    {ITER}", LEN], "sorted(self._fishes)"),
        ([ITER, LEN, "def __getitem__(self, i): return self._fishes[i]"], "reversed(self._fishes)"),
        ([ITER, LEN, "def __bool__(self): return True"], "not self._fishes"),
        ([ITER, LEN, "def put(self, fishes=None): self._fishes = fishes"], "not self._fishes"),
        ([ITER, LEN], "Fish() in self._fishes"),
        (["def __iter__(self): yield from self._fishes", LEN], "map(str, self._fishes)"),
    ],
    ids=["length hint", "decorator", "reversed", "truth", "None", "membership", "late start"],
)
def test_storage_stays_where_the_wrapper_would_do_something_else(folder, members, use):
    body = ["_fishes: list[Fish]", *members, "def all(self): return [*self]"]
    body.append(f"def size(self): return {use}")
    source = "class Fish: ...\nclass Net:\n" + "".join(f"    {line}\n" for line in body)
    *_, last = folder.migrate({"sea.py": source})
    assert last.partition(": ")[2] == 'left Net.size: it uses the state "_fishes"'


def test_special_methods_may_pass_a_use_on_by_their_own_names(folder):
    source = """
        class Fish: ...
        class Net:
            _fishes: list[Fish]
            def __iter__(self): return self._fishes.__iter__()
            def __len__(self): return self._fishes.__len__()
            def mean(self): return sum(map(hash, self._fishes)) / len(self._fishes)
    """
    assert folder.migrate({"sea.py": source}) == ["sea.py:6: moved Net.mean to Fish.mean"]
    assert "return sum(map(hash, items)) / len(items)" in folder.read()["sea.py"]


def test_method_that_rebuilds_the_wrapper_stays(folder):
    source = f"""
        class Fish: ...
        class Net:
            def __init__(self, fishes: list[Fish]): self._fishes = fishes
            {ITER}
            {LEN}
            def names(self): return [str(fish) for fish in self]
            def thin(self): self.__init__([fish for fish in self if fish])
    """
    assert folder.migrate({"sea.py": source}) == [
        "sea.py:6: moved Net.names to Fish.names",
        'sea.py:7: left Net.thin: it needs "__init__" of the wrapper',
    ]


def test_subscript_in_an_annotation_that_never_runs_is_no_obstacle(folder):
    source = f"""
        from __future__ import annotations
        class Fish: ...
        class Net:
            _fishes: list[Fish]
            {ITER}
            {LEN}
            def names(self): return [str(fish) for fish in self]
        def haul(net: Net[Fish]): ...
    """
    assert folder.migrate({"sea.py": source}) == ["sea.py:7: moved Net.names to Fish.names"]


def test_lookup_by_key_stays_in_the_wrapper(folder):
    source = """
        class Fish: ...
        class Tank:
            def __init__(self, by_tag: dict[str, Fish]): self._by_tag = by_tag
            def __iter__(self): return iter(self._by_tag.values())
            def __len__(self): return len(self._by_tag)
            def __getitem__(self, tag): return self._by_tag[tag]
            def names(self): return [str(fish) for fish in self]
            def mascot(self): return self["nemo"]
    """
    assert folder.migrate({"sea.py": source}) == [
        "sea.py:7: moved Tank.names to Fish.names",
        "sea.py:8: left Tank.mascot: it looks an element up by its key",
    ]


def test_method_stays_if_a_comment_would_be_lost(project):
    source = """
        class Fish: ...
        class Tank:
            def __init__(self, by_tag: dict[str, Fish]): self._by_tag = by_tag
            def __iter__(self): return iter(self._by_tag.values())
            def __len__(self): return len(self._by_tag)
            def names(self):
                return [
                    str(fish)
                    for fish in self._by_tag  # Not the tags.
                    .values()
                ]
    """
    project.write({"sea.py": source})
    assert project.swarm_types("migrate", "sea.py").stdout.splitlines()[:-1] == [
        "sea.py:6: left Tank.names: a comment in self._by_tag.values() would be lost"
    ]
