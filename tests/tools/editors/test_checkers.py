"""What pyright, ty, pyrefly and mypy report, before and after `swarm-types stubs`."""

import re
import sys

import pytest

CHECKERS = ["pyright", "ty", "pyrefly"]


def assert_only_mistakes(found, workspace):
    mistakes = workspace.marked("# wrong")
    assert {place: text for place, text in found.items() if place not in mistakes} == {}
    assert set(found) == mistakes != set()


def assert_checkers_agree(workspace):
    for checker in CHECKERS:
        assert_only_mistakes(getattr(workspace, checker)(), workspace)


@pytest.mark.parametrize("checker", CHECKERS)
def test_no_false_error_without_set_up(checker, sample):
    (sample.root / "wrong.py").unlink()
    calls = (sample.root / "right.py").read_text().replace(", assert_type", "")
    unasserted = calls + "def assert_type(*_: object) -> None: ...\n"  # Each call gives Any.
    sample.write({"right.py": unasserted, "control.py": 'number: int = ""  # wrong\n'})
    assert_only_mistakes(getattr(sample, checker)(), sample)


@pytest.mark.parametrize("checker", CHECKERS)
def test_stubs_give_exact_types_and_catch_each_mistake(checker, described):
    assert_only_mistakes(getattr(described, checker)(), described)


def test_mypy_with_the_plugin_agrees_and_is_unaffected_by_the_stubs(described):
    without = described.mypy("--strict", "--exclude=typings", ".")
    assert_only_mistakes(without, described)
    assert described.mypy("--strict", ".") == without


@pytest.mark.parametrize("settings", ["", "mypy_path = typings"])
def test_mypy_without_the_plugin_reports_every_group_call(settings, described, tmp_path):
    receivers = (
        "fishes|sprats|shoal|hybrids|others|scales|amounts|money|shapes|spots|boxes|crates|barrels"
    )
    call = re.compile(rf"({receivers}|some|mixed|school|\]\))\.(?!label, )")
    lines = enumerate((described.root / "right.py").read_text().splitlines(), 1)
    calls = {("right.py", number) for number, line in lines if call.search(line)}
    assert len(calls) > 40
    (tmp_path / "mypy.ini").write_text(f"[mypy]\ncache_dir = {tmp_path}\n{settings}\n")
    found = described.mypy("--config-file", tmp_path / "mypy.ini", "right.py", "typings")
    missing = {place for place, text in found.items() if "has no attribute" in text}
    assert missing == calls | described.marked("self.attack(2)")


BASE = """\
from typing import Self, assert_type
from swarm_types import Group, Swarm, group

class Fish:
    @group
    @classmethod
    def attack(cls, school: Group[Self]) -> int:
        return 1

def use(fishes: Swarm[Fish]) -> None:
    assert_type(fishes.attack(), int)
    fishes.attack(loud=True)  # wrong
"""
OVERRIDE = """\
from typing import Self, assert_type
from sea import Fish
from swarm_types import Group, Swarm, group

class Cod(Fish):
    @group
    @classmethod
    def attack(cls, school: Group[Self], loud: bool = False) -> bool:
        return loud

def use(cods: Swarm[Cod]) -> None:
    cods.attack(loud=True)
"""
EXACT = OVERRIDE + "    assert_type(cods.attack(), bool)\n"


LAYOUTS = {
    "flat": {
        "sea.py": BASE,
        "tests/test_cod.py": EXACT,
        "backend/app/__init__.py": EXACT,
        "one-off/tool.py": OVERRIDE.replace("loud", "deep"),
        "my-script.py": OVERRIDE.replace("loud", "fast"),
    },
    "src": {
        "src/sea/__init__.py": BASE,
        "src/sea/cod.py": EXACT,
        "tests/test_cod.py": OVERRIDE.replace("loud", "deep"),
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_classes_outside_the_import_root_do_not_hide_their_bases(layout, workspace):
    workspace.write(LAYOUTS[layout])
    workspace.write_stubs()
    assert_checkers_agree(workspace)


def test_classes_in_configured_roots_keep_their_names(workspace):
    workspace.write({"lib/sea.py": BASE, "my-app/cod.py": EXACT})
    roots = '["lib", "my-app"]'
    settings = (
        f"[tool.mypy]\nmypy_path = {roots}\n[tool.pyright]\nextraPaths = {roots}\n"
        f"[tool.pyrefly]\nsearch-path = {roots}\n"
        f'[tool.ty.environment]\nroot = {roots}\nextra-paths = ["typings"]\n'
    )
    workspace.write_stubs(settings)
    assert_checkers_agree(workspace)


GENERIC = """\
from collections import deque
from collections.abc import Callable
from typing import Self, assert_type
from swarm_types import Group, Swarm, group

type Key[K] = Callable[[K], int]

class Shoal[E](deque[E], Swarm[E]): ...

class Box[T]:
    @group
    @classmethod
    def best[U](cls, boxes: Group[Self], key: Key[T], other: U) -> T | U:
        return other

def use(boxes: Shoal[Box[str]]) -> None:
    assert_type(boxes.best(len, None), str | None)
    boxes.best(abs)  # wrong
"""


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the syntax of Python 3.12")
def test_stubs_describe_type_parameter_syntax(workspace):
    workspace.write({"boxes.py": GENERIC})
    workspace.write_stubs()
    assert_checkers_agree(workspace)
