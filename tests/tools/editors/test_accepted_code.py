"""In the typing samples and the manual, a checker finds no error where mypy finds none."""

import re
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
CHECKERS = ["pyright", "ty", "pyrefly"]
CONTROL = 'number: int = ""'

# The lines on which some checker differs, by the entry in docs/limits.md that says why.
KNOWN = {
    "An override that takes": ["def rest(cls, herrings: Iterable[Self]) -> None: ..."],
    "A class that has `__iter__`": ["Duck().who()"],
    "Elements that fit an extended `Protocol` only": ["SwarmList[Cached]().total()"],
    "A group call on an element that is also": [
        *("pod.report()", "pack.hunt(", "pack.size", "pack.pick(", "pack.where(", "Band().hunt()"),
        *("Loud().hunt()", "node.size()", "return nodes.kind", "nodes, nodes.size()", "tree.size("),
        "Rows().where(bool)",
    ],
    "An `Annotated` alias": ["School([Herring()])[:1]", "(Row().who(), Seen(", "Net[Cod]().copy()"],
    "`Self` for elements": [
        "assert_type(k.who(), type[Herring])",
        "assert_type(a.who(), type[Fish])",
        "assert_type(b.who(), type[Fish])",
        "assert_type((Herring(), Cod()).who(), type[Fish])",
        "assert_type(Swarm[Herring | Cod]([]).who(), type[Fish])",
        "assert_type(school.leader(), Herring)",
    ],
    "`each(items)": ["assert_type(each("],
    "`Swarm(boxes, of=Box)`": ["assert_type(Swarm(boxes, of=Box), Swarm[Box[int]])"],
    "A slice of a `SwarmTuple`": ["assert_type(row[:1], SwarmTuple[Dire])"],
    "A quoted class": ['Nodes["Node"]()'],
    "`# type: ignore[swarm-": ["# type: ignore[swarm-"],
}
# Here the checkers would differ from mypy without any group call.
UNRELATED = [
    "reveal_type(",  # The samples do not import it.
    "assert_type(early.size(), int)",  # The variable has no value.
    "assert_type(upcast.kind, object)",  # They narrow a variable at its first assignment.
    "assert upcast.hunt()",  # The same.
    "attr.ib(type=int)",  # Only mypy's plugin for attrs reads `type=`.
    "def bounded_receiver(school: S)",  # pyright warns of a type variable that occurs once.
]
OVERRIDE = """\
from collections.abc import Iterable
from typing import Self
from swarm_types import Group, group

class Fish:
    @group
    @classmethod
    def rest(cls, herrings: Iterable[Self], /) -> None: ...
    @group
    @classmethod
    def feed(cls, school: Group[Self]) -> None: ...

class Herring(Fish):
    @classmethod
    def rest(cls, herrings: Iterable[Self]) -> None: ...
    @classmethod
    def feed(cls, school: Group[Self]) -> None:
        super().feed(school)
        Fish.feed(school)
"""


def programs():
    for path in sorted(ROOT.glob("tests/plugin/**/test_*.yml")):
        for case in yaml.safe_load(path.read_text(encoding="utf-8")):
            files = {each["path"]: each.get("content", "") for each in case.get("files", ())}
            files["main.py"] = case["main"]
            is_too_new = "3, 12" in case.get("skip", "") and sys.version_info < (3, 12)
            if not (is_too_new or "# E:" in str(files) or ": error:" in case.get("out", "")):
                yield pytest.param(files, id=case["case"], marks=pytest.mark.slow)
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        text = page.read_text(encoding="utf-8")
        if code := "".join(re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)):
            yield pytest.param({"main.py": code}, id=page.name, marks=pytest.mark.slow)
    examples = {path.name: path.read_text(encoding="utf-8") for path in ROOT.glob("examples/*.py")}
    yield pytest.param(examples, id="examples")
    yield pytest.param({"main.py": OVERRIDE}, id="override")


@pytest.mark.parametrize("files", list(programs()))
def test_checkers_differ_from_mypy_only_as_the_manual_says(files, workspace, lender):
    files = files | {"control.py": CONTROL}
    workspace.write(files)
    workspace.write_plain_stubs_beside(lender)
    workspace.search_libraries()
    lines = {Path(name).name: text.splitlines() for name, text in files.items()}
    excused = [*UNRELATED, *(part for parts in KNOWN.values() for part in parts)]
    for checker in CHECKERS:
        found = getattr(workspace, checker)()
        by_code = {lines[file][line - 1]: message for (file, line), message in found.items()}
        left = [code for code in by_code if not any(part in code for part in excused)]
        assert left == [CONTROL], (checker, by_code)


def test_the_manual_has_each_known_difference():
    manual = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    assert [entry for entry in KNOWN if f"\n- {entry}" not in manual] == []
