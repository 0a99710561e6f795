"""The command line of the benchmarks, which prints each section of figures."""

import argparse
import platform

from mypy.version import __version__ as mypy_version

from . import (
    calls,
    chains,
    checking,
    extensions,
    footprint,
    migrating,
    rivals,
    scopes,
    starting,
    untyped,
)

SECTIONS = {
    "calls": calls,
    "untyped": untyped,
    "chains": chains,
    "extensions": extensions,
    "scopes": scopes,
    "rivals": rivals,
    "footprint": footprint,
    "checking": checking,
    "starting": starting,
    "migrating": migrating,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="swarm-types run -m benchmarks")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="may be repeated")
    sections = parser.parse_args().only or SECTIONS
    if not calls.is_compiled():
        parser.exit(2, f"The benchmark measures compiled calls, so start it with: {parser.prog}\n")
    print(f"Python {platform.python_version()}, mypy {mypy_version}, {platform.machine()}")
    for name in sections:
        print(f"\n{name}")
        for row in SECTIONS[name].rows():
            print(f"  {row}", flush=True)


main()
