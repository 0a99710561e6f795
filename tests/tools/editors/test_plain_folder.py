"""`stubs --plain`: when the copy of typeshed is written, from what, and that nothing is lost."""

import os
import resource
import shutil
import signal
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

STUB, COPY = "typings/swarm_groups.pyi", ".swarm-types/typeshed"
MYPYS = Path(find_spec("mypy").origin).with_name("typeshed")
SEA = """\
from typing import Self
from swarm_types import Group, group

class Fish:
    @group
    @classmethod
    def attack(cls, school: Group[Self]) -> int:
        return 1
"""
SETTINGS = """
Each checker needs a setting, here as in pyproject.toml:

[tool.pyright]  # Pylance reads it too.
typeshedPath = ".swarm-types/typeshed"

[tool.ty.environment]
typeshed = ".swarm-types/typeshed"
extra-paths = ["typings"]  # For the stub, as without --plain.

[tool.pyrefly]
typeshed-path = ".swarm-types/typeshed"
# Unless it checks the whole project, pyrefly must be told to apply this file to libraries too:
# pass --config pyproject.toml, or set "pyrefly.configPath" in the editor.
"""
STUB_KEPT = f"{STUB} is up to date (1 group method)\n"
COPY_WRITTEN = f"Wrote {COPY} (from pyright's)\n"
COPY_KEPT = f"{COPY} is up to date (from pyright's)\n"


