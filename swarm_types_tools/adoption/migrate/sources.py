"""The files that the given paths stand for."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from swarm_types_mypy.internals.library import Source

from ...project import Project

_FOREIGN = "site-packages", "node_modules"


class Sources(NamedTuple):
    checked: list[Source]
    """What mypy would check, and a migration may change."""
    excluded: list[Path]
    """What mypy's configuration excludes. It may still use the code, as tests do."""
    twins: dict[Path, Path]
    """From a checked file to another that has the same module name."""


def find(project: Project, paths: Sequence[str]) -> Sources:
    checked = {path_of(source).resolve() for source in project.sources}
    present = {path.resolve(): path for folder in paths for path in _walk(folder)}
    twins: dict[Path, Path] = {}
    for first, other in project.twins:
        twins |= {path_of(first): path_of(other), path_of(other): path_of(first)}
    excluded = [path for real, path in sorted(present.items()) if real not in checked]
    return Sources(project.sources, excluded, twins)


def path_of(source: Source) -> Path:
    """Return the file that runs, where mypy reads its stub."""
    path = Path(source.path or "")
    is_shadow = path.suffix == ".pyi" and path.with_suffix(".py").exists()
    return path.with_suffix(".py") if is_shadow else path


def _walk(top: str) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if not name.startswith(".") and name not in _FOREIGN]
        yield from (Path(folder, name) for name in names if name.endswith(".py"))
