"""The plugin as the compiler runs it: it records each call that needs compiling.

A site travels as a mypy note. mypy caches a module's notes, and drops them exactly when it
must check the module again, so there is no second cache to fall out of step.
"""

import json
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

from mypy import nodes
from mypy.errorcodes import UNUSED_IGNORE, ErrorCode
from mypy.options import Options
from mypy.plugin import ReportConfigContext

from swarm_types import __version__
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.library import Files, is_typeshed
from swarm_types_mypy.internals.messages import Message
from swarm_types_mypy.model.places import Place
from swarm_types_mypy.plugin import SwarmPlugin
from swarm_types_mypy.uses.calls import GroupCall
from swarm_types_mypy.uses.listener import Listener

from ..plans.inputs import digest
from ..plans.plan import Site
from . import hidden
from .extents import Extent, Extents, about_calls
from .naming import site_for

_SITE = ErrorCode("swarm-site", "A call to compile; the text is its site", "swarm-types")
_CALL = ErrorCode("swarm-call", "Any group call; the text is its extent", "swarm-types")
_DOUBT = ErrorCode("swarm-doubt", "What may be a group call; the text says why", "swarm-types")
# These messages are never printed. "Unused ignore" is among them because no call gets the
# swarm-plain-call note here, so a comment that hides that note would be reported.
_UNSAID = _SITE.code, _CALL.code, _DOUBT.code, UNUSED_IGNORE.code


class Report(NamedTuple):
    """What mypy has said of one file."""

    sites: list[Site]
    messages: list[Message]
    failed_calls: list[Message]
    """Those of `messages` that are about a group call, and so count even where others do not."""
    hidden: list[hidden.Doubt]


def sort_out(said: list[Message]) -> Report:
    def recorded(code: ErrorCode) -> Iterator[Any]:
        return (json.loads(note.text) for note in said if note.code == code.code)

    messages = [message for message in said if message.code not in _UNSAID]
    has_errors = any(message.is_error for message in messages)
    extents = [Extent(*map(tuple, fields)) for fields in recorded(_CALL)] if has_errors else []
    return Report(
        [Site(tuple(end), *rest) for end, *rest in recorded(_SITE)],
        messages,
        about_calls(messages, extents),
        [hidden.Doubt(*fields) for fields in recorded(_DOUBT)],
    )


class RecordingPlugin(SwarmPlugin):
    def __init__(self, options: Options, files: Files, *, seeks_hidden: bool) -> None:
        super().__init__(options, _Recorder(seeks_hidden), is_needed=seeks_hidden)
        self._files = files

    def report_config_data(self, ctx: ReportConfigContext) -> object:
        super().report_config_data(ctx)
        # mypy takes a file for unchanged if its size and its time in seconds are the same. An edit
        # may keep both, so we add a digest.
        may_change = not is_typeshed(ctx.path) and self._files.isfile(ctx.path)
        return __version__ + (digest(self._files.read(ctx.path)) if may_change else "")


class _Seen(NamedTuple):
    node: nodes.MemberExpr
    cls: nodes.TypeInfo
    site: Site
    is_trial: bool


class _Recorder(Listener):
    def __init__(self, seeks_hidden: bool) -> None:
        self.hears_every_module = seeks_hidden
        self._notes: dict[object, tuple[Callable[[str], None], _Seen]] = {}
        self._extents = Extents()

    def group_call(self, chk: Checker, node: nodes.MemberExpr) -> None:
        if extent := self._extents.first_of(chk, node):
            chk.cached_note(node.line, _CALL)(json.dumps(extent))

    def module_checked(self, chk: Checker, group_names: Container[str]) -> None:
        for doubt in set(hidden.doubts(chk, group_names)) if self.hears_every_module else ():
            chk.cached_note(doubt.line, _DOUBT)(json.dumps(doubt))

    def plain_call(
        self, chk: Checker, call: GroupCall, node: nodes.MemberExpr, place: Place
    ) -> None:
        assert call.cls
        seen = _Seen(node, call.cls, site_for(chk, call, place), _is_trial(chk))
        key = chk.path, place, seen.site.name
        if key in self._notes:
            set_text, old = self._notes[key]
            seen = _reconcile(chk, old, seen)
        else:
            set_text = chk.cached_note(node.line, _SITE)
        set_text(json.dumps(seen.site))
        self._notes[key] = set_text, seen


def _is_trial(chk: Checker) -> bool:
    """Tell if mypy is trying types for a lambda's parameters, and may yet settle on others."""
    is_lambda = any(isinstance(scope, nodes.LambdaExpr) for scope in chk.scopes())
    return is_lambda and chk.is_dropping_errors()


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
            if wide.cls in narrow.cls.mro[1:] or (
                wide.cls is narrow.cls and not wide.site.defined_at
            ):
                return wide
    problem = (
        f'it has two element types here, "{old.cls.name}" and "{new.cls.name}"; declare the '
        'receiver with one, or make it a "Swarm", which knows its own'
    )
    return new._replace(site=new.site._replace(problem=problem))
