"""`swarm-types scan`: print the findings, and the share of the code that `migrate` would move."""

import argparse
import json
import sys
from tempfile import TemporaryDirectory

from . import advice
from .advice import counted
from .engine import Analysis, analyse
from .findings import Finding
from .plan import Plan
from .program import Routine
from .program.loading import Request


def main(arguments: argparse.Namespace) -> int:
    request = Request(arguments.paths, arguments.config_file)
    with TemporaryDirectory() as scratch:
        analysis = analyse(request, scratch, is_lenient=False)
    print(_as_json(analysis) if arguments.format == "json" else _as_text(analysis))
    for line in analysis.program.unparsed.values():
        print(line, file=sys.stderr)
    if analysis.program.unparsed:
        return 2
    return 1 if analysis.findings else 0


def _as_text(analysis: Analysis) -> str:
    program, findings, plan = analysis
    lines = [
        f"{finding.file}:{finding.line}: {advice.message(finding, plan)}  [{finding.code}]"
        for finding in findings
    ]
    found = f"{counted(len(findings), 'finding')} in {counted(len(program.sources), 'file')}"
    size = f"{analysis.moved_lines} of {counted(program.lines, 'line')} ({analysis.share:.1%})"
    return "\n".join([*lines, f"{found}; {size} could move to group methods"])


def _as_json(analysis: Analysis) -> str:
    report = {
        "findings": [_finding(finding, analysis.plan) for finding in analysis.findings],
        "files": len(analysis.program.sources),
        "lines": analysis.program.lines,
        "movable_lines": analysis.moved_lines,
        "share": analysis.share,
    }
    return json.dumps(report, indent=2)


def _finding(finding: Finding, plan: Plan) -> dict[str, object]:
    return {
        "file": finding.file,
        "line": finding.line,
        "code": finding.code,
        "name": finding.name,
        "element": finding.element.fullname,
        "message": advice.message(finding, plan),
        "moves": [_move(routine, plan) for routine in advice.in_order(finding)],
    }


def _move(routine: Routine, plan: Plan) -> dict[str, object]:
    move = plan.moves.get(routine)
    return {
        "name": routine.name,
        "line": routine.line,
        "lines": routine.lines,
        "form": advice.form(move) if move else None,
        "reason": plan.left.get(routine),
    }
