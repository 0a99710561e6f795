"""`swarm-types scan` as a gate: statuses, output, silencing, and files as users save them."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

FISH = "class Fish:\n    weight = 1\n"
TOTAL = "def total(fishes: list[Fish]) -> int:\n    return len(fishes)\n"
FOUND = 'Function "total" takes a collection of "Fish"; write @extend(Fish) above it'
FOUND += ", to allow Swarm[Fish](fishes).total()"
CODES = "swarm-subclass, swarm-wrapper, swarm-query-set, swarm-static-helper, swarm-function"
CODES += ", swarm-plain-call"


def scan(project, *arguments):
    done = project.swarm_types("scan", *arguments)
    return done.returncode, done.stdout, done.stderr


def test_exits_1_on_findings_and_0_without_whatever_the_type_errors(project):
    wrong = "import missing\nnumber: int = 'one'\nundefined()\n"
    project.write({"sea.py": FISH + TOTAL + wrong, "clean.py": wrong, "empty.py": ""})
    assert scan(project, ".") == (
        1,
        f"sea.py:3: {FOUND}  [swarm-function]\n"
        "1 finding in 3 files; 2 of 10 lines (20.0%) could move to group methods\n",
        "",
    )
    assert scan(project, "clean.py") == (
        0,
        "0 findings in 1 file; 0 of 3 lines (0.0%) could move to group methods\n",
        "",
    )
    assert scan(project, "empty.py")[0] == 0
    status, output, errors = scan(project, "--format", "JSON", "sea.py", "./sea.py", "empty.py")
    assert (status, errors) == (1, "")
    assert json.loads(output) == {
        "findings": [
            {
                "file": "sea.py",
                "line": 3,
                "code": "swarm-function",
                "name": "total",
                "element": "sea.Fish",
                "message": FOUND,
                "moves": [
                    {
                        "name": "total",
                        "line": 3,
                        "lines": 2,
                        "form": "@extend(Fish)",
                        "reason": None,
                    }
                ],
            }
        ],
        "files": 2,
        "lines": 7,
        "movable_lines": 2,
        "share": 2 / 7,
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "a.py does not exist; name a file or a folder"),
        (
            {"a.py": b"x = 1\ny = 2\nz = '\xe9'\n"},
            "cannot decode a.py: 'utf-8' codec can't decode byte 0xe9 in position 17: invalid "
            "continuation byte; save it as UTF-8, or give it a correct coding line",
        ),
        (
            {"a.py": "# coding: klingon\n"},
            "cannot decode a.py: unknown encoding: klingon; "
            "save it as UTF-8, or give it a correct coding line",
        ),
        (
            {"a.py": "x = 1  # swarm-types: ignore[swarm-funtcion]"},
            f'a.py:1: "swarm-funtcion" is not a code; use {CODES}',
        ),
        (
            {"a.py": "x = 1  # swarm-types: ignore[swarm-function"},
            'a.py:1: this comment is malformed; write "# swarm-types: ignore[CODE]" or '
            '"# swarm-types: ignore-file[CODE]"',
        ),
    ],
    ids=["missing", "undecodable", "unknown-encoding", "unknown-code", "malformed-comment"],
)
def test_trouble_exits_2_and_names_the_cause(project, files, message):
    project.write(files)
    assert scan(project, "a.py") == (2, "", f"swarm-types: error: {message}\n")


def test_a_syntax_error_exits_2_and_only_it_is_shown(project):
    project.write({"a.py": "x = 1\ndef (:\n", "b.py": "number: int = 'one'"})
    status, output, errors = scan(project, "--format=json", ".")
    assert (status, output) == (2, "")
    assert errors.startswith("a.py:2: error: ") and "b.py" not in errors
    assert errors == project.python("-P", "-m", "mypy", ".").stdout


SILENCED = '''
    """A module."""


    class Fish:
        """A fish."""

        @staticmethod  # swarm-types: ignore
        def on_decorator(fishes: "list[Fish]") -> int:
            return len(fishes)


    class School(list[Fish]):  # swarm-types: ignore[swarm-subclass]
        def size(self) -> int:
            return len(self)


    def wrapped(
        fishes: list[Fish],
    ) -> int:  # swarm-types: ignore[swarm-wrapper, swarm-function] as the API is public
        return len(fishes)


    def shared(fishes: list[Fish]):  # type: ignore[no-untyped-def]  # Swarm-Types:IGNORE
        return len(fishes)


    def other_code(fishes: list[Fish]) -> int:  # swarm-types: ignore[swarm-subclass]
        return len(fishes)


    def in_string(fishes: list[Fish], note: str = "# swarm-types: ignore") -> int:
        return len(fishes) + len(note)


    def in_body(fishes: list[Fish]) -> int:
        return len(fishes)  # swarm-types: ignore
'''
WHOLE = f"""\
# swarm-types: ignore-file[swarm-function]
{FISH}{TOTAL}class Bag(set[Fish]):
    def width(self) -> int:
        return len(self)
