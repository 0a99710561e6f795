"""`swarm-types stubs` and `--check`: when the file is written, and that nothing is lost."""

import codecs
import resource

import pytest

STUB = "typings/swarm_groups.pyi"
SEA = '''\
from typing import Self
from swarm_types import Group, group

class Fish:
    @group
    @classmethod
    def attack(cls, school: Group[Self], cry: str = "olé") -> int:
        """Attack as one.

        Très féroce.
        """
        return "a type error, which does not matter here"
'''
EXPECTED = '''\
# Written by `swarm-types stubs`, which will overwrite any edit.
# type: ignore  # ty: ignore[unused-type-ignore-comment, unused-ignore-comment]
# pyrefly: ignore-errors
# ruff: noqa
# isort: skip_file
# fmt: off

from sea import Fish
from typing import Collection, Generic
from typing_extensions import TypeVar

E_co = TypeVar("E_co", covariant=True)
SomeFish = TypeVar("SomeFish", bound=Fish)

class GroupMethods(Generic[E_co]):
    def attack(self: Collection[SomeFish], cry: str = 'olé') -> int:
        """Attack as one.

        Très féroce."""
'''.encode()
STALE = EXPECTED.replace(b"attack", b"charge")


def stubs(project, *arguments, **options):
    done = project.swarm_types("stubs", *arguments, **options)
    return done.returncode, done.stdout + done.stderr


def snapshot(project):
    return {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}


def test_first_run_writes_the_file_and_a_second_leaves_it(project):
    project.write({"sea.py": SEA})
    assert stubs(project, ".") == (
        0,
        f"Wrote {STUB} (1 group method)\n"
        'pyright and pyrefly find it; ty needs extra-paths = ["typings"] in its settings\n',
    )
    assert (project.root / STUB).read_bytes() == EXPECTED
    before = snapshot(project)
    assert stubs(project, ".") == (0, f"{STUB} is up to date (1 group method)\n")
    assert snapshot(project) == before


@pytest.mark.parametrize(("files", "state"), [({}, "missing"), ({STUB: STALE}, "stale")])
def test_check_fails_and_writes_nothing(project, files, state):
    project.write({"sea.py": SEA} | files)
    before = snapshot(project)
    message = f"{STUB} is {state}; to write it, run this command without --check\n"
    assert stubs(project, "--check", "sea.py") == (1, message)
    assert snapshot(project) == before


WINDOWS = SEA.replace("\n", "\r\n").replace("\n    @", "\n\t@").replace("\n    def", "\n\tdef")
WINDOWS = WINDOWS.replace(" " * 8, "\t\t")


@pytest.mark.parametrize(
    ("source", "checked_out"),
    [
        (codecs.BOM_UTF8 + WINDOWS.encode(), EXPECTED.replace(b"\n", b"\r\n")),
        (f"# -*- coding: latin-1 -*-\n{SEA}".encode("latin-1"), codecs.BOM_UTF8 + EXPECTED),
        (SEA.rstrip().encode(), EXPECTED.replace(b"\n", b"  \n").rstrip()),
    ],
    ids=["bom, crlf and tabs", "coding line", "trailing space"],
)
def test_check_passes_however_the_files_were_saved(project, source, checked_out):
    project.write({"sea.py": source, STUB: checked_out})
    assert stubs(project, "--check", ".") == (0, f"{STUB} is up to date (1 group method)\n")


def test_stale_file_is_replaced_through_its_link(project):
    project.write({"sea.py": SEA, "typings/real.txt": STALE})
    (project.root / STUB).symlink_to("real.txt")
    assert stubs(project, "sea.py") == (0, f"Wrote {STUB} (1 group method)\n")
    assert (project.root / "typings/real.txt").read_bytes() == EXPECTED
    assert (project.root / STUB).is_symlink()


def test_empty_file_is_overwritten_even_if_there_is_no_group_method(project):
    project.write({"sea.py": "class Fish: ...", STUB: b""})
    assert stubs(project, ".") == (0, f"Wrote {STUB} (0 group methods)\n")
    assert (project.root / STUB).read_text().endswith("GroupMethods(Generic[E_co]):\n    ...\n")


def test_write_that_fails_halfway_leaves_the_old_file_whole(project):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    project.write({"sea.py": SEA, STUB: STALE})
    project.env["PYTHONDONTWRITEBYTECODE"] = "1"
    message = f"swarm-types: error: cannot write {STUB}: File too large\n"
    assert stubs(project, ".", preexec_fn=fill_disk) == (2, message)
    assert (project.root / STUB).read_bytes() == STALE
    assert list((project.root / "typings").iterdir()) == [project.root / STUB]


@pytest.mark.parametrize("content", [b"class GroupMethods: ...\n", "x: int".encode("utf-16")])
def test_hand_written_file_is_kept(project, content):
    project.write({"sea.py": SEA, STUB: content})
    assert stubs(project, ".") == (
        2,
        f"swarm-types: error: {STUB} was not written by this command, and would be lost; "
        "move it away\n",
    )
    assert (project.root / STUB).read_bytes() == content


def test_syntax_error_is_named_and_the_old_file_kept(project):
    project.write({"sea.py": "def broken(:\n", STUB: STALE})
    status, output = stubs(project, ".")
    assert status == 2
    assert output.startswith("sea.py:1: error: ")
    assert output == project.python("-P", "-m", "mypy", ".").stdout
    assert (project.root / STUB).read_bytes() == STALE


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, "ocean", "ocean does not exist; name a file or a folder"),
        ({STUB: STALE}, "typings", "there is no source in typings; name the project's folders"),
        ({"typings": "a file"}, ".", f"cannot read {STUB}: Not a directory"),
    ],
)
def test_bad_path_is_named(project, files, path, message):
    project.write(files)
    assert stubs(project, path) == (2, f"swarm-types: error: {message}\n")
