"""Whether the project says that it runs on a Python that swarm-types does not."""

import ast
import configparser
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from packaging.specifiers import SpecifierSet

OLDEST = 11
"""The oldest Python 3 that swarm-types runs on."""
_UNREADABLE = ValueError, SyntaxError, configparser.Error
"""An installer will report such a file or setting, and say more of it than we could."""


def warnings(paths: Sequence[str]) -> Iterator[str]:
    files = [file for path in paths for file in _settings(Path(path).absolute())]
    for file in dict.fromkeys(files):
        try:
            wanted = _READERS[file.name](file.read_text("utf-8-sig"))
            is_too_wide = wanted is not None and _allows_an_older_python(wanted)
        except _UNREADABLE:
            continue
        if is_too_wide:
            fix = f"but swarm-types needs 3.{OLDEST} or later; raise it to that"
            yield f'warning: {file.name} allows Python "{wanted}", {fix}'


def _settings(path: Path) -> list[Path]:
    """Return the files with the settings of the nearest project around `path`."""
    for folder in path, *path.parents:
        if files := [folder / name for name in _READERS if (folder / name).is_file()]:
            return files
    return []


def _allows_an_older_python(wanted: str) -> bool:
    if wanted.startswith(("^", "~3")):  # Poetry's ways to give a lower bound.
        wanted = f">={wanted[1:]}"
    older = [f"3.{minor}.{micro}" for minor in range(OLDEST) for micro in (0, 99)]
    return any(version in SpecifierSet(wanted) for version in older)


def _in_pyproject(text: str) -> str | None:
    settings = tomllib.loads(text)
    standard = settings.get("project", {}).get("requires-python")
    poetrys = settings.get("tool", {}).get("poetry", {}).get("dependencies", {}).get("python")
    wanted = standard or poetrys
    return wanted if isinstance(wanted, str) else None


def _in_setup_cfg(text: str) -> str | None:
    settings = configparser.ConfigParser(interpolation=None)
    settings.read_string(text)
    return settings.get("options", "python_requires", fallback=None)


def _in_setup_py(text: str) -> str | None:
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.keyword("python_requires", ast.Constant(str(wanted))):
                return wanted
    return None


_READERS: dict[str, Callable[[str], str | None]] = {
    "pyproject.toml": _in_pyproject,
    "setup.cfg": _in_setup_cfg,
    "setup.py": _in_setup_py,
}
