"""`swarm-types build` loses nothing. Data files alone stand for a project here, to spare mypy."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

LEDGER = ".swarm-types-build"


def contents(folder):
    """Return each file's text, and None for each folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_text() if path.is_file() else None
        for path in folder.rglob("*")
        if not path.name.startswith(LEDGER)
    }


def build(project, *paths, out="dist"):
    done = project.swarm_types("build", *(paths or ["pkg"]), "--out", out)
    return done.stderr.removeprefix("swarm-types: error: ").strip(), done.returncode


@pytest.fixture
def built(project):
    """A project that was built once, and whose source has changed since."""
    project.write({"pkg/a": "old", "pkg/b": "old", "pkg/gone/c": "old"})
    assert build(project) == ("", 0)
    project.write({"pkg/a": "new", "pkg/b": "new", "pkg/gone/c": None, "pkg/fresh/d": "new"})
    (project.root / "pkg/gone").rmdir()
    return project


OLD = {"pkg": None, "pkg/a": "old", "pkg/b": "old", "pkg/gone": None, "pkg/gone/c": "old"}
NEW = {"pkg": None, "pkg/a": "new", "pkg/b": "new", "pkg/fresh": None, "pkg/fresh/d": "new"}


def test_a_rebuild_deletes_only_what_it_wrote(built):
    built.write({"dist/pkg/mine": "mine", "dist/old.whl": "mine", "other/e": "other"})
    assert build(built, "other") == build(built) == ("", 0)
    kept = {"pkg/mine": "mine", "old.whl": "mine", "other": None, "other/e": "other"}
    assert contents(built.root / "dist") == NEW | kept


def test_a_file_that_was_edited_in_the_output_is_neither_replaced_nor_deleted(built):
    built.write({"dist/pkg/b": "edited", "dist/pkg/gone/c": "edited"})
    before = contents(built.root / "dist")
    assert build(built) == (
        "dist/pkg/b is not as a build left it, and would be lost; "
        "move it away, or pass another --out",
        2,
    )
    assert contents(built.root / "dist") == before
    built.write({"dist/pkg/b": None})
    assert build(built) == ("", 0)
    assert contents(built.root / "dist") == NEW | {"pkg/gone": None, "pkg/gone/c": "edited"}


def test_a_link_in_the_output_is_not_followed(built):
    (built.root / "dist/pkg/gone").rename(built.root / "moved")
    (built.root / "dist/pkg/gone").symlink_to(built.root / "moved")
    (built.root / "dist/pkg/fresh").symlink_to(built.root / "moved")
    message = "dist/pkg/fresh is not a folder; move it away, or pass another --out"
    assert build(built) == (message, 2)
    (built.root / "dist/pkg/fresh").unlink()
    assert build(built) == ("", 0)
    assert contents(built.root / "moved") == {"c": "old"}


def test_a_change_of_mode_alone_is_built(project):
    project.write({"pkg/a": "same"})
    for mode in 0o644, 0o755:
        (project.root / "pkg/a").chmod(mode)
        assert build(project) == ("", 0)
        assert (project.root / "dist/pkg/a").stat().st_mode & 0o777 == mode


def test_bad_paths_are_refused_before_anything_is_written(project):
    project.write({"pkg/a": "", "src/pkg/a": "", "file": "", "linked/a": "", "loop/a": ""})
    project.write({"broken/a": "", "junk/" + LEDGER: "Not a database, whatever its name says."})
    for link, target in [
        ("alias", "pkg"),
        ("linked/out", "../src"),
        ("loop/up", "."),
        ("broken/link", "nowhere"),
    ]:
        (project.root / link).symlink_to(target)
    before = sorted(project.root.rglob("*"))
    apart = "; pass --out a folder apart from the input"
    for paths, out, message in [
        (["pkg"], "pkg", "pkg overlaps pkg" + apart),
        (["pkg"], "pkg/dist", "pkg/dist overlaps pkg" + apart),
        (["pkg"], ".", ". overlaps pkg" + apart),
        (["pkg"], "alias/dist", "alias/dist overlaps pkg" + apart),
        (["linked"], "src/dist", "src/dist overlaps linked/out" + apart),
        (["pkg", "src/pkg"], "dist", "pkg and src/pkg would both be dist/pkg; build them apart"),
        (["nowhere"], "dist", "nowhere does not exist; name a file or a folder"),
        (["broken"], "dist", "broken/link does not exist; mend or remove the link"),
        (["loop"], "dist", "loop/up is a link to a folder that holds it; remove the link"),
        (["pkg"], "file", "file is not a folder; move it away, or pass another --out"),
        (["pkg"], "junk", f"cannot use junk/{LEDGER} (file is not a database); pass another --out"),
    ]:
        assert build(project, *paths, out=out) == (message, 2)
    assert sorted(project.root.rglob("*")) == before


