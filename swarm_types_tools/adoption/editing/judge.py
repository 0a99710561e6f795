"""What speaks against a plan: an edit that cannot be made, or an error that mypy did not have."""

import ast
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from ...trouble import Trouble
from ..plan import Plan, Unsafe
from ..program import Program, Routine, Source, syntax
from ..program.loading import ANYTHING, Request
from . import edit, trial
from .trial import Error

_IMPORT_CODES = "import-not-found", "import-untyped"
Lines = dict[tuple[str, int], Routine]
"""For a path and a line, the moved routine that stands there."""
Kind = tuple[Routine | str, str]
"""What stays the same of an error after a move: its routine or file, and its bare text."""


class Objection(NamedTuple):
    reason: str
    path: str = ""
    routine: Routine | None = None
    """The moved routine that the error lies in."""


class Judge:
    def __init__(self, request: Request, program: Program) -> None:
        self._request = request
        self._program = program
        # mypy neither reads nor trusts its cache for a module whose text it is given. So a file
        # that one trial has edited must be given in all later ones.
        self._texts = dict.fromkeys(program.unparsed, ANYTHING)
        self._passed: dict[Source, bytes] = {}

    def objections(self, plan: Plan) -> list[Objection]:
        try:
            contents = edit.edited(self._program, plan)
        except Unsafe as reason:
            return [Objection(str(reason))]
        if not contents or contents == self._passed:
            return []
        found = list(self._new_errors(plan, contents))
        if not found:
            self._passed = contents
        return found

    def _new_errors(self, plan: Plan, contents: dict[Source, bytes]) -> Iterator[Objection]:
        self._texts |= {source.path: source.text for source in contents}
        texts = {source.path: decode_source(data) for source, data in contents.items()}
        errors = self._errors(self._texts | texts)
        if not errors:
            return
        old_lines, new_lines = _lines_before(plan), _lines_after(plan, contents)
        before = self._errors_before
        # A module that mypy has no types for is no worse for being imported in one more file.
        untyped = {error.text for error in before if error.code in _IMPORT_CODES}
        known = Counter(_kind(error, old_lines) for error in before if error.text not in untyped)
        for error in errors:
            if error.text in untyped:
                continue
            kind = _kind(error, new_lines)
            known[kind] -= 1
            if known[kind] < 0:
                reason = f"mypy would report in {error}"
                yield Objection(reason, error.path, new_lines.get((error.path, error.line)))

    @cached_property
    def _errors_before(self) -> list[Error]:
        return self._errors(self._texts)

    def _errors(self, texts: dict[str, str]) -> list[Error]:
        """Run mypy in a process of its own, as it never gives back all the memory of a run."""
        assert self._request.scratch
        file = Path(self._request.scratch, "trial.json")
        file.write_text(json.dumps([self._request, texts]), "ascii")
        command = sys.executable, "-P", "-m", trial.__name__, str(file)
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode:
            raise Trouble(f"mypy has failed, so no file has changed:\n{done.stdout}{done.stderr}")
        return [Error(*row) for row in json.loads(file.read_text("ascii"))]


def _kind(error: Error, lines: Lines) -> Kind:
    place = lines.get((error.path, error.line), error.path)
    return place, re.sub(r'\d+|"[^"]*"', "", error.text)


def _lines_before(plan: Plan) -> Lines:
    return {
        (routine.source.path, line): routine
        for routine in plan.moves
        for part in routine.parts
        for line in syntax.lines(part)
    }


def _lines_after(plan: Plan, contents: Mapping[Source, bytes]) -> Lines:
    modules = {source: ast.parse(data) for source, data in contents.items()}
    found: Lines = {}
    for routine, move in plan.moves.items():
        home = move.target or routine.owner
        source = (home or routine).source
        block = modules[source].body
        if home:
            block = next(_named(block, {home.name})).body
        for part in _named(block, {one.attribute for one in (move.heading, *move.aliases)}):
            found |= {(source.path, line): routine for line in syntax.lines(part)}
    return found


def _named(block: list[ast.stmt], names: set[str]) -> Iterator[syntax.Scope]:
    return (line for line in block if isinstance(line, syntax.Scope) and line.name in names)
