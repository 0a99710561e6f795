"""`swarm-types migrate`: carry out the plan, and say what has moved and why the rest stays."""

import argparse
import sys
from tempfile import TemporaryDirectory

from .. import edits
from . import report, requires_python
from .editing import edit, emptied
from .engine import analyse
from .program.loading import Request


def main(arguments: argparse.Namespace) -> int:
    with TemporaryDirectory() as scratch:
        request = Request(arguments.paths, arguments.config_file, scratch)
        analysis = analyse(request, scratch, is_lenient=True)
    program, _, plan = analysis
    contents = edit.edited(program, plan)
    deleted = emptied.needless_files(program, contents)
    changes = [
        edits.Edit(source.path, source.data, None if source in deleted else content)
        for source, content in sorted(contents.items(), key=lambda pair: pair[0].path)
    ]
    if arguments.diff:
        sys.stdout.buffer.writelines(edits.diff(changes))
    else:
        edits.write(changes)

    lines = report.lines(analysis, deleted, is_trial=arguments.diff)
    print(*lines, sep="\n", file=sys.stderr if arguments.diff else sys.stdout)
    for error in program.unparsed.values():
        print(error, file=sys.stderr)
    for warning in requires_python.warnings(arguments.paths) if plan.moves else ():
        print(warning, file=sys.stderr)
    return 2 if program.unparsed else 0
