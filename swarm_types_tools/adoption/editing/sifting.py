"""Keep only the moves after which mypy, with the plugin, reports nothing new."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from ...progress import progress
from ...trouble import Trouble
from ..plan import Plan, Unsafe
from ..program import Program, Routine
from ..program.loading import ANYTHING, Request
from . import edit, trial

Planning = Callable[[Mapping[Routine, str]], Plan]
"""Returns the plan that leaves some routines, each for a reason."""


def sift(request: Request, program: Program, planning: Planning, hoped: Plan) -> Plan:
    """Return `hoped` less the moves that fail. A batch that fails is tried again in halves."""
    judge = _Judge(request, program, hoped)
    left, untried = dict(hoped.left), list(hoped.moves)
    batches = [untried.copy()] if untried else []
    with progress() as show:
        while batches:
            total = len(hoped.moves)
            show(f"{total - len(untried)} of {total} moves tried; type-checking")
            batch = batches.pop()
            later = untried[len(batch) :]
            try:
                judge.check(planning(left | dict.fromkeys(later, "it has not been tried")))
            except Unsafe as reason:
                if len(batch) > 1:
                    batches += batch[len(batch) // 2 :], batch[: len(batch) // 2]
                    continue
                left[batch[0]] = str(reason)
            untried = later
    return planning(left)


class _Judge:
    def __init__(self, request: Request, program: Program, hoped: Plan) -> None:
        self._request = request
        self._program = program
        self._touched = {source.path for source in hoped.sources}
        # mypy neither reads nor trusts its cache for a module whose text it is given. So a file
        # that one trial has edited must be given in all later ones.
        self._texts = dict.fromkeys(program.unparsed, ANYTHING)

    def check(self, plan: Plan) -> None:
        """Raise `Unsafe` if `plan` cannot be carried out, or adds an error."""
        contents = edit.edited(self._program, plan)
        self._texts |= {source.path: source.text for source in contents}
        new = {source.path: decode_source(data) for source, data in contents.items()}
        seen: Counter[tuple[str, str]] = Counter()
        for path, text in self._errors(self._texts | new):
            kind = self._kind(path, text)
            seen[kind] += 1
            if seen[kind] > self._before[kind]:
                raise Unsafe(f"mypy would report in {path}: {text}")

    @cached_property
    def _before(self) -> Counter[tuple[str, str]]:
        return Counter(self._kind(path, text) for path, text in self._errors(self._texts))

    def _kind(self, path: str, text: str) -> tuple[str, str]:
        """Return what stays the same of an error. A move changes its line, names and even file."""
        return "" if path in self._touched else path, re.sub(r'\d+|"[^"]*"', "", text)

    def _errors(self, texts: dict[str, str]) -> list[tuple[str, str]]:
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
        return list(json.loads(file.read_text("ascii")))
