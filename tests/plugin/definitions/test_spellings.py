"""mypy treats `@groupmethod` and `@groupproperty` as it treats `@group` with `@classmethod`."""

import os
import re
import time
from pathlib import Path

import yaml

SINGLE_FILES = {
    f"{case['case']}.py": case["main"]
    for path in sorted(Path(__file__).parent.parent.rglob("test_*.yml"))
    for case in yaml.safe_load(path.read_text(encoding="utf-8"))
    if case.keys() <= {"case", "main", "out", "mypy_config"} and path.name != "test_marks.yml"
}

# What a message says of @group, and what it says of the marks that take no options.
REWORDED = {
    'as with name="': 'such as "',
    'pass one like name="total"': "rename it",
    "remove property=True": "mark it @groupmethod",
    "give it another name=": "give it another name",
    '"Gull.size" must keep property=False from "Bird.size"': (
        '"Gull.size" overrides the group method "Bird.size"; mark it @groupmethod'
    ),
    "needs @group too": "needs @groupmethod too",
}


def with_one_decorator(source):
    """Return `source` with one decorator wherever that can replace two. No line moves."""
    source = re.sub(r"@group\n *@classmethod", "@groupmethod\n", source)
    source = re.sub(r"@group\(property=True\)\n *@classmethod", "@groupproperty\n", source)
    return re.sub(r"from swarm_types import (?=\w)", r"\g<0>groupmethod, groupproperty, ", source)


def reworded(lines):
    text = "\n".join(sorted(lines))
    for old, new in REWORDED.items():
        text = text.replace(old, new)
    return text.splitlines()


def test_typing_cases_get_the_same_messages_in_both_spellings(project):
    respelt = {
        name: with_one_decorator(source)
        for name, source in SINGLE_FILES.items()
        if re.search(r"@group\n *@classmethod", source)
    }
    project.write({name: SINGLE_FILES[name] for name in respelt})
    with_two = project.mypy("--strict", *respelt)
    project.write(respelt)
    with_one = project.mypy("--strict", *respelt)
    assert reworded(with_one) == reworded(with_two)
    assert [old for old in REWORDED if old not in "".join(with_two)] == []
    assert [new for new in REWORDED.values() if new not in "".join(with_one)] == []


HEAD = """
    from typing import Self, overload
    import log
    from marks import mark
    from takes import Many
"""
SEA = f"""{HEAD}
    class Fish:
        @mark
        def plain(cls, school: Many) -> Self: return cls()
        alias = plain
"""
RIVER = f"""{HEAD}
    class Pike:
        @overload
        @mark
        def pick(cls, school: Many) -> Self: ...
        @overload
        @mark
        def pick(cls, school: Many, key: int) -> Self: ...
        @mark
        def pick(cls, school: Many, key: int = 0) -> Self: log.write(); return cls()

    def make() -> None:
        log.write()
        class Eel:
            @mark
            def local(cls, school: Many) -> Self: return cls()
"""
MAIN = "from swarm_types import Swarm\nimport river, sea\nSwarm[sea.Fish]([]).plain()"
NO_COLLECTION = [
    f'{place}: error: Group method "{name}" of "{cls}" must take a collection of "{cls}" '
    'first, not "Many"; annotate it as "Group[Self]"  [swarm-definition]'
    for place, name, cls in [
        ("sea.py:8", "plain", "Fish"),
        ("river.py:14", "pick", "Pike"),
        ("river.py:20", "local", "Eel"),
    ]
]
UNFIT = (
    'main.py:3: error: Group method "plain" of "Fish" needs a "Many", not "Swarm[Fish]"  '
    "[swarm-container]"
)
CALLED = 'main.py:3: error: "Fish" not callable  [operator]'


def takes(body):
    return {"takes.py": f"from typing import Protocol\nclass Many(Protocol):\n    {body}"}


def marks(name):
    return {"marks.py": f"from swarm_types import {name} as mark"}


def test_cache_and_daemon_follow_edits_to_other_modules(project):
    fits, unfit = takes("def __len__(self) -> int: ..."), takes("def __neg__(self) -> int: ...")
    first = {
        "sea.py": SEA,
        "river.py": RIVER,
        "main.py": MAIN,
        "log.py": "def write() -> None: ...",
    }
    edits = [
        (first | marks("groupmethod") | fits, []),
        (unfit, [UNFIT, *NO_COLLECTION]),
        # The daemon now analyses the two callers of `write` again, but not their module.
        ({"log.py": "def write(text: str = '') -> None: ..."}, [UNFIT, *NO_COLLECTION]),
        (fits | marks("groupproperty"), [CALLED]),
    ]
    daemon = "-P", "-m", "mypy.dmypy"
    start = time.time()
    try:
        for step, (files, expected) in enumerate(edits):
            project.write(files)
            for name in files:
                os.utime(project.root / name, (start + 2 * step,) * 2)  # mypy compares seconds.
            assert sorted(project.mypy("main.py")) == sorted(expected)
            done = project.python(*daemon, "run", "--", "--no-error-summary", ".")
            lines = [line for line in done.stdout.splitlines() if line != "Daemon started"]
            assert (sorted(lines), done.stderr) == (sorted(expected), "")
    finally:
        project.python(*daemon, "kill")
