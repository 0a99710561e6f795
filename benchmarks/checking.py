"""What the plugin adds to mypy."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from . import programs
from .measure import Loop, Row, command, ratio

MYPY = sys.executable, "-P", "-m", "mypy"
_COMMON_NAMES = "size", "total", "name", "render", "get"


def project(folder: Path, *, has_plugin: bool) -> Path:
    folder.mkdir()
    plugins = "plugins = swarm_types.mypy\n" if has_plugin else ""
    # Errors would stop `run`. This setting drops them, and unlike ignore_errors skips no work.
    (folder / "mypy.ini").write_text(f"[mypy]\n{plugins}[mypy-rich.*]\nfollow_imports = silent\n")
    return folder


def _mypy(folder: Path, target: str, *, is_cold: bool) -> Loop:
    forget = partial(shutil.rmtree, folder / ".mypy_cache", ignore_errors=True)
    return command([*MYPY, target], folder, forget if is_cold else lambda: None)


def with_rich(folder: Path, *, has_groups: bool) -> Path:
    """Copy rich, and write a `main.py` that does nothing, but has mypy check all of rich."""
    copy = shutil.copytree(Path(str(files("rich"))), folder / "rich")
    imports = "".join(f"    import rich.{path.stem}\n" for path in sorted(copy.glob("[!_]*.py")))
    methods = "".join(
        f"        @groupmethod\n        def {name}(cls, school: Group['Fish']) -> None: ...\n"
        for name in _COMMON_NAMES
    )
    groups = f"    from swarm_types import Group, groupmethod\n    class Fish:\n{methods}"
    text = f"MYPY = False\nif MYPY:\n{groups if has_groups else ''}{imports}"
    (folder / "main.py").write_text(text)
    return folder


def _on_rich(root: Path) -> Iterator[Row]:
    for what, has_groups in ("rich", False), ("rich beside group methods", True):
        ours, plain = (
            with_rich(project(root / f"{what} {on}", has_plugin=on), has_groups=has_groups)
            for on in (True, False)
        )
        for state, rounds in ("cold", 15), ("warm", 101):
            runs = [_mypy(folder, "main.py", is_cold=state == "cold") for folder in (ours, plain)]
            figure = ratio(runs[0], runs[1], rounds)
            yield Row(f"mypy on {what}, {state}", "no plugin", figure, 1.05)


def _on_generated(root: Path) -> Iterator[Row]:
    def checking(methods: int, calls: int, is_grouped: bool = True) -> Loop:
        folder = project(root / f"{methods} {calls} {is_grouped}", has_plugin=is_grouped)
        programs.write(folder, methods, calls, is_grouped=is_grouped)
        return _mypy(folder, "app", is_cold=True)

    large = checking(2000, 20_000)
    figure = ratio(large, checking(2000, 20_000, is_grouped=False), 5)
    yield Row("mypy on 2,000 group methods, 20,000 calls", "classmethod calls", figure, 1.25)
    figure = ratio(checking(20_000, 200_000), large, 1)
    yield Row("mypy on ten times the methods and calls", "that program", figure, 12)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as root:
        yield from _on_rich(Path(root))
        yield from _on_generated(Path(root))
