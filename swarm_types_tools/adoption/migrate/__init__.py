"""`swarm-types migrate`: rewrite static helpers and list subclasses as group methods.

`survey` plans moves from the syntax, `verify` drops those that mypy objects to, and `edit`
carries out the rest.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ...progress import progress
from ...project import Project
from . import edit, sources, write
from .moves import ListMove, Move
from .survey import Survey, survey
from .verify import Verifier


def main(arguments: argparse.Namespace) -> int:
    project = Project(arguments.paths)
    with progress() as show:
        found = survey(sources.find(project, arguments.paths), show)
    if found.moves:
        with TemporaryDirectory() as folder:  # A trial must leave nothing in the project.
            project.cache_folder = Path(folder)
            # mypy leaves its database open, and Windows removes no file that is open.
            project.options.sqlite_cache = False
            found.moves, dropped = Verifier(project, list(found.unparsed)).sift(found.moves)
        found.left += dropped
    contents = edit.edited(found.moves)
    if arguments.diff:
        sys.stdout.buffer.writelines(write.diff(contents))
    else:
        write.write(contents)
    for line in found.unparsed.values():
        print(line, file=sys.stderr)
    for line in _report(found, arguments.diff):
        print(line, file=sys.stderr if arguments.diff else sys.stdout)
    return 2 if found.unparsed else 0


def _report(found: Survey, is_trial: bool) -> Iterator[str]:
    moved, marked = ("would move", "would mark") if is_trial else ("moved", "marked")
    notes = [(each.path, each.line, f"left {each.subject}: {each.reason}") for each in found.left]
    for move in found.moves:
        if isinstance(move, ListMove):
            text = f"{moved} {move.subject} to {move.element.name}.{move.attribute}"
            text += "".join(f', with its alias "{alias}"' for alias in move.aliases)
        else:
            text = f"{marked} {move.subject} as a group method"
        notes.append((str(move.owner.module.path), move.line, text))
    for path, line, text in sorted(notes):
        yield f"{path}:{line}: {text}"
    count, lines = len(found.moves), sum(map(_lines, found.moves))
    yield (
        f"{moved.capitalize()} {count} method{'s' * (count != 1)}, {lines} of {found.lines} lines "
        f"({lines / (found.lines or 1):.1%}); left {len(found.left)}"
    )
    if found.moves:
        yield 'The migrated code needs swarm-types, and mypy needs plugins = ["swarm_types.mypy"]'


def _lines(move: Move) -> int:
    return sum((part.end_lineno or 0) - part.lineno + 1 for part in move.owner.methods[move.name])
