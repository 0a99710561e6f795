"""`swarm-types explain`: list each call on a plain collection, and what decides its method."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..folders import real_file
from .frontend.check import Check
from .frontend.overrides import Overrides
from .frontend.run import Mode
from .frontend.watch import Watch
from .plans.plan import AnySite, FilePlan, Request, UntypedSite, shown


class Call(NamedTuple):
    """One entry of the output. The fields are the keys in JSON."""

    file: str
    line: int
    name: str
    decided_by: str
    """The declared "type", the "cls" of a classmethod, or the "elements"."""
    element: str | None = None
    method: str | None = None
    passes_over: tuple[str, ...] = ()
    reason: str | None = None

    def __str__(self) -> str:
        start = f'{self.file}:{self.line}: "{self.name}"'
        if self.decided_by == "elements":
            return f"{start} is decided by the elements, as {self.reason}"
        if self.decided_by == "cls":
            return f"{start} runs {self.method} or an override, as {self.reason}"
        passed = f", and passes over {', '.join(self.passes_over)}" if self.passes_over else ""
        return f"{start} runs {self.method}, as {self.reason}{passed}"


def main(arguments: Namespace) -> int:
    calls: list[Call] = []
    errors: list[str] = []
    for check, files in _checks(arguments.paths):
        overrides = Overrides(check.run)
        for path, planned in files.items():
            calls += [_explained(shown(path), site, overrides) for site in _in_order(planned)]
            errors += [*planned.errors, *planned.blockers]
    calls.sort(key=lambda call: (call.file, call.line))
    undecided = sum(call.decided_by == "elements" for call in calls)
    if arguments.format == "json":
        print(json.dumps({"calls": [call._asdict() for call in calls]}, indent=2))
    else:
        total = f"{len(calls)} call{'s' * (len(calls) != 1)}"
        print(*calls, f"{total} on plain collections; the elements decide {undecided}", sep="\n")
    for line in errors:
        print(line, file=sys.stderr)
    return 2 if errors else int(arguments.check and undecided > 0)


def _checks(paths: list[str]) -> Iterator[tuple[Check, dict[str, FilePlan]]]:
    """Yield each check that the compiler would make of `paths`, with the plans of their files."""
    # With a cache, mypy would not load the classes that may override a method.
    request = Request(paths, is_lenient=True, keeps_cache=False)
    check = Check(request, Watch())
    check.refuse_ambiguous_imports()
    named = {real_file(source.path): source.module for source in check.run.starts if source.path}
    yield check, {path: planned for path, planned in check.files().items() if path in named}
    # mypy reads a stub in place of the file beside it.
    stubs = {path[:-1]: module for path, module in named.items() if path.endswith(".pyi")}
    if behind := {path: module for path, module in stubs.items() if Path(path).is_file()}:
        check = Check(request._replace(paths=(), extra=behind), Watch(), Mode.STUBBED)
        yield check, {path: planned for path, planned in check.files().items() if path in behind}


def _in_order(planned: FilePlan) -> list[AnySite]:
    return sorted(planned.sites, key=lambda site: site.end)


def _explained(file: str, site: AnySite, overrides: Overrides) -> Call:
    call = Call(file, site.end[0], site.name, "elements")
    if isinstance(site, UntypedSite):
        return call._replace(reason=site.why)
    element = site.element.rpartition(".")[2].partition("@")[0]
    method, below = overrides.of(site)
    call = call._replace(decided_by="type", element=element, method=method)
    if site.is_on_cls:
        return call._replace(reason=f'the element type is "{site.qualname}"', decided_by="cls")
    if site.is_structural:
        return call._replace(reason=f'the element type fits "{element}"', passes_over=below)
    return call._replace(reason=f'the element type is "{element}"', passes_over=below)
