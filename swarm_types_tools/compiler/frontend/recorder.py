"""The plugin as the compiler runs it: it records, in notes, what `report` then reads."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mypy import nodes
from mypy.options import Options
from mypy.plugin import ReportConfigContext

from swarm_types import __version__
from swarm_types_mypy import fullnames
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.library import ADDED, Files, is_typeshed
from swarm_types_mypy.model.places import Place, place_of
from swarm_types_mypy.plugin import SwarmPlugin
from swarm_types_mypy.uses.calls import GroupCall
from swarm_types_mypy.uses.listener import Listener

from ...folders import is_installed
from ..plans.inputs import digest
from ..plans.plan import Site
from . import report, skipped, skipped_imports
from .doubts import Doubts
from .extents import Extents
from .naming import site_for
from .summary import summarise

_MODULE_ENDINGS = ".py", ".pyi", "/__init__.py", "/__init__.pyi"


class Task(NamedTuple):
    """What to record beyond sites and errors."""

    sums_up: bool
    seeks_doubts: bool
    folders: Sequence[str]
    """Where the project's modules are."""
    names: Collection[str] = ()
    """Names of group methods, of which mypy may not yet know when it comes to a module."""
    again: Collection[str] = ()
    """The modules to check although they are in the cache."""


class RecordingPlugin(SwarmPlugin):
    def __init__(self, options: Options, files: Files, task: Task) -> None:
        super().__init__(options, _Recorder(self, task), is_needed=task.sums_up)
        self._files = files
        self._task = task

    def report_config_data(self, ctx: ReportConfigContext) -> object:
        super().report_config_data(ctx)
        if ctx.is_check and ctx.id in self._task.again:
            return None  # This differs from what is in the cache.
        # mypy takes a file for unchanged if its size and its time in seconds are the same. An edit
        # may keep both, so we add a digest.
        may_change = not is_typeshed(ctx.path) and self._files.isfile(ctx.path)
        return __version__ + (digest(self._files.read(ctx.path)) if may_change else "")

    def get_additional_deps(self, file: nodes.MypyFile) -> list[tuple[int, str, int]]:
        """Have mypy load the project's modules that skipped code imports, for their types."""
        super().get_additional_deps(file)
        if not self._task.sums_up or file.is_stub or is_installed(file.path):
            return []
        modules = sorted(skipped_imports.modules(file))
        return [(ADDED, module, -1) for module in modules if self.is_in_project(module)]

    def is_in_project(self, module: str) -> bool:
        stems = (Path(folder, *module.split(".")) for folder in self._task.folders)
        return any(self._files.isfile(f"{stem}{end}") for stem in stems for end in _MODULE_ENDINGS)


class _Seen(NamedTuple):
    node: nodes.MemberExpr
    cls: nodes.TypeInfo
    site: Site
    is_trial: bool

    @property
    def label(self) -> str:
        return self.site.element if self.site.is_structural else self.cls.name


class _Recorder(Listener):
    def __init__(self, plugin: RecordingPlugin, task: Task) -> None:
        self.hears_every_module = task.sums_up
        self._plugin = plugin
        self._task = task
        self._notes: dict[str, dict[skipped.Key, tuple[Callable[[str], None], _Seen]]] = {}
        """By file."""
        self._extents = Extents()

    def group_call(self, chk: Checker, node: nodes.MemberExpr) -> None:
        if extent := self._extents.first_of(chk, node):
            chk.cached_note(node.line, report.CALL)(json.dumps(extent))

    def module_checked(self, chk: Checker) -> None:
        if not self._task.sums_up or fullnames.is_ours(chk.tree.fullname):
            return
        session = self._plugin.session
        names = session.registry.names
        doubts = Doubts(chk) if self._task.seeks_doubts else None
        summary = summarise(
            chk,
            session,
            sites=self._notes.setdefault(chk.path, {}),
            is_wanted=lambda name: name in names or name in self._task.names,
            on_skipped_call=partial(self._skipped_call, chk),
            on_attribute=doubts.consider if doubts else lambda *_: None,
        )
        for doubt in doubts.found if doubts else ():
            chk.cached_note(doubt.end[0], report.DOUBT)(json.dumps(doubt))
        imported = sorted(skipped_imports.modules(chk.tree))
        unfound = [module for module in imported if not self._plugin.is_in_project(module)]
        chk.cached_note(1, report.MODULE)(json.dumps(summary._replace(unfound=unfound)))
        del self._notes[chk.path]

    def _skipped_call(self, chk: Checker, call: GroupCall, node: nodes.MemberExpr) -> None:
        if call.is_plain:
            self.plain_call(chk, call, node, place_of(node))

    def plain_call(
        self, chk: Checker, call: GroupCall, node: nodes.MemberExpr, place: Place
    ) -> None:
        assert call.cls
        site = site_for(chk, call, place, self._plugin.session.registry.build.read)
        seen = _Seen(node, call.cls, site, _is_trial(chk))
        notes, key = self._notes.setdefault(chk.path, {}), (node.name, place)
        if key in notes:
            set_text, old = notes[key]
            seen = _reconcile(chk, old, seen)
        else:
            set_text = chk.cached_note(node.line, report.SITE)
        set_text(json.dumps(seen.site))
        notes[key] = set_text, seen


def _is_trial(chk: Checker) -> bool:
    """Tell if mypy is trying types for a lambda's parameters, and may yet settle on others."""
    is_lambda = any(isinstance(scope, nodes.LambdaExpr) for scope in chk.scopes())
    return is_lambda and chk.is_dropping_errors()


def _covers(wide: _Seen, narrow: _Seen) -> bool:
    """Tell if the element class of `wide` is right for the elements of `narrow` too."""
    if wide.site.is_structural or narrow.site.is_structural:
        return False
    return wide.cls in narrow.cls.mro[1:] or (wide.cls is narrow.cls and not wide.site.defined_at)


def _reconcile(chk: Checker, old: _Seen, new: _Seen) -> _Seen:
    """Choose between two answers for one place, which mypy may check more than once."""
    if old.site.problem:
        return old
    if old.site == new.site:
        return new._replace(is_trial=old.is_trial and new.is_trial)
    # For each value of a constrained type variable, mypy checks a copy of the function.
    if old.node is new.node and not chk.is_trying_union_items():
        if old.is_trial or new.is_trial:
            return new if old.is_trial else old
        # mypy checks a loop or a `finally` once for each of several paths into it. The widest
        # element type is right for all of them.
        for wide, narrow in (old, new), (new, old):
            if _covers(wide, narrow):
                return wide
    problem = (
        f'it has two element types here, "{old.label}" and "{new.label}"; declare the '
        'receiver with one, or make it a "Swarm", which knows its own'
    )
    return new._replace(site=new.site._replace(problem=problem))
