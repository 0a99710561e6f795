"""The typeshed to start from: that of an installed pyright, or else mypy's.

pyright takes its stubs for other packages from the copy too, and mypy's typeshed has none.
"""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from swarm_types_mypy.internals.library import TYPESHED

_PYRIGHTS = "pyright", "basedpyright"
_IN_PACKAGE = "dist/dist/typeshed-fallback", "dist/typeshed-fallback"
# From a program's folder to its package: for npm on Windows, pip, and pip on Windows.
_FROM_PROGRAM = "node_modules/{}", "../lib/python*/site-packages/{}", "../Lib/site-packages/{}"


class Original(NamedTuple):
    owner: str
    folder: Path


def find() -> Original:
    for name in _PYRIGHTS:
        for package in _packages(name):
            for folder in map(package.joinpath, _IN_PACKAGE):
                if (folder / "stdlib").is_dir():
                    return Original(name, folder)
    return Original("mypy", Path(TYPESHED))


def _packages(name: str) -> Iterator[Path]:
    """Yield the folders that may hold the package `name`, the project's own ones first."""
    if spec := find_spec(name):
        yield from map(Path, spec.submodule_search_locations or ())
    for folder in Path.cwd(), *Path.cwd().parents:
        yield folder / "node_modules" / name
    if program := shutil.which(name):
        folder = Path(program).resolve().parent
        yield folder  # npm links to a script in the package.
        for pattern in _FROM_PROGRAM:
            yield from sorted(folder.glob(pattern.format(name)))