FAULT = """
    import os, signal, sys
    event, count, fault = sys.argv[1], int(sys.argv[2]), sys.argv[3]
    def strike(name, arguments):
        global count
        if name == event and (count := count - 1) == 0:
            if fault == "full":
                raise OSError(28, "No space left on device")
            signal.raise_signal(getattr(signal, fault))
    sys.dont_write_bytecode = True
    sys.addaudithook(strike)
    sys.argv[1:] = ["build", "pkg", "--out", sys.argv[4]]
    from swarm_types_tools.cli import main
    sys.exit(main())
"""


@pytest.mark.parametrize(
    ("event", "count", "fault", "status", "expected"),
    [
        ("shutil.copyfile", 2, "full", 2, OLD),
        ("shutil.copyfile", 2, "SIGINT", 130, OLD),
        ("shutil.copyfile", 2, "SIGTERM", 130, OLD),
        ("os.rename", 2, "full", 2, OLD),
        ("os.rename", 5, "full", 2, OLD),
        ("os.rename", 2, "SIGINT", 0, NEW),  # The last moves are not to be interrupted.
    ],
)
def test_the_output_is_all_old_or_all_new(built, event, count, fault, status, expected):
    built.write({"fault.py": FAULT})
    assert built.python("fault.py", event, count, fault, "dist").returncode == status
    assert contents(built.root / "dist") == expected
    assert build(built) == ("", 0)
    assert contents(built.root / "dist") == NEW


def test_a_first_build_that_fails_leaves_no_folder(project):
    project.write({"fault.py": FAULT, "pkg/a": "", "pkg/b": ""})
    done = project.python("fault.py", "shutil.copyfile", 2, "full", "deep/dist")
    assert done.stderr == (
        "swarm-types: error: cannot build into deep/dist ([Errno 28] No space left on device); "
        "the folder is unchanged\n"
    )
    assert not (project.root / "deep").exists()


def test_builds_at_once_leave_the_whole_of_one(project):
    versions = "xyz"
    project.write({f"{top}/pkg/{n}": top for top in versions for n in range(200)})
    command = [Path(sys.executable).with_name("swarm-types"), "build", "--out", "dist"]
    options = {"cwd": project.root, "env": project.env}
    builds = [subprocess.Popen([*command, f"{top}/pkg"], **options) for top in versions]
    assert [each.wait() for each in builds] == [0, 0, 0]
    assert contents(project.root / "dist") in [contents(project.root / top) for top in versions]
    assert sorted(os.listdir(project.root / "dist")) == [LEDGER, f"{LEDGER}.lock", "pkg"]  # noqa: PTH208


def test_the_ledger_of_the_first_release_is_read(project):
    project.write({"pkg/a": "new", "dist/pkg/a": "old"})
    with closing(sqlite3.connect(project.root / "dist" / LEDGER)) as ledger, ledger:
        ledger.execute("CREATE TABLE written (path BLOB PRIMARY KEY, digest TEXT)")
        ledger.execute("INSERT INTO written VALUES (?, ?)", (b"pkg/a", sha256(b"old").hexdigest()))
    assert build(project) == ("", 0)
    assert contents(project.root / "dist") == {"pkg": None, "pkg/a": "new"}
