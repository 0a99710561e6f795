"""`swarm-types migrate`: make each move of the findings, or say why it stays."""

import argparse
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from .. import edits
from . import requires_python
from .editing import edit, verify
from .engine import analyse
from .findings import Finding, Move
from .scan import counted

_CLOSING = """\
The migrated code needs swarm-types and its mypy plugin, which "swarm-types init" sets up.
No migration can keep these, so run your tests:
- Code that inspects a class, as dir(), __mro__ and __qualname__ do, sees the changes.
- A swarm has every group method of its element class, and lets a group property be set.
- A group call takes two frames of the stack, so a deep recursion ends sooner.
- Code outside the given paths was not read. It cannot reach a moved method through super()."""


def main(arguments: argparse.Namespace) -> int:
    with TemporaryDirectory() as scratch:
        program, findings = analyse(arguments.paths, scratch)
        planned = [move for finding in findings for move in finding.moves if not move.obstacle]
        moves = verify.sift(planned, arguments.paths, list(program.unparsed), scratch)
    contents = edit.edited(moves).items()
    changes = sorted(edits.Edit(source.path, source.data, new) for source, new in contents)
    if arguments.diff:
        sys.stdout.buffer.writelines(edits.diff(changes))
    else:
        edits.write(changes)
    notes = sorted(note for finding in findings for note in _notes(finding, arguments.diff))
    report = [f"{path}:{line}: {text}" for path, line, text in notes]
    moved = sum(move.routine.lines for move in moves)
    lines = sum(source.lines for source in program.sources)
    verb, count = "Would move" if arguments.diff else "Moved", counted(len(moves), "method")
    share = f"{moved} of {lines} lines ({moved / (lines or 1):.1%})"
    report.append(f"{verb} {count}, {share}; left {len(notes) - len(moves)}")
    report += [_CLOSING] * bool(moves)
    print(*report, sep="\n", file=sys.stderr if arguments.diff else sys.stdout)
    warnings = requires_python.warnings(arguments.paths if moves else [])
    sys.stderr.writelines(f"{line}\n" for line in [*program.unparsed.values(), *warnings])
    return 2 if program.unparsed else 0


def _notes(finding: Finding, is_trial: bool) -> Iterator[tuple[str, int, str]]:
    for move in finding.moves:
        yield finding.file, move.routine.line, _outcome(move, is_trial)
    for method, reason in finding.staying:
        yield finding.file, method.line, f"left {method.label}: {reason}"
    if not finding.moves:
        yield finding.file, finding.line, f"left the call of {finding.name}: it needs compiling"


def _outcome(move: Move, is_trial: bool) -> str:
    moved, marked = ("would move", "would mark") if is_trial else ("moved", "marked")
    if move.obstacle:
        return f"left {move.routine.label}: {move.obstacle}"
    if not move.target:
        return f"{marked} {move.routine.label} as a group method, which allows {move.new_call}"
    aliases = "".join(f', with its alias "{alias}"' for alias in move.aliases)
    return f"{moved} {move.routine.label} to {move.element.name}.{move.attribute}{aliases}"
