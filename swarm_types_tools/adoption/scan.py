"""`swarm-types scan`: print the findings, and the share of the code that could move."""

import argparse
import json
import sys

from .engine import analyse
from .findings import Finding


def main(arguments: argparse.Namespace) -> int:
    program, findings = analyse(arguments.paths)
    findings.sort(key=lambda finding: (finding.file, finding.line))
    movable = sum(move.routine.lines for finding in findings for move in finding.moves)
    files, lines = len(program.sources), sum(source.lines for source in program.sources)
    share = movable / (lines or 1)
    if arguments.format == "json":
        totals = {"files": files, "lines": lines, "movable_lines": movable, "share": share}
        print(json.dumps({"findings": list(map(_as_json, findings)), **totals}, indent=2))
    else:
        for finding in findings:
            print(f"{finding.file}:{finding.line}: {finding.message}  [{finding.code}]")
        size = f"{movable} of {counted(lines, 'line')} ({share:.1%}) could move to group methods"
        print(f"{counted(len(findings), 'finding')} in {counted(files, 'file')}; {size}")
    for line in program.unparsed.values():
        print(line, file=sys.stderr)
    return 2 if program.unparsed else int(bool(findings))


def _as_json(finding: Finding) -> dict[str, object]:
    keys = "file", "line", "code", "name", "element", "message"
    forms = sorted(((move.routine, move.form) for move in finding.moves), key=lambda f: f[0].line)
    moves = [{"name": r.name, "line": r.line, "lines": r.lines, "form": form} for r, form in forms]
    return {key: getattr(finding, key) for key in keys} | {"moves": moves}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
