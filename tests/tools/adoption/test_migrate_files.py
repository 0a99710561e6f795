"""How `swarm-types migrate` reads and writes files, and what it shows meanwhile."""

import errno
import os
import shutil
import subprocess
import sys
from argparse import Namespace
from contextlib import suppress
from importlib.metadata import metadata
from pathlib import Path

import pytest

from swarm_types_tools.adoption import requires_python
from swarm_types_tools.adoption.editing import sifting
from swarm_types_tools.adoption.migrate import main
from swarm_types_tools.trouble import Trouble

BEFORE = '''\
"""Poissons d'été."""
import os  # Odd   spacing stays.


class Fish :
    weight=( 1,
             2 )


class Shoal(list[Fish]):
    # Combien, déjà ?
    def size(self) -> int:
        """Count
        them."""
        return len( self ) \\
            + 0
# The end.
'''
AFTER = '''\
"""Poissons d'été."""
import os  # Odd   spacing stays.

from swarm_types import Group, Swarm, groupmethod


class Fish :
    weight=( 1,
             2 )

    # Combien, déjà ?
    @groupmethod
    def size(cls, items: "Group[Fish]") -> int:
        """Count
        them."""
        return len( items ) \\
            + 0


class Shoal(list[Fish], Swarm[Fish]):
    pass
# The end.
'''
SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed_line_ends": lambda text: text.replace("( 1,\n", "( 1,\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin_1": lambda text: f"#!/usr/bin/env python\n# coding: Latin-1\n{text}".encode("latin-1"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "two_spaces": lambda text: text.replace("    ", "  ").encode(),
    "no_last_newline": lambda text: text.rstrip().encode(),
    "form_feed": lambda text: text.replace("\nclass Shoal", "\f\nclass Shoal").encode(),
    "trailing_spaces": lambda text: text.replace(" :\n", " :  \n").encode(),
}
HELPER = 'class Fish:\n    @staticmethod\n    def total(fishes: "list[Fish]"): len(fishes)\n'
APART = {
    "fish.py": b"class Fish:\n    pass\n",
    "shoal.py": b"from fish import Fish\nclass Shoal(list[Fish]):\n    def size(self): len(self)\n",
}
CLOSING = [
    'The migrated code needs swarm-types and its mypy plugin, which "swarm-types init" sets up.',
    "No migration can keep these, so run your tests:",
    "- Code that inspects a class, as dir(), __mro__ and __qualname__ do, sees the changes.",
    "- A swarm has every group method of its element class, and lets a group property be set.",
    "- A group call takes two frames of the stack, so a deep recursion ends sooner.",
    "- Code outside the given paths was not read. It cannot reach a moved method through super().",
]


def files(root):
    return {path.name: path.read_bytes() for path in root.iterdir() if path.is_file()}


@pytest.fixture
def migrate(tmp_path, monkeypatch, warm_cache):
    """Return a function that migrates files in this process, without the trials of mypy."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sifting, "sift", lambda *given: given[-1])

    def run(contents):
        for name, data in contents.items():
            Path(name).write_bytes(data)
        return main(Namespace(config_file=None, paths=["."], diff=False))

    return run


def test_files_stay_as_they_were_saved(project):
    project.write({f"{name}.py": save(BEFORE) for name, save in SAVED.items()})
    done = project.swarm_types("migrate", ".")
    assert (done.returncode, done.stderr) == (0, "")
    for name, save in SAVED.items():
        assert (project.root / f"{name}.py").read_bytes() == save(AFTER), done.stdout


def test_method_takes_the_form_of_the_file_that_it_moves_to(migrate):
    shoal = "from fish import Fish\nclass Shoal(list[Fish]):\n"
    shoal += '\tdef size(self):\n\t\t"""é\n"""\n\t\tlen(self)\n'
    migrate(
        APART | {"shoal.py": f"# coding: cp1252\n{shoal}".replace("\n", "\r\n").encode("cp1252")}
    )
    assert Path("fish.py").read_bytes().decode() == (
        "from swarm_types import groupmethod\n\n\nclass Fish:\n"
        "    @groupmethod\n    def size(cls, items):\n"
        '        """é\n"""\n        len(items)\n'
    )


def test_method_stays_if_a_character_would_be_lost(project):
    project.write(
        {
            "fish.py": b"# coding: ascii\n" + APART["fish.py"],
            "shoal.py": APART["shoal.py"].replace(b"len(self)", "len(self)  # é".encode()),
            # This encoding has two codes for one character, and Python writes the other.
            "sea.py": b"# coding: cp932\n# \x87\x90\n" + HELPER.encode(),
        }
    )
    before = files(project.root)
    assert project.swarm_types("migrate", ".").stdout.splitlines()[:-1] == [
        "sea.py:5: left Fish.total: libcst would change other bytes of sea.py",
        "shoal.py:3: left Shoal.size: the encoding of fish.py lacks one of the characters to move",
    ]
    assert files(project.root) == before


@pytest.mark.parametrize(
    ("head", "new_head"),
    [
        ("#!/bin/python\n# coding: latin-1\n", "#!/bin/python\n# coding: latin-1\n{}\n\n\n"),
        ("# Licence.\n\n# A fish.\n", "# Licence.\n\n{}\n\n\n# A fish.\n"),
        ("# Licence.\nimport zlib\n", "# Licence.\nimport zlib\n\n{}\n"),
        ('"""Sea."""\n', '"""Sea."""\n\n{}\n\n\n'),
        ("from __future__ import annotations\n", "from __future__ import annotations\n\n{}\n"),
    ],
)
def test_import_goes_below_the_header_and_the_other_imports(migrate, head, new_head):
    migrate({"sea.py": (head + HELPER).encode()})
    found = Path("sea.py").read_text().partition("class Fish")[0]
    assert found == new_head.format("from swarm_types import groupmethod")


@pytest.mark.skipif(os.name == "nt", reason="needs modes and links")
def test_mode_and_link_survive(migrate, tmp_path_factory):
    target = tmp_path_factory.mktemp("elsewhere") / "sea.py"
    target.write_text(HELPER)
    target.chmod(0o751)
    Path("sea.py").symlink_to(target)
    migrate({})
    assert Path("sea.py").readlink() == target
    assert "@groupmethod" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o751


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
def test_failure_at_the_second_file_leaves_both_as_they_were(migrate, monkeypatch, step, failure):
    real, calls = getattr(os, step), []

    def fail_once(*arguments):
        calls.append(arguments)
        if len(calls) == {"fsync": 3, "replace": 2}[step]:
            raise failure
        real(*arguments)

    def sift(*given):  # mypy has written its cache by now.
        monkeypatch.setattr(os, step, fail_once)
        return given[-1]

    monkeypatch.setattr(sifting, "sift", sift)
    with pytest.raises((Trouble, KeyboardInterrupt)) as caught:
        migrate(APART)
    is_interrupt = isinstance(failure, KeyboardInterrupt)
    message = (
        ""
        if is_interrupt
        else "cannot write the changes ([Errno 28] Disk full); no file has changed"
    )
    assert str(caught.value) == message
    assert files(Path()) == APART


def test_edit_during_the_run_is_not_overwritten(migrate, monkeypatch):
    def edit(*given):
        Path("shoal.py").write_bytes(b"edited")
        return given[-1]

    monkeypatch.setattr(sifting, "sift", edit)
    with pytest.raises(Trouble, match=r"^shoal\.py has changed meanwhile; run the command again$"):
        migrate(APART)
    assert files(Path()) == APART | {"shoal.py": b"edited"}


def test_read_only_file_stops_every_write(migrate, monkeypatch):
    # Root may write to any file, whatever its mode.
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "shoal.py")
    with pytest.raises(Trouble, match=r"^shoal\.py is read-only; no file has changed$"):
        migrate(APART)
    assert files(Path()) == APART


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_writes_nothing_and_applies_as_a_patch(project):
    shutil.rmtree(project.root / ".mypy_cache")
    forms = "crlf", "latin_1", "no_last_newline"
    project.write({f"{name}.py": SAVED[name](BEFORE) for name in forms})
    before = files(project.root)
    command = [sys.executable, "-m", "swarm_types_tools", "migrate", "--diff", "."]
    done = subprocess.run(command, cwd=project.root, capture_output=True, check=True)
    assert files(project.root) == before
    assert {path.name for path in project.root.iterdir()} == before.keys()
    assert done.stderr.decode().splitlines() == [
        "crlf.py:12: would move Shoal.size to Fish.size",
        "latin_1.py:14: would move Shoal.size to Fish.size",
        "no_last_newline.py:12: would move Shoal.size to Fish.size",
        "Would move 3 methods, 15 of 53 lines (28.3%); left 0",
        *CLOSING,
    ]
    subprocess.run(["git", "apply", "-p0"], input=done.stdout, cwd=project.root, check=True)
    assert files(project.root) == before | {f"{name}.py": SAVED[name](AFTER) for name in forms}


def test_files_with_syntax_errors_are_named_and_left_alone(project):
    broken = {"colon.py": b"import sea\nif shoal.size()\n", "loop.py": b"\nbreak\n"}
    project.write(broken | {"sea.py": BEFORE, "helper.py": f"import colon\n{HELPER}"})
    done = project.swarm_types("migrate", ".")
    assert done.returncode == 2
    assert done.stderr.splitlines() == [
        "colon.py:2: error: expected ':'; the file is left alone",
        "loop.py:2: error: 'break' outside loop; the file is left alone",
    ]
    assert done.stdout.splitlines()[:2] == [
        "helper.py:4: marked Fish.total as a group method, "
        "which allows Swarm[Fish](fishes).total()",
        "sea.py:12: left Shoal.size: colon.py may use it, and cannot be parsed",
    ]
    assert broken.items() <= files(project.root).items()


@pytest.mark.parametrize("data", ["x = 1".encode("utf-16"), b"x = '\xe9'", b"# coding: nope\n"])
def test_file_that_python_cannot_decode_is_named(migrate, capsys, data):
    assert migrate({"sea.py": data}) == 2
    with pytest.raises((SyntaxError, ValueError)) as caught:
        compile(data, "sea.py", "exec")
    message = caught.value.args[0]
    assert capsys.readouterr().err == f"sea.py:1: error: {message}; the file is left alone\n"


def test_syntax_error_in_an_imported_file_stops_the_command(project):
    project.write({"sea.py": f"import loop\n{HELPER}", "loop.py": b"\nbreak\n"})
    before = files(project.root)
    done = project.swarm_types("migrate", "sea.py")
    assert done.returncode == 2
    assert done.stderr.splitlines()[0] == 'loop.py:2: error: "break" outside loop'
    assert files(project.root) == before


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nope", "nope does not exist; name a file or a folder"),
        (".", "mypy finds no Python files in .; name other paths"),
    ],
)
def test_path_without_code_is_named(project, path, message):
    done = project.swarm_types("migrate", path)
    assert (done.returncode, done.stderr) == (2, f"swarm-types: error: {message}\n")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_terminal_sees_progress_that_is_then_erased(project):
    project.write({"sea.py": HELPER})
    terminal, stderr = os.openpty()
    command = [sys.executable, "-m", "swarm_types_tools", "migrate", "sea.py"]
    env = project.env | {"TERM": "xterm"}
    subprocess.run(command, cwd=project.root, env=env, stderr=stderr, check=True)
    os.close(stderr)
    shown = b""
    with (
        os.fdopen(terminal, "rb", buffering=0) as stream,
        suppress(OSError),
    ):  # Linux ends with EIO.
        while chunk := stream.read(1024):
            shown += chunk
    steps = shown.decode().replace("\r", "").split("\x1b[K")
    assert [step for step in steps if step.endswith(("sea.py", "; type-checking"))] == [
        "Type-checking sea.py",
        "Scanning sea.py",
        "0 of 1 moves tried; type-checking",
    ]
    assert steps[-2:] == ["", ""]


@pytest.mark.parametrize(
    ("name", "setting", "allowed"),
    [
        ("pyproject.toml", '[project]\nrequires-python = ">=3.9"', ">=3.9"),
        ("pyproject.toml", "[project]\r\nrequires-python='>=3.10, <3.14'\r\n", ">=3.10, <3.14"),
        ("pyproject.toml", '[project]\nrequires-python = "<3.13"', "<3.13"),
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.8"', "^3.8"),
        ("setup.cfg", "[options]\npython_requires = >=3.8,!=3.11.0", ">=3.8,!=3.11.0"),
        ("setup.py", 'dict(name="sea", python_requires="~=3.9")', "~=3.9"),
        ("pyproject.toml", '[project]\nrequires-python = ">=3.11"', None),
        ("pyproject.toml", '[project]\n# requires-python = ">=3.8"\nname = "sea"', None),
        ("pyproject.toml", '[project]\nrequires-python = "==3.12.*"', None),
    ],
)
def test_a_project_that_allows_an_older_python_is_warned(migrate, capsys, name, setting, allowed):
    assert migrate({"sea.py": HELPER.encode(), name: setting.encode()}) == 0
    warning = (
        f'warning: {name} allows Python "{allowed}", but swarm-types needs 3.11 or later; '
        "raise it to that\n"
    )
    assert capsys.readouterr().err == (warning if allowed else "")


def test_the_warning_knows_our_own_oldest_python():
    assert metadata("swarm-types")["Requires-Python"] == f">=3.{requires_python.OLDEST}"
