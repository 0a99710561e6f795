"""Keep only the moves after which mypy, with the plugin, reports nothing new."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path

from ...progress import progress
from ...trouble import Trouble
from ..findings import Move, Unsafe
from ..program.loading import ANYTHING
from . import edit, trial


def sift(moves: list[Move], paths: Sequence[str], unparsed: list[str], scratch: str) -> list[Move]:
    """Return the moves that pass. Each of the others gets mypy's error as its obstacle."""
    # mypy neither reads nor trusts its cache for a module whose text it is given.
    texts = {source.path: source.text for move in moves for source in move.sources}
    texts |= dict.fromkeys(unparsed, ANYTHING)
    kept: list[Move] = []
    pending, tried = [moves] * bool(moves), 0
    with progress() as show:
        show("Type-checking")
        before = Counter(map(_kind, _errors(paths, texts, scratch) if moves else ()))
        while pending:
            show(f"{tried} of {len(moves)} moves tried; type-checking")
            batch, known = pending.pop(), before.copy()
            try:
                edited = edit.edited([*kept, *batch])
                new = {source.path: decode_source(data) for source, data in edited.items()}
                for error in _errors(paths, texts | new, scratch):
                    known[_kind(error)] -= 1
                    if known[_kind(error)] < 0:
                        raise Unsafe(f"mypy would report in {error}")
                kept += batch
            except Unsafe as reason:
                if len(batch) > 1:
                    pending += batch[len(batch) // 2 :], batch[: len(batch) // 2]
                    continue
                batch[0].obstacle = str(reason)
            tried += len(batch)
    return kept


def _errors(paths: Sequence[str], texts: dict[str, str], scratch: str) -> list[str]:
    """Run mypy in a process of its own, as it never gives back all the memory of a run."""
    file = Path(scratch, "trial.json")
    file.write_text(json.dumps([paths, texts]), "ascii")
    command = sys.executable, "-P", "-m", trial.__name__, str(file)
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise Trouble(f"mypy has failed, so no file has changed:\n{done.stdout}{done.stderr}")
    return list(json.loads(file.read_text("ascii")))


def _kind(error: str) -> tuple[str, str]:
    """Return what stays the same of an error after a move, which changes lines and names."""
    path, _, text = error.partition(": ")
    return path, re.sub(r'\d+|"[^"]*"', "", text)
