"""`swarm-types scan`: find code that could be group methods.

`analysis` runs mypy. `functions`, `classes` and `calls` each find one kind of code, `subject`
and `constraints` rule out what should not or cannot change, and `forms` words the suggestions.
"""

import argparse

from . import calls, classes, functions, report
from .analysis import analyse
from .constraints import Constraints
from .forms import Forms


def main(arguments: argparse.Namespace) -> int:
    program, plain_calls = analyse(arguments.paths)
    constraints, forms = Constraints(program), Forms(program)
    findings = [
        finding
        for source in program.sources
        for finding in sorted(
            [
                *functions.find(program, source, constraints, forms),
                *classes.find(program, source, constraints, forms),
                *calls.find(source, plain_calls),
            ],
            key=lambda each: each.line,
        )
    ]
    report.write(findings, program.sources, arguments.format)
    return int(bool(findings))
