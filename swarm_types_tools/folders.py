"""Which files are the project's, as opposed to Python's own and those of installed packages."""

# This runs at every import, and pathlib is several times slower.
# ruff: noqa: PTH109, PTH114, PTH117, PTH118

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_INSTALLED = re.compile(r"(?:site|dist)-packages[/\\]")
_real_folder = cache(os.path.realpath)


def is_installed(path: str) -> bool:
    return "-packages" in path and bool(_INSTALLED.search(path + os.sep))


def real_file(path: str) -> str:
    """Return `os.path.realpath(path)`, which is too slow to ask of every module of a program."""
    folder, name = os.path.split(path if os.path.isabs(path) else os.path.join(os.getcwd(), path))
    if os.path.islink(path):
        return os.path.realpath(path)
    return os.path.join(_real_folder(folder), name)


def source_folders(search_path: Iterable[str]) -> list[str]:
    """Return the real paths of the entries that hold source, as an editable install's does."""
    standard = Path(os.__file__).parent
    return [
        os.path.realpath(entry)
        for entry in dict.fromkeys(search_path)
        if Path(entry).is_dir()
        and not (is_installed(entry) or Path(entry).is_relative_to(standard))
        and not any(Path(entry).glob("*.dist-info"))
    ]
