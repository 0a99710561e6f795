"""What the plugin adds to mypy, on code whose every module sees group methods."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from . import programs
from .measure import ENVIRONMENT, Loop, Row, command, ratio

MYPY = sys.executable, "-P", "-m", "mypy"
_PACKAGES = {"rich": "table.py", "docutils": "utils/__init__.py", "pygments": "lexers/python.py"}
"""Each package, with the module to edit. rich is typed, and the others have few annotations."""
_ACCEPTING_ERRORS = "sh", "-c", '"$@"; test $? -le 1', "sh"
"""Runs mypy, whose status is 1 if it has found errors, and 2 if it could not finish."""


def project(folder: Path, *, has_plugin: bool) -> Path:
    folder.mkdir()
    plugins = "plugins = swarm_types.mypy\n" if has_plugin else ""
    (folder / "mypy.ini").write_text(f"[mypy]\n{plugins}")
    return folder


def editor(file: Path) -> Callable[[], object]:
    """Return a function that gives a function at the end of `file` a new body at each call."""
    text, numbers = file.read_text(), count()
    return lambda: file.write_text(f"{text}def edited() -> int:\n    return {next(numbers)}\n")


def _forgetter(folder: Path) -> Callable[[], object]:
    return partial(shutil.rmtree, folder / ".mypy_cache", ignore_errors=True)


def _with_package(folder: Path, package: str) -> Path:
    """Copy an installed package, and make each of its modules import the common group methods."""
    (folder / "fish.py").write_text(programs.common_methods(is_grouped=True))
    copy = shutil.copytree(Path(str(files(package))), folder / package)
    for module in copy.rglob("*.py"):
        module.write_bytes(module.read_bytes() + b"\nimport fish\n")
    return folder


def _errors(folder: Path, target: str) -> set[bytes]:
    done = subprocess.run([*MYPY, target], cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE)
    return {line for line in done.stdout.splitlines() if b": error: " in line}


def _cold_and_warm(
    ours: Path, plain: Path, target: str, edited: str
) -> Iterator[tuple[str, float]]:
    """Yield each state of mypy's cache, with the ratio of mypy's times in the two folders."""
    mypy = *_ACCEPTING_ERRORS, *MYPY, target

    def compared(rounds: int, before: Callable[[Path], Callable[[], object]]) -> float:
        return ratio(command(mypy, ours, before(ours)), command(mypy, plain, before(plain)), rounds)

    cold = compared(5, _forgetter)
    if _errors(ours, target) != _errors(plain, target):
        raise SystemExit(f"mypy finds other errors in {target} when it has the plugin")
    yield "cold", cold
    yield "warm", ratio(command(mypy, ours), command(mypy, plain), 21)
    yield "after an edit", compared(7, lambda folder: editor(folder / target / edited))


def _on_package(root: Path, package: str, edited: str) -> Iterator[Row]:
    ours = _with_package(project(root / package, has_plugin=True), package)
    plain = _with_package(project(root / f"plain {package}", has_plugin=False), package)
    for state, figure in _cold_and_warm(ours, plain, package, edited):
        yield Row(f"mypy on {package} {version(package)}, {state}", "no plugin", figure, 1.1)


def _beside_an_extension(root: Path) -> Iterator[Row]:
    """No module imports the extension, so the plugin has to find those that it affects."""
    ours = _with_package(project(root / "extended", has_plugin=True), "docutils")
    plain = _with_package(project(root / "plain extended", has_plugin=False), "docutils")
    for folder in ours, plain:
        (folder / "docutils/sums.py").write_text(programs.EXTENSION)
    for state, figure in _cold_and_warm(ours, plain, "docutils", _PACKAGES["docutils"]):
        yield Row(f"mypy on docutils and an extension, {state}", "no plugin", figure, 1.1)


def _on_many_modules(root: Path) -> Iterator[Row]:
    ours = project(root / "modules", has_plugin=True)
    plain = project(root / "plain modules", has_plugin=False)
    programs.write_modules(ours, 2000, is_grouped=True)
    programs.write_modules(plain, 2000, is_grouped=False)
    for state, figure in _cold_and_warm(ours, plain, "app", "herring0.py"):
        yield Row(f"mypy on 2,000 modules, {state}", "classmethod calls", figure, 1.1)


def _on_many_calls(root: Path) -> Iterator[Row]:
    def checking(methods: int, calls: int, is_grouped: bool = True) -> Loop:
        folder = project(root / f"{methods} {calls} {is_grouped}", has_plugin=is_grouped)
        programs.write_calls(folder, methods, calls, is_grouped=is_grouped)
        return command([*MYPY, "app"], folder, _forgetter(folder))

    large = checking(2000, 20_000)
    figure = ratio(large, checking(2000, 20_000, is_grouped=False), 5)
    yield Row("mypy on 2,000 group methods, 20,000 calls", "classmethod calls", figure, 1.25)
    figure = ratio(checking(20_000, 200_000), large, 1)
    yield Row("mypy on ten times the methods and calls", "that program", figure, 12)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as root:
        for package, edited in _PACKAGES.items():
            yield from _on_package(Path(root), package, edited)
        yield from _beside_an_extension(Path(root))
        yield from _on_many_modules(Path(root))
        yield from _on_many_calls(Path(root))
