"""One run of mypy over the paths and all that they import, whatever type errors they have."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mypy import nodes

from swarm_types_mypy.internals.library import Result
from swarm_types_mypy.model.registry import Registry
from swarm_types_mypy.plugin import SwarmPlugin

from ...project import Project, classes_in
from ...trouble import Trouble
from . import file
from .imports import is_own
from .survey import Survey


class Program(NamedTuple):
    result: Result
    registry: Registry
    classes: list[nodes.TypeInfo]
    own: dict[str, nodes.MypyFile]
    """The project's modules, by name. An editor reports errors only in these."""
    survey: Survey
    """Empty unless it was asked for."""


def analyse(paths: Sequence[str], *, surveys: bool) -> Program:
    project = Project(paths)
    stub = file.PATH.resolve()
    project.sources = [
        source for source in project.sources if Path(source.path or "").resolve() != stub
    ]
    if not project.sources:
        raise Trouble(f"there is no source in {' '.join(paths)}; name the project's folders")
    project.options.include_docstrings = True
    named = {source.module for source in project.sources}

    def is_in_project(tree: nodes.MypyFile) -> bool:
        return tree.fullname in named or is_own(tree)

    survey = Survey(is_in_project)
    plugin = SwarmPlugin(project.options, survey if surveys else None, is_needed=True)
    result = project.check(plugin, cache=None)  # A cache has neither docstrings nor defaults.
    trees = sorted(result.trees.items())
    classes = [cls for _, tree in trees for cls in classes_in(tree)]
    own = {name: tree for name, tree in trees if is_in_project(tree)}
    return Program(result, plugin.session.registry, classes, own, survey)