def install_pyright(package):
    """Make a small typeshed where pyright keeps its own."""
    folder = package / "dist/typeshed-fallback"
    modules = "typing", "builtins", "itertools", "collections/__init__"
    for name in "VERSIONS", *(f"{module}.pyi" for module in modules):
        (folder / "stdlib" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(MYPYS / "stdlib" / name, folder / "stdlib" / name)
    (folder / "stubs/eel").mkdir(parents=True)
    (folder / "stubs/eel/eel.pyi").write_text("length: int\n")
    return folder


@pytest.fixture
def bare(project, environment):
    """A project that has no pyright, in its environment or on its `PATH`."""
    project.interpreter = environment(borrows=lambda name: "pyright" not in name).python
    project.env["PATH"] = ""
    project.write({"sea.py": SEA})
    return project


@pytest.fixture
def original(bare):
    return install_pyright(bare.root.parent / "node_modules/pyright")


def stubs(project, *arguments, before="", **options):
    start = f"{before}\nfrom swarm_types_tools.cli import main\nraise SystemExit(main())"
    done = project.run(project.interpreter, "-c", start, "stubs", *arguments, ".", **options)
    return done.returncode, done.stdout + done.stderr


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_first_run_writes_both_and_only_the_stub_shows_in_git(bare, original):
    before = contents(bare.root)
    written = f"Wrote {STUB} (1 group method)\n"
    assert stubs(bare, "--plain") == (0, written + COPY_WRITTEN + SETTINGS)
    assert contents(bare.root).items() > before.items()
    copy, source = contents(bare.root / COPY), contents(original)
    assert copy["stubs/eel/eel.pyi"] == source["stubs/eel/eel.pyi"]
    assert b"attack" not in b"".join(copy.values())
    git = {"cwd": bare.root, "check": True, "capture_output": True, "text": True}
    subprocess.run(["git", "init"], **git)
    listed = subprocess.run(["git", "ls-files", "--others", "--exclude-standard"], **git)
    assert listed.stdout.split() == ["pyproject.toml", "sea.py", STUB]


def test_changed_group_method_leaves_the_copy(bare, original):
    stubs(bare, "--plain")
    before = times(bare.root / ".swarm-types")
    bare.write({"sea.py": SEA.replace("attack", "charge")})
    written = f"Wrote {STUB} (1 group method)\n"
    assert stubs(bare, "--plain") == (0, written + COPY_KEPT + SETTINGS)
    assert times(bare.root / ".swarm-types") == before


@pytest.mark.slow
def test_fresh_clone_passes_the_check_and_keeps_its_stub(bare, original):
    stubs(bare, "--plain")
    shutil.rmtree(bare.root / ".swarm-types")
    stub = (bare.root / STUB).read_bytes().replace(b"\n", b"\r\n")
    bare.write({STUB: stub})
    assert stubs(bare, "--check") == stubs(bare) == (0, STUB_KEPT)
    missing = f"{COPY} is missing; to write it, run this command without --check\n"
    assert stubs(bare, "--plain", "--check") == (1, STUB_KEPT + missing)
    assert not (bare.root / ".swarm-types").exists()
    assert stubs(bare, "--plain") == (0, STUB_KEPT + COPY_WRITTEN + SETTINGS)
    assert stubs(bare, "--plain", "--check") == (0, STUB_KEPT + COPY_KEPT)


@pytest.mark.slow
def test_upgraded_checker_and_damaged_copy_are_mended(bare, original):
    stubs(bare, "--plain")
    (original / "stubs/eel/eel.pyi").rename(original / "stubs/eel/conger.pyi")
    stale = f"{COPY} is stale; to write it, run this command without --check\n"
    assert stubs(bare, "--plain", "--check") == (1, STUB_KEPT + stale)
    assert stubs(bare, "--plain") == (0, STUB_KEPT + COPY_WRITTEN + SETTINGS)
    assert list(contents(bare.root / COPY / "stubs")) == ["eel/conger.pyi"]
    whole = contents(bare.root / ".swarm-types")
    for damage in {f"{COPY}/stdlib/typing.pyi": b""}, {".swarm-types/.gitignore": None}:
        bare.write(damage)
        assert stubs(bare, "--plain") == (0, STUB_KEPT + COPY_WRITTEN + SETTINGS)
        assert contents(bare.root / ".swarm-types") == whole


@pytest.mark.parametrize(
    ("program", "package"),
    [
        ("lib/node_modules/pyright/index.js", "lib/node_modules/pyright"),
        ("tool/bin/pyright", "tool/lib/python3.13/site-packages/pyright/dist"),
    ],
    ids=["npm", "pipx"],
)
def test_pyright_on_the_path_is_found(bare, tmp_path, program, package):
    install_pyright(tmp_path / package)
    (tmp_path / program).parent.mkdir(exist_ok=True)
    (tmp_path / program).touch(0o755)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/pyright").symlink_to(tmp_path / program)
    bare.env["PATH"] = str(tmp_path / "bin")
    assert COPY_WRITTEN in stubs(bare, "--plain")[1]
    assert (bare.root / COPY / "stubs/eel/eel.pyi").exists()


def test_without_pyright_the_copy_is_of_mypys(bare):
    assert stubs(bare, "--plain") == (
        0,
        f"Wrote {STUB} (1 group method)\nWrote {COPY} (from mypy's)\n{SETTINGS}\n"
        "No pyright is installed, so the copy lacks the stubs that pyright and Pylance have for "
        "other\npackages. To keep those, install pyright, as with pip, and run this command "
        "again.\n",
    )
    assert contents(bare.root / COPY)["LICENSE"] == (MYPYS / "LICENSE").read_bytes()


def test_typeshed_of_another_shape_is_refused(bare, original):
    (original / "stdlib/itertools.pyi").write_text("")
    assert stubs(bare, "--plain") == (
        2,
        f"swarm-types: error: the typeshed in {original} does not define itertools.accumulate as "
        "expected; install pyright again, or upgrade swarm-types\n",
    )


def refusal(path):
    return 2, f"swarm-types: error: {path} was not written by this command; move it away\n"


@pytest.mark.parametrize(
    ("file", "named"),
    [
        (f"{COPY}/stdlib/mine.pyi", COPY),
        (COPY, COPY),
        (".swarm-types", ".swarm-types"),
        (".swarm-types/notes.txt", ".swarm-types/notes.txt"),
        (".swarm-types/.gitignore", ".swarm-types/.gitignore"),
    ],
)
def test_folder_of_the_user_is_refused_before_anything_is_written(bare, original, file, named):
    bare.write({file: "mine"})
    before = times(bare.root)
    assert stubs(bare, "--plain") == refusal(named)
    assert times(bare.root) == before


def test_link_to_another_typeshed_is_refused(bare, original):
    (bare.root / ".swarm-types").mkdir()
    (bare.root / COPY).symlink_to(original)
    assert stubs(bare, "--plain") == refusal(COPY)


def test_file_that_the_user_has_added_to_the_copy_is_kept(bare, original):
    stubs(bare, "--plain")
    bare.write({f"{COPY}/.DS_Store": "macOS writes these"})
    assert COPY_KEPT in stubs(bare, "--plain")[1]
    bare.write({f"{COPY}/stubs/mine.pyi": "mine"})
    assert stubs(bare, "--plain") == refusal(f"{COPY}/stubs/mine.pyi")
    assert (bare.root / COPY / "stubs/mine.pyi").read_text() == "mine"


SIGNAL_AT = """\
import os, sys
def hook(event, arguments):
    if event == {event!r} and str(arguments[{index}]).endswith({path!r}):
        os.kill(os.getpid(), {number})
sys.addaudithook(hook)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("event", "index", "path", "number", "status", "kept"),
    [
        ("open", 0, "/0/stdlib/typing.pyi", signal.SIGINT, 130, "old"),
        ("open", 0, "/0/stdlib/typing.pyi", signal.SIGTERM, 130, "old"),
        ("open", 0, "/0/stdlib/typing.pyi", signal.SIGKILL, -9, "old"),
        ("os.rename", 1, COPY, signal.SIGINT, 0, "new"),
    ],
)
def test_interrupt_leaves_the_old_copy_or_the_new_one(
    bare, original, event, index, path, number, status, kept
):
    stubs(bare, "--plain")
    copies = {"old": contents(bare.root / COPY)}
    (original / "stubs/eel/eel.pyi").write_text("length: float\n")
    hook = SIGNAL_AT.format(event=event, index=index, path=path, number=int(number))
    assert stubs(bare, "--plain", before=hook)[0] == status
    left = contents(bare.root / COPY)
    assert stubs(bare, "--plain")[0] == 0
    copies["new"] = contents(bare.root / COPY)
    assert left == copies[kept]
    assert copies["old"] != copies["new"]
    names = {path.name for path in (bare.root / ".swarm-types").iterdir()}
    assert names - {"lock"} == {".gitignore", ".ignore", "typeshed"}


def test_full_disk_leaves_the_old_copy(bare, original):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    stubs(bare, "--plain")
    before = contents(bare.root / COPY)
    (original / "stubs/eel/eel.pyi").write_text("length: float\n")
    bare.env["PYTHONDONTWRITEBYTECODE"] = "1"
    message = f"swarm-types: error: cannot write {COPY}: File too large\n"
    assert stubs(bare, "--plain", preexec_fn=fill_disk) == (2, STUB_KEPT + message)
    assert contents(bare.root / COPY) == before


@pytest.mark.slow
def test_mypy_and_our_commands_never_open_the_copy(bare, original):
    stubs(bare, "--plain")
    bare.write({"main.py": "from sea import Fish\n[Fish()].attack()\n[1].attack()\n"})
    said = bare.mypy("--cache-dir", os.devnull, ".")
    assert len(said) == 2
    for path in (bare.root / COPY).rglob("*.pyi"):
        path.write_text("a syntax error")
    assert bare.mypy("--cache-dir", os.devnull, ".") == said
    bare.write({"main.py": None})
    assert bare.swarm_types("build", ".", "--out", bare.root.parent / "out").returncode == 0
    assert not list((bare.root.parent / "out").rglob("typeshed"))
