"""Which files are the project's, as opposed to Python's own and those of installed packages."""

# This runs at every import, and pathlib is several times slower.
# ruff: noqa: PTH109, PTH112, PTH114, PTH117, PTH118, PTH120, PTH208

import os
import sys
from collections.abc import Iterable
from functools import cache

_OUR_PACKAGES = "swarm_types", "swarm_types_mypy", "swarm_types_tools"
_INSTALLED = "site-packages/", "dist-packages/"
_real_folder = cache(os.path.realpath)
# On Windows, Python's own `sys.path` also has `DLLs`, beside its library, and the two prefixes.
_STANDARD = tuple(
    os.path.normcase(os.path.join(folder, ""))
    for folder in (os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "DLLs"))
)
_PREFIXES = os.path.normcase(sys.prefix), os.path.normcase(sys.base_prefix)


def is_our_module(module: str) -> bool:
    return module.partition(".")[0] in _OUR_PACKAGES


def is_installed(path: str) -> bool:
    return "-packages" in path and any(
        part in f"{path}/".replace(os.sep, "/") for part in _INSTALLED
    )


def is_standard(path: str) -> bool:
    """Tell if `path` is in Python's own library."""
    return os.path.normcase(path + os.sep).startswith(_STANDARD)


def real_file(path: str) -> str:
    """Return `os.path.realpath(path)`, which is too slow to ask of every module of a program."""
    folder, name = os.path.split(path if os.path.isabs(path) else os.path.join(os.getcwd(), path))
    if os.path.islink(path):
        return os.path.realpath(path)
    return os.path.join(_real_folder(folder), name)


def source_folders(search_path: Iterable[object]) -> list[str]:
    """Return the real paths of the entries that hold source, as an editable install's does."""
    return [
        os.path.realpath(entry)
        for entry in dict.fromkeys(search_path)
        if isinstance(entry, str)  # Python ignores any other entry.
        and os.path.isdir(entry or ".")
        and not (is_installed(entry) or is_standard(entry))
        and not (os.name == "nt" and os.path.normcase(entry) in _PREFIXES)
        and not any(name.endswith(".dist-info") for name in entries(entry or "."))
    ]


def entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
