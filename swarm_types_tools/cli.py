"""The command line. A command's module loads only when it runs, so `--help` answers at once."""

import argparse
import io
import os
import sys

from swarm_types import __version__

from .extras import load, require_for
from .trouble import Rejected, Trouble

_MODULES = {
    "init": "init",
    "run": "compiler.run",
    "build": "compiler.build",
    "explain": "compiler.explain",
    "stubs": "editors.stubs",
    "scan": "adoption.scan",
    "migrate": "adoption.migrate",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="swarm-types", description="Group methods for Python.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, takes_paths: bool = True) -> argparse.ArgumentParser:
        sentence = f"{summary[0].upper()}{summary[1:]}."
        added = commands.add_parser(name, help=summary, description=sentence)
        if takes_paths:
            added.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder")
        return added

    init = command("init", "set up the project in this folder", takes_paths=False)
    init.add_argument(
        "--compile",
        action="store_true",
        help="have calls on plain collections compiled, and set up the editors' checkers for them",
    )

    run = command("run", "type-check a program, then run it compiled", takes_paths=False)
    run.usage = "%(prog)s [-h] [--lenient] (SCRIPT | -m MODULE) [ARGUMENT ...]"
    target = run.add_mutually_exclusive_group(required=True)
    target.add_argument("script", nargs="?", metavar="SCRIPT", help="the file to run")
    target.add_argument("-m", dest="module", help="the module to run, as python -m does")

    build = command("build", "type-check code, then write it compiled as plain Python")
    build.add_argument("--out", required=True, metavar="DIR", help="the folder to write to")
    for compiles in run, build:
        compiles.add_argument(
            "--lenient", action="store_true", help="stop only for an error in a group call"
        )

    explain = command("explain", "say which method each call on a plain collection runs")
    explain.add_argument(
        "--check", action="store_true", help="exit 1 if the elements decide any call"
    )

    stubs = command("stubs", "describe group methods to editors, in typings/swarm_groups.pyi")
    stubs.add_argument(
        "--plain",
        action="store_true",
        help="describe calls on plain collections too, and write .swarm-types/typeshed for that",
    )
    stubs.add_argument("--check", action="store_true", help="write nothing; exit 1 if it is stale")

    scan = command("scan", "find code that could be group methods")
    for reports in explain, scan:
        reports.add_argument("--format", choices=["text", "json"], default="text", type=str.lower)

    migrate = command("migrate", "rewrite the code that scan finds as group methods")
    for adopts in scan, migrate:
        adopts.add_argument("--config-file", metavar="FILE", help="mypy's settings, as for mypy")
    for edits in init, migrate:
        edits.add_argument("--diff", action="store_true", help="write nothing; print the changes")
    return parser


def _own_count(argv: list[str]) -> int:
    """Return how many of `argv` are ours: after `run`'s target, the rest are the program's."""
    if argv[:1] != ["run"]:
        return len(argv)
    target = 2 if argv[1:2] == ["--lenient"] else 1
    return target + (2 if argv[target : target + 1] in (["-m"], ["--"]) else 1)


def main() -> int:
    arguments = argparse.Namespace(is_running=False)
    try:
        try:
            return _command(sys.argv[1:], arguments)
        finally:
            if sys.stdout and not arguments.is_running:
                sys.stdout.flush()  # At exit, a failure would print a traceback.
    except (KeyboardInterrupt, OSError) as error:
        if arguments.is_running:  # It is the user's program that has raised this.
            raise
        return _stopped_by(error)


def _command(argv: list[str], arguments: argparse.Namespace) -> int:
    count = _own_count(argv)
    _parser().parse_args(argv[:count], arguments)
    arguments.rest = argv[count:]
    if arguments.command != "run" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Reports quote the user's names.
    try:
        require_for(arguments.command)
        status: int = load(f"{__package__}.{_MODULES[arguments.command]}").main(arguments)
    except Trouble as trouble:
        print(f"swarm-types: error: {trouble}", file=sys.stderr)
        return 2
    except Rejected as rejected:
        print(rejected, file=sys.stderr)
        return rejected.status
    return status


def _stopped_by(error: KeyboardInterrupt | OSError) -> int:
    """Return the exit status: for Ctrl-C and a closed pipe, the one that a shell would report."""
    if isinstance(error, KeyboardInterrupt):
        return 130
    is_closed = isinstance(error, BrokenPipeError)
    if not is_closed:
        print(f"swarm-types: error: {error}", file=sys.stderr, flush=True)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in 1, 2:  # Python tries the unwritten output again at exit.
        os.dup2(nowhere, descriptor)
    return 141 if is_closed else 2
