"""`swarm-types stubs`: describe a project's group methods to checkers that load no plugin."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from .. import typeshed
from ..hosts import LIBRARY_HOSTS
from . import file, layout, members, placement
from .imports import Imports
from .placement import Placement
from .program import analyse


class Stub(NamedTuple):
    text: str
    methods: int
    warnings: list[str]
    has_library_hosts: bool


def describe(paths: Sequence[str], *, is_plain: bool) -> Stub:
    program = analyse(paths, surveys=is_plain)
    imports = Imports(program.result)
    found = members.collect(program, imports)
    placements = placement.place(program, found) if is_plain else {}
    header = file.HEADER + file.PLAIN if is_plain else file.HEADER
    warnings = [_warning(name, placed) for name, placed in placements.items() if placed.lacking]
    used = {host.base for placed in placements.values() for host in placed.hosts}
    has_library_hosts = any(host.base in used for host in LIBRARY_HOSTS)
    text = header + layout.source(found, placements, imports, program.registry)
    return Stub(text, len(found), warnings, has_library_hosts)


def main(arguments: argparse.Namespace) -> int:
    old = file.read()
    copy = typeshed.Copy() if arguments.plain else None
    # A stub keeps its plain mode, so that `--check` without `--plain` passes in CI, which has no
    # use for the copy of typeshed.
    is_plain = arguments.plain or file.is_plain(old or "")
    new = describe(arguments.paths, is_plain=is_plain)
    state = "missing" if old is None else None if file.are_alike(old, new.text) else "stale"
    count = f"{new.methods} group method{'' if new.methods == 1 else 's'}"

    if state and not arguments.check:
        file.write(new.text)
    print(_report(file.PATH.as_posix(), state, count, is_check=arguments.check))
    if copy:
        if copy.state and not arguments.check:
            copy.write()
        print(_report(typeshed.PATH.as_posix(), copy.state, copy.origin, is_check=arguments.check))
    if arguments.check:
        return 1 if state or (copy and copy.state) else 0

    for warning in new.warnings:
        print(warning)
    if copy:
        print(copy.advice(has_library_hosts=new.has_library_hosts))
    elif old is None:
        print('pyright and pyrefly find it; ty needs extra-paths = ["typings"] in its settings')
    return 0


def _report(path: str, state: str | None, detail: str, *, is_check: bool) -> str:
    if not state:
        return f"{path} is up to date ({detail})"
    if is_check:
        return f"{path} is {state}; to write it, run this command without --check"
    return f"Wrote {path} ({detail})"


def _warning(name: str, placed: Placement) -> str:
    *others, last = (host.name for host in placed.lacking)
    hosts = f"{', '.join(others)} or {last}" if others else last
    if not placed.hosts:
        hosts = "any plain collection"
    more = f" (one of {len(placed.reasons)} reasons)" if placed.reasons[1:] else ""
    return (
        f'Editors will not find "{name}" on {hosts}, as {placed.reasons[0]}{more}; '
        "call it on a swarm or its class there, or give it another name"
    )
