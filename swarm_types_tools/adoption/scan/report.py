"""The findings, and the share of the code that could move, as text or JSON."""

import json
from collections.abc import Sequence

from .findings import Finding
from .program import Source


def write(findings: Sequence[Finding], sources: Sequence[Source], form: str) -> None:
    movable = sum(move.lines for finding in findings for move in finding.moves)
    lines = sum(source.lines for source in sources)
    share = movable / (lines or 1)
    if form == "json":
        listed = [
            each._asdict() | {"moves": [move._asdict() for move in each.moves]} for each in findings
        ]
        totals = {"files": len(sources), "lines": lines, "movable_lines": movable, "share": share}
        print(json.dumps({"findings": listed, **totals}, indent=2))
        return
    for each in findings:
        print(f"{each.file}:{each.line}: {each.message}  [{each.code}]")
    print(
        f"{_counted(len(findings), 'finding')} in {_counted(len(sources), 'file')}; "
        f"{movable} of {_counted(lines, 'line')} ({share:.1%}) could move to group methods"
    )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
