"""With `stubs --plain`, a checker says of other code what it says with the unchanged typeshed."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

CHECKERS = ["pyright", "ty", "pyrefly"]
PYRIGHTS_TYPESHED = "dist/dist/typeshed-fallback"
COPY = ".swarm-types/typeshed"


def sea(*names, result="int"):
    methods = [
        f"    @group\n    @classmethod\n"
        f"    def {name}(cls, school: Iterable[Self]) -> {result}:\n"
        f"        raise NotImplementedError\n"
        for name in names
    ]
    head = "from collections.abc import Iterable\nfrom typing import Self\n"
    return f"{head}from swarm_types import group\nclass Fish:\n{''.join(methods)}"


def before_and_after(workspace):
    """Return all that the checkers say with the unchanged typeshed, and with the copy."""
    after = {checker: workspace.said_by(checker) for checker in CHECKERS}
    shutil.rmtree(workspace.root / COPY)
    original = Path(find_spec("pyright").origin).parent / PYRIGHTS_TYPESHED
    (workspace.root / COPY).symlink_to(original)
    return {checker: workspace.said_by(checker) for checker in CHECKERS}, after


@pytest.mark.longest
def test_checkers_say_the_same_of_real_packages(workspace):
    for package in "packaging", "rich", "prompt_toolkit":
        shutil.copytree(Path(find_spec(package).origin).parent, workspace.root / package)
    workspace.write({"sea.py": sea("count", "get", "items", "name")})
    workspace.write_plain_stubs()
    before, after = before_and_after(workspace)
    assert after == before
    assert all(len(said) > 20 for said in before.values())


HEAD = """\
from collections import UserDict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Any, NamedTuple, Protocol, TypedDict, TypeVar
from typing import final, reveal_type, runtime_checkable
from sea import Fish
"""
ABSTRACT = """\
    def __iter__(self) -> Iterator[int]: return iter([1])
    def __len__(self) -> int: return 1
    def __contains__(self, item: object, /) -> bool: return True
"""

# Each has its own name for the group method, so that no clash covers for another. With it goes
# a collection on which editors must still find the method, if there is one.
CASES = {
    "own_variable": (f"class A(Collection[int]):\n{ABSTRACT}    NAME: str = ''", "list"),
    "own_method": ("class A(list[Fish]):\n    def NAME(self, key: str) -> str: return key", "set"),
    "own_generic_method": (
        "T = TypeVar('T')\nclass A(list[T]):\n    def NAME(self, key: str) -> str: return key",
        "set",
    ),
    "unrelated_method": (
        "class A(list[int]):\n    def NAME(self, key: str) -> str: return key\n"
        "class B(A):\n    def NAME(self, key: str) -> str: return key\nreveal_type(B().NAME)",
        "Iterable",
    ),
    "unrelated_mixin_method": (
        "class M:\n    def NAME(self, key: str) -> str: return key\nclass A(M, list[int]): ...",
        "set",
    ),
    "own_property": (
        "class A(UserDict[str, int]):\n    @property\n    def NAME(self) -> str: return ''",
        "Sequence",
    ),
    "own_instance_variable": (
        "class A(set[int]):\n    def __init__(self):\n        self.NAME = 'a'\n"
        "reveal_type(A().NAME)",
        "frozenset",
    ),
    "own_field": ("@dataclass\nclass A(deque[int]):\n    NAME: str\n    other: int", "list"),
    "own_local_class": (
        "def make():\n    class A(list[int]):\n        NAME: str = ''\n    return A",
        "deque",
    ),
    "own_protocol": (
        "class A(Iterable[int], Protocol):\n    NAME: str\n    other: int",
        "Collection",
    ),
    "named_tuple_field": (
        "class A(NamedTuple):\n    NAME: str\nreveal_type(A('').NAME)",
        "Iterable",
    ),
    "named_tuple_method": (
        "class A(NamedTuple):\n    x: int\n    def NAME(self, key: str) -> str: return key",
        "Iterable",
    ),
    "typed_dict_key": ("class A(TypedDict):\n    NAME: str\nreveal_type(A(NAME=''))", "Iterable"),
    "mixin": (
        "class M:\n    NAME: str = ''\nclass A(list[int], M): ...\nreveal_type(A().NAME)",
        "set",
    ),
    "mixin_first": (
        "class M:\n    NAME: str = ''\nclass A(M, list[int]): ...\nreveal_type(A().NAME)",
        "set",
    ),
    "value": ("class A(StrEnum):\n    X = 'x'\nreveal_type(A.X.NAME)", "list"),
    "get": (
        "class A(dict[str, int]):\n    def NAME(self, *_: Any) -> Any: ...\n"
        "reveal_type({1: 2}.NAME(1))",
        "Iterable",
    ),
    "count": ("reveal_type([1].NAME(1))\nreveal_type('a'.NAME('a'))", "Iterable"),
    "getter": (
        "class A(list[int]):\n    def __getattr__(self, name: str) -> str: return name\n"
        "reveal_type(A().NAME)",
        "set",
    ),
    "tested": (
        "def f(x: list[int]):\n    if hasattr(x, 'NAME'):\n        reveal_type(x.NAME)\n"
        "    else:\n        reveal_type(x)",
        "set",
    ),
    "tested_in_a_union": (
        "@final\nclass A(set[int]): ...\nclass B:\n    NAME = ''\ndef f(x: A | B):\n"
        "    reveal_type(x if hasattr(x, 'NAME') else None)",
        "list",
    ),
    "tested_before_narrowing": (
        "def f(x: object):\n    if hasattr(x, 'NAME'):\n        return\n"
        "    if isinstance(x, list):\n        reveal_type(x)",
        "set",
    ),
    "tested_elsewhere": ("def f(x: object):\n    reveal_type(hasattr(x, 'NAME'))", "Iterable"),
    "fetched": ("def f(x: list[int]):\n    reveal_type(getattr(x, 'NAME', None))", "set"),
    "protocol": (
        "class P(Protocol):\n    def NAME(self) -> object: ...\n"
        "def f(x: list[Fish], y: set[int]):\n    a: P = x\n    b: P = y",
        None,
    ),
    "protocol_of_lists": (
        "class P(Protocol):\n    def NAME(self) -> object: ...\n"
        "    def reverse(self) -> None: ...\ndef f(x: list[Fish]):\n    a: P = x",
        "set",
    ),
    "run_time_protocol": (
        "@runtime_checkable\nclass P(Protocol):\n    def NAME(self, key: str) -> str: ...\n"
        "def f(x: list[Fish] | int):\n    reveal_type(x if isinstance(x, P) else None)",
        None,
    ),
    "close": ("def f(x: list[Fish]):\n    closing(x)", None),
    "flush": ("", "Iterable"),
    "of_a_library": ("import library\nreveal_type(library.make().NAME)", "set"),
    "unused_in_a_library": ("import library", "Iterable"),
    "narrowed_to_a_mixin": (
        "class M:\n    NAME: str = ''\ndef f(x: list[int]):\n"
        "    if isinstance(x, M):\n        reveal_type(x.NAME)",
        "set",
    ),
    "keys": ("def f(x: list[tuple[int, str]]):\n    reveal_type(dict(x))", "set"),
    "structural": (
        f"class P(Collection[int], Protocol): ...\nclass A:\n{ABSTRACT}"
        "a: P = A()\nb: Collection[int] = A()\nc: Iterable[str] = A()\nd: Sequence[int] = A()\n"
        "[1].misspelt\nreveal_type(isinstance(A(), Iterable))",
        "Iterable",
    ),
}
LIBRARY = """\
class Mixin:
    of_a_library: str