"""


def test_a_comment_silences_a_finding_and_does_not_upset_mypy(project):
    project.write({"a.py": SILENCED, "whole.py": WHOLE})
    report = json.loads(scan(project, "--format=json", ".")[1])
    names = [each["name"] for each in report["findings"]]
    assert (names, report["movable_lines"]) == (["other_code", "in_string", "in_body", "Bag"], 8)
    assert project.mypy("--strict", "--warn-unused-ignores", ".") == []


@pytest.mark.skipif(not shutil.which("ruff"), reason="needs the extra lint")
def test_the_comments_do_not_upset_ruff(project):
    project.write({"a.py": SILENCED, "whole.py": WHOLE})
    done = project.run("ruff", "check", "--isolated", "--select=E,F,W,ERA,PGH,RUF,TD,FIX", ".")
    assert (done.returncode, done.stdout) == (0, "All checks passed!\n")


def test_files_as_users_save_them_give_the_same_findings(project):
    text = (
        "# mypy: ignore-errors\n"
        "from swarm_types import extend\n"
        "class Häring: ...\n"
        "def zähle(fische: list[Häring]) -> int:\n"
        "    return len(fische)\n"
        "def still(fische: list[Häring]) -> int:  # swarm-types: ignore\n"
        "    return len(fische)\n"
        "@extend(Häring)\n"
        "def größe(fische: list[Häring]) -> int: return 0\n"
        "print('é', [Häring()].größe())\n"
    )
    latin = text.replace("# mypy: ignore-errors", "# -*- coding: Latin-1 -*-")
    saved = {
        "bom": text.encode("utf-8-sig"),
        "cr": text.replace("\n", "\r").encode(),
        "crlf": text.replace("\n", "\r\n").encode(),
        "feed": text.replace("\nclass", "\n\fclass").encode(),
        "latin": latin.encode("latin-1"),
        "plain": text.encode(),
        "tabs": text.replace("    ", "\t").encode(),
        "unended": text.rstrip().encode(),
        "übung": text.encode(),
    }
    project.write({f"{name}.py": data for name, data in saved.items()})
    project.env["PYTHONIOENCODING"] = "utf-8"
    each = (
        '{0}.py:4: Function "zähle" takes a collection of "Häring"; write @extend(Häring) '
        "above it, to allow Swarm[Häring](fische).zähle()  [swarm-function]\n"
        '{0}.py:10: Group method "größe" of "Häring" on a plain collection needs compiling; '
        "call it on Swarm[Häring](items), or as größe(items, ...)  [swarm-plain-call]\n"
    )
    lines = {name: each.format(name) for name in saved}
    # libcst drops a form feed that starts a statement.
    reason = "it stays: libcst would change other bytes of feed.py"
    lines["feed"] = re.sub(r"write .*zähle\(\)", reason, lines["feed"])
    summary = "18 findings in 9 files; 16 of 90 lines (17.8%) could move to group methods\n"
    assert scan(project, ".") == (1, "".join(lines.values()) + summary, "")


def test_output_is_the_same_cold_warm_and_without_a_cache_and_follows_edits(project):
    sea = """
        from swarm_types import Group, group
        class Fish:
            @group
            @classmethod
            def total(cls, fishes: "Group[Fish]") -> int: return 0
    """
    user = f"from sea import Fish\n{TOTAL}[Fish()].total()\n"
    project.write({"sea.py": sea, "a/conftest.py": user, "b/conftest.py": user})
    shutil.rmtree(project.root / ".mypy_cache")
    cold = scan(project, "a", "b")
    assert [line.partition(" ")[0] for line in cold[1].splitlines()] == [
        *("a/conftest.py:2:", "a/conftest.py:4:", "b/conftest.py:2:", "b/conftest.py:4:", "4")
    ]
    assert '@extend(Fish, name="total_all")' in scan(project, "a")[1]
    assert scan(project, "a", "b") == cold
    project.env["MYPY_CACHE_DIR"] = os.devnull
    assert scan(project, "a", "b") == cold
    del project.env["MYPY_CACHE_DIR"]
    project.write({"sea.py": FISH})
    assert scan(project, "a")[1].splitlines()[:-1] == [
        f"a/conftest.py:2: {FOUND}  [swarm-function]"
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_sees_progress_which_is_then_erased(project):
    project.write({"sea.py": FISH + TOTAL})
    terminal, device = os.openpty()
    command = Path(sys.executable).with_name("swarm-types"), "scan", "sea.py"
    options = {"cwd": project.root, "env": project.env | {"TERM": "xterm"}}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=device, **options) as process:
        os.close(device)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(terminal, 4096):
                shown += chunk
        os.close(terminal)
        assert process.stdout.read().startswith(b"sea.py:3: Function")
    assert shown.startswith(b"\rType-checking\x1b[K")
    assert shown.endswith(
        b"\rScanning sea.py\x1b[K\r\x1b[K\r0 of 1 moves tried; type-checking\x1b[K\r\x1b[K"
    )


SPY = """
    import sys
    from mypy.plugin import Plugin

    class Spy(Plugin):
        def get_function_hook(self, fullname):
            if fullname.startswith("supplier."):
                print(fullname, file=sys.stderr)

    def plugin(version):
        return Spy
"""


def test_the_bodies_of_an_installed_library_are_not_checked(project):
    library = "def ours() -> None: ...\ndef own() -> None: ...\ndef run() -> None:\n    own()\n"
    project.write(
        {
            "../site-packages/supplier/__init__.py": library,
            "../site-packages/supplier/py.typed": "",
            "pyproject.toml": 'tool.mypy.plugins = ["spy.py"]',
            "spy.py": SPY,
            "sea.py": "import supplier\ndef run() -> None:\n    supplier.ours()\n",
        }
    )
    project.env["PYTHONPATH"] = str(project.root.parent / "site-packages")
    status, _, calls = scan(project, "sea.py")
    assert (status, set(calls.split())) == (0, {"supplier.ours"})
