"""`swarm-types stubs`: describe a project's group methods to checkers that load no plugin."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from swarm_types_mypy.internals.library import Result
from swarm_types_mypy.model.registry import Registry
from swarm_types_mypy.plugin import SwarmPlugin

from ...project import Project
from ...trouble import Trouble
from . import file, layout, members
from .imports import Imports


def main(arguments: argparse.Namespace) -> int:
    old = file.read()
    result, registry = _analyse(arguments.paths)
    imports = Imports(result)
    found = members.collect(registry, imports)
    new = file.HEADER + layout.source(found, imports)
    count = f"{len(found)} group method{'' if len(found) == 1 else 's'}"
    if old and file.are_alike(old, new):
        print(f"{file.PATH} is up to date ({count})")
    elif arguments.check:
        state = "missing" if old is None else "stale"
        print(f"{file.PATH} is {state}; to write it, run this command without --check")
        return 1
    else:
        file.write(new)
        print(f"Wrote {file.PATH} ({count})")
        if old is None:
            print('pyright and pyrefly find it; ty needs extra-paths = ["typings"] in its settings')
    return 0


def _analyse(paths: Sequence[str]) -> tuple[Result, Registry]:
    """Analyse the modules in `paths` and those that they import, whatever type errors they have."""
    project = Project(paths)
    stub = file.PATH.resolve()
    project.sources = [
        source for source in project.sources if Path(source.path or "").resolve() != stub
    ]
    if not project.sources:
        raise Trouble(f"there is no source in {' '.join(paths)}; name the project's folders")
    project.options.include_docstrings = True
    plugin = SwarmPlugin(project.options, is_needed=True)
    result = project.check(plugin, cache=None)  # A cache has neither docstrings nor defaults.
    return result, plugin.session.registry