class Other:
    unused_in_a_library: str
class Made(list[int], Mixin): ...
class Unused(list[int], Other): ...
def make() -> Made: ...
"""


@pytest.fixture(scope="module")
def clashing(new_workspace):
    """What the checkers say of the cases, and of the calls that should remain."""
    made = new_workspace()
    files = {
        f"{name}_.py": f"{HEAD}{code.replace('NAME', name)}\n" for name, (code, _) in CASES.items()
    }
    calls = [
        f"def {name}(school: {kind}[Fish]): assert_type(school.{name}(), list[Fish])\n"
        for name, (_, kind) in CASES.items()
        if kind
    ]
    files["calls.py"] = f"{HEAD}from typing import assert_type\n{''.join(calls)}"
    files["sea.py"] = sea(*CASES, result="list[Self]")
    made.write({"library.pyi": LIBRARY, **files})
    made.output = made.write_plain_stubs(*files)
    made.before, made.after = before_and_after(made)
    return made


def outside_calls(lines):
    """Leave out the library too, which an editor would not check if it were installed."""
    return [line for line in lines if "calls.py" not in line and "library.pyi" not in line]


@pytest.mark.parametrize("checker", CHECKERS)
def test_subclasses_tests_and_protocols_are_as_before(checker, clashing):
    before = outside_calls(clashing.before[checker])
    assert outside_calls(clashing.after[checker]) == before
    assert len(before) > 15


@pytest.mark.parametrize("checker", CHECKERS)
def test_a_clash_leaves_the_name_on_other_collections(checker, clashing):
    assert [line for line in clashing.after[checker] if "calls.py" in line] == []
    assert len([line for line in clashing.before[checker] if "calls.py" in line]) > 20


def test_command_says_where_a_name_is_missing_and_why(clashing):
    advice = "call it on a swarm or its class there, or give it another name"
    expected = [
        '"mixin" on list, Sequence, Collection or Iterable, '
        "as mixin_.A has an attribute of that name",
        '"own_local_class" on list, Sequence, Collection or Iterable, '
        "as own_local_class_.A has an attribute of that name",
        '"own_protocol" on Iterable, as own_protocol_.A has an attribute of that name',
        '"protocol_of_lists" on list, deque, Sequence, Collection or Iterable, '
        "as they would then match the protocol protocol_of_lists_.P",
        '"protocol" on any plain collection, as they would then match the protocol protocol_.P',
        '"tested" on list, Sequence, Collection or Iterable, '
        "as tested_.py:10 tests for that name (one of 2 reasons)",
    ]
    lines = clashing.output.splitlines()
    assert {f"Editors will not find {text}; {advice}" for text in expected} - set(lines) == set()
