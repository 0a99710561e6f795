"""The plugin as the compiler runs it: it records each call that needs compiling.

A site travels as a mypy note. mypy caches a module's notes, and drops them exactly when it
must check the module again, so there is no second cache to fall out of step.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

from mypy import nodes
from mypy.errorcodes import ErrorCode
from mypy.options import Options
from mypy.plugin import ReportConfigContext

from swarm_types import __version__
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.library import Files
from swarm_types_mypy.internals.messages import Message
from swarm_types_mypy.plugin import SwarmPlugin
from swarm_types_mypy.uses.calls import GroupCall, class_parameter
from swarm_types_mypy.uses.listener import Listener

from ...folders import is_installed
from ..plan import Site, digest

_SITE = ErrorCode("swarm-site", "A call to compile; the text is its site", "swarm-types")
_FAILED = ErrorCode("swarm-failed", "A call with an error; the text is its code", "swarm-types")


class Report(NamedTuple):
    """What mypy has said of one file."""

    sites: list[Site]
    messages: list[Message]
    failed_calls: list[Message]
    """Those of `messages` that leave a call uncompiled, and so count even where others do not."""


def sort_out(said: list[Message]) -> Report:
    recorded = [json.loads(note.text) for note in said if note.code == _SITE.code]
    failed = {(note.line, note.text) for note in said if note.code == _FAILED.code}
    messages = [message for message in said if message.code not in (_SITE.code, _FAILED.code)]
    return Report(
        [Site(tuple(end), *rest) for end, *rest in recorded],
        messages,
        [message for message in messages if (message.line, message.code) in failed],
    )


class RecordingPlugin(SwarmPlugin):
    def __init__(self, options: Options, files: Files) -> None:
        super().__init__(options, _Recorder())
        self._files = files

    def report_config_data(self, ctx: ReportConfigContext) -> object:
        super().report_config_data(ctx)
        # mypy trusts a file's size and the second it was written; an edit may keep both.
        is_editable = not is_installed(ctx.path) and self._files.isfile(ctx.path)
        return __version__ + (digest(self._files.read(ctx.path)) if is_editable else "")


class _Seen(NamedTuple):
    node: nodes.MemberExpr
    cls: nodes.TypeInfo
    site: Site
    is_trial: bool


class _Recorder(Listener):
    def __init__(self) -> None:
        self._notes: dict[object, tuple[Callable[[str], None], _Seen]] = {}

    def failed_call(self, chk: Checker, context: nodes.Context, code: ErrorCode) -> None:
        chk.cached_note(context.line, _FAILED)(code.code)

    def plain_call(self, chk: Checker, call: GroupCall, node: nodes.MemberExpr) -> None:
        assert call.cls
        seen = _Seen(node, call.cls, _site(chk, call, node), _is_trial(chk))
        place = chk.path, seen.site.end, seen.site.name
        if place in self._notes:
            set_text, old = self._notes[place]
            seen = _reconcile(chk, old, seen)
        else:
            set_text = chk.cached_note(node.line, _SITE)
        set_text(json.dumps(seen.site))
        self._notes[place] = set_text, seen


def _is_trial(chk: Checker) -> bool:
    """Tell if mypy is trying types for a lambda's parameters, and may yet settle on others."""
    is_lambda = any(isinstance(scope, nodes.LambdaExpr) for scope in chk.scopes())
    return is_lambda and chk.is_dropping_errors()


def _site(chk: Checker, call: GroupCall, node: nodes.MemberExpr) -> Site:
    definition, cls = call.definition, call.cls
    assert definition and cls and node.end_line and node.end_column
    end = node.end_line, node.end_column
    is_method = not (definition.is_property or definition.is_extension)
    site = Site(end, definition.name, definition.attribute if is_method else "", "", "")
    if parameter := class_parameter(chk, call.element):
        return site._replace(qualname=parameter.name, defined_at=parameter.line)
    is_here = cls.module_name == chk.tree.fullname
    body = chk.class_body()
    if "@" in cls.fullname or (body and _holds(body, cls)):  # The outer class has no name yet.
        chain = _enclosing(chk, cls, body)
        qualname = ".".join(link.name.partition("@")[0] for link in chain)
        return site._replace(qualname=qualname, defined_at=chain[0].line if is_here else -1)
    qualname = cls.fullname.removeprefix(f"{cls.module_name}.")
    return site._replace(module="" if is_here else cls.module_name, qualname=qualname)


def _enclosing(
    chk: Checker, cls: nodes.TypeInfo, body: nodes.TypeInfo | None
) -> list[nodes.TypeInfo]:
    """Return `cls` after the local classes that it is nested in, up to the one being defined."""
    # mypy lists a local class among the module's names as `Fish@12`, for its line.
    for name, symbol in chk.tree.names.items():
        outer = symbol.node if "@" in name else None
        if isinstance(outer, nodes.TypeInfo) and outer is not body and _holds(outer, cls):
            return [*_enclosing(chk, outer, body), cls]
    return [cls]


def _holds(outer: nodes.TypeInfo, cls: nodes.TypeInfo) -> bool:
    symbol = outer.names.get(cls.name.partition("@")[0])
    is_inside = outer.module_name == cls.module_name and outer.line < cls.line
    return is_inside and symbol is not None and symbol.node is cls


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
        # A loop or a `finally` is checked for several paths into it: the widest covers all.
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
