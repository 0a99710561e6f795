"""Keep only the moves after which mypy, with the plugin, reports nothing new."""

import re
from collections import Counter
from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path

from swarm_types_mypy.internals.messages import Message
from swarm_types_mypy.plugin import SwarmPlugin

from ...project import Project
from ...trouble import Rejected
from . import edit
from .moves import Left, Move, Unsafe, left

_ANYTHING = "from typing import Any\ndef __getattr__(name: str) -> Any: ..."
"""Stands in for a file with a syntax error, at which mypy would stop."""


class Verifier:
    def __init__(self, project: Project, unparsed: Sequence[Path]) -> None:
        self._project = project
        self._texts = dict.fromkeys(unparsed, _ANYTHING)
        self._before: Counter[tuple[str, str | None, str]] = Counter()
        project.options.pretty = False
        project.options.many_errors_threshold = -1

    def sift(self, moves: Sequence[Move]) -> tuple[list[Move], list[Left]]:
        """Return the moves that pass, and the others with their reasons."""
        # mypy neither reads nor trusts its cache for a module whose text it is given.
        self._texts |= {module.path: module.text for move in moves for module in move.modules}
        self._before.update(_kind(*error) for error in self._errors({}, "Type-checking"))
        kept: list[Move] = []
        dropped: list[Left] = []
        pending = [list(moves)]
        while pending:
            label = f"{len(kept) + len(dropped)} of {len(moves)} moves tried; type-checking"
            batch = pending.pop()
            try:
                self._try([*kept, *batch], label)
                kept += batch
            except Unsafe as reason:
                if len(batch) == 1:
                    dropped.append(left(batch[0].owner, batch[0].name, reason))
                else:
                    pending += batch[len(batch) // 2 :], batch[: len(batch) // 2]
        return kept, dropped

    def _try(self, moves: Sequence[Move], label: str) -> None:
        texts = {module.path: decode_source(data) for module, data in edit.edited(moves).items()}
        try:
            errors = self._errors(texts, label)
        except Rejected as rejected:
            raise Unsafe(f"mypy would stop at {str(rejected).splitlines()[0]}") from None
        known = self._before.copy()
        for path, error in errors:
            known[_kind(path, error)] -= 1
            if known[_kind(path, error)] < 0:
                raise Unsafe(f"mypy would report in {path}: {error.text}  [{error.code}]")

    def _errors(self, edited: dict[Path, str], label: str) -> list[tuple[str, Message]]:
        project, by_path = self._project, self._texts | edited
        texts = {
            source: by_path[path]
            for source in project.sources
            if (path := Path(source.path or "")) in by_path
        }
        plugin = SwarmPlugin(project.options)
        result = project.check(plugin, cache="migrate", texts=texts, label=label)
        return [
            (message.path or path, message)
            for path, messages in result.messages()
            for message in messages
            if message.is_error
        ]


def _kind(path: str, error: Message) -> tuple[str, str | None, str]:
    """Return what stays the same of an error when lines shift, as its text may name one."""
    return path, error.code, re.sub(r"\d+", "", error.text)
