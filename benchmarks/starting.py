"""What compiling adds to the start of a program: with nothing changed, and after an edit."""

import shutil
import subprocess
import sys
import sysconfig
import time
import venv
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

from .checking import MYPY, editor, project
from .measure import ENVIRONMENT, Loop, Row, command, ratio
from .programs import common_methods

_RUN = Path(sys.executable).with_name("swarm-types"), "run"
_EXAMPLES = Path(__file__).parent.parent / "examples"
_PYPROJECT = """\
[build-system]
requires = []
build-backend = "{backend}"
[project]
name = "app"
version = "1"
[tool.mypy]
plugins = ["swarm_types.mypy"]
"""
_MODULE = """\
from typing import Self
from swarm_types import Group, groupmethod
class Fish:
    def __init__(self, weight: int) -> None:
        self.weight = weight
    @groupmethod
    def total(cls, school: Group[Self]) -> int:
        return sum(fish.weight for fish in school)
def weigh(school: list[Fish]) -> int:
    return {call}
"""


def _write_module(path: Path, *, is_grouped: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_MODULE.format(call="school.total()" if is_grouped else "Fish.total(school)"))


def _settled(loop: Loop) -> Loop:
    """Run `loop` once, and wait until its files are old enough for the cache to trust their times.

    A file that is less than two seconds old is read again at each start.
    """
    loop(1)
    time.sleep(2.1)
    return loop


def _with_rich(folder: Path) -> Path:
    """Copy rich, and write a `main.py` that does nothing, but has mypy check all of rich."""
    copy = shutil.copytree(Path(str(files("rich"))), folder / "rich")
    imports = "".join(f"    import rich.{path.stem}\n" for path in sorted(copy.glob("[!_]*.py")))
    groups = indent(common_methods(is_grouped=True), "    ")
    (folder / "main.py").write_text(f"MYPY = False\nif MYPY:\n{groups}{imports}")
    # Errors would stop `run`. This setting drops them, and unlike ignore_errors skips no work.
    with (folder / "mypy.ini").open("a") as settings:
        settings.write("[mypy-rich.*]\nfollow_imports = silent\n")
    return folder


def _after_an_edit(what: str, start: list[str | Path], folder: Path, file: str) -> Iterator[Row]:
    edit = editor(folder / file)
    unchanged, edited = command(start, folder), command(start, folder, edit)
    mypy = command([*MYPY, start[-1]], folder, edit)
    yield Row(f"{what}, after an edit", "mypy after that edit", ratio(edited, mypy, 21), 1.3)
    figure = ratio(lambda times: edited(times) - unchanged(times), mypy, 21)
    yield Row("the same, less an unchanged start", "mypy after that edit", figure)


def _game(root: Path) -> Iterator[Row]:
    folder = project(root / "game", has_plugin=True)
    for name in "game.py", "game_with_swarms.py", "sea.py":
        shutil.copy(_EXAMPLES / name, folder)
    twin = command([sys.executable, "game_with_swarms.py"], folder)
    figure = ratio(_settled(command([*_RUN, "game.py"], folder)), twin)
    yield Row("run of the game, unchanged", "python on its twin", figure, 2)
    yield from _after_an_edit("run of the game", [*_RUN, "game.py"], folder, "game.py")
    rich = _with_rich(project(root / "rich", has_plugin=True))
    yield from _after_an_edit("run beside rich", [*_RUN, "main.py"], rich, "main.py")


def _installed(folder: Path, modules: list[str], main: str, *, is_grouped: bool) -> Path:
    """Install a project for editing, into an environment that borrows ours. Return its Python."""
    for module in modules:
        _write_module(folder / "src" / module, is_grouped=is_grouped)
    (folder / "src/app").mkdir(exist_ok=True)
    (folder / "src/app/__init__.py").touch()
    (folder / "src/app/main.py").write_text(main)
    backend = "swarm_types.backend:hatchling" if is_grouped else "hatchling.build"
    (folder / "pyproject.toml").write_text(_PYPROJECT.format(backend=backend))
    venv.create(folder / ".venv", symlinks=True)
    (packages,) = folder.glob(".venv/lib/*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        (packages / path.name).symlink_to(path)
    python = folder / ".venv/bin/python"
    install = "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation", "-e", folder
    subprocess.run([python, *install], env=ENVIRONMENT, check=True)
    return python


def _editable(root: Path, modules: list[str], main: str) -> list[tuple[Path, Path]]:
    """Return the Python and the folder of a project with group calls, then of one without."""
    return [
        (_installed(root / str(on), modules, main, is_grouped=on), root / str(on))
        for on in (True, False)
    ]


def _compared(sides: list[tuple[Path, Path]], *arguments: str) -> float:
    ours, plain = (_settled(command([python, *arguments], folder)) for python, folder in sides)
    return ratio(ours, plain)


def _large(root: Path) -> Iterator[Row]:
    names = [f"m{number}" for number in range(500)]
    main = "".join(f"import app.{name}\n" for name in names) + "app.m0.weigh([])\n"
    sides = _editable(root / "large", [f"app/{name}.py" for name in names], main)
    figure = _compared(sides, "-m", "app.main")
    yield Row("an editable project of 500 modules, unchanged", "classmethod calls", figure, 1.2)
    yield Row("a Python that does not import it", "no backend", _compared(sides, "-c", ""))
    for start_file in sides[1][1].glob(".venv/lib/*/site-packages/swarm_types.*"):
        start_file.unlink()
    yield Row("the same", "no start-up file of swarm-types", _compared(sides, "-c", ""))
    python, folder = sides[0]
    start: list[str | Path] = [python, "src/app/main.py"]
    yield from _after_an_edit("that project", start, folder, "src/app/m0.py")


def _by_name(root: Path) -> Iterator[Row]:
    names = [f"plugin{number}" for number in range(20)]
    loops = []
    for start, is_grouped in (_RUN, True), ([sys.executable], False):
        folder = project(root / f"by name {is_grouped}", has_plugin=True)
        for name in names:
            _write_module(folder / name / "__init__.py", is_grouped=is_grouped)
        (folder / "main.py").write_text(f"for name in {names}:\n    __import__(name).weigh([])\n")
        loops.append(_settled(command([*start, "main.py"], folder)))
    figure = ratio(loops[0], loops[1])
    yield Row(
        "run, 20 packages imported by name, unchanged", "python, classmethod calls", figure, 2
    )


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as root:
        for part in _game, _by_name, _large:
            yield from part(Path(root))
