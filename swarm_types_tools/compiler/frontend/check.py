"""Type-check a program, and find the call sites and the errors of each file."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...trouble import Rejected, Trouble
from ..plans.inputs import digest
from ..plans.plan import FilePlan, Request, packed
from .attributes import UNCHECKED
from .isolation import Isolation
from .report import NOTHING, Summary
from .run import Mode, Run
from .sites import Sites, sites_of
from .vocabulary import Vocabulary, vocabulary_of
from .watch import Watch


class Check:
    """What a run of mypy means for each file. The keys of its tables are real paths."""

    def __init__(self, request: Request, watch: Watch, mode: Mode = Mode.PROGRAM) -> None:
        self.run = run = Run(request, watch, mode)
        self._lines: dict[tuple[str, bool], list[str]] = {}
        self._sites: dict[str, Sites] = {}
        self._vocabulary = Vocabulary([], [])
        if mode is not Mode.CONFIGURED:
            self._vocabulary = vocabulary_of(run, watch)
            if again := self._outdated_modules():
                reached = set(run.modules)
                run.repeat(self._vocabulary.names, again)
                if run.modules.keys() != reached:
                    self._vocabulary = vocabulary_of(run, watch)
            self._forgive_what_is_accepted()
        self.isolation = Isolation(run, self._vocabulary, self._sites_of)

    def _outdated_modules(self) -> list[str]:
        """Return the modules whose skipped code needs more than mypy had when it checked them."""
        reports = self.run.reports.items()
        return [self.run.modules[path].name for path, one in reports if self._lacks(one.summary)]

    def _lacks(self, summary: Summary) -> bool:
        names = summary.untyped.keys() & self._vocabulary.names
        if any(UNCHECKED in summary.untyped[name] for name in names - set(summary.copied)):
            return True
        return any(map(self.run.plugin.is_in_project, summary.unfound))

    def _forgive_what_is_accepted(self) -> None:
        """Count an error in a group call only if the project's own mypy has it too.

        In code that it skips, nothing has ever checked the types that mypy infers.
        """
        reports = self.run.reports
        failing = [path for path, report in reports.items() if report.failed_calls]
        if not (failing and (self.run.sees_more or any(map(self.run.is_quiet, failing)))):
            return
        with suppress(Rejected):  # Then the project's own mypy accepts nothing.
            own = self.run.as_configured().reports
            for path in failing:
                starts = {message.start for message in own.get(path, NOTHING).failed_calls}
                kept = [one for one in reports[path].failed_calls if one.start in starts]
                reports[path] = reports[path]._replace(failed_calls=kept)

    def refuse_ambiguous_imports(self) -> None:
        """Stop if calls might be compiled with the types of another module of the same name."""
        run = self.run
        for first, other in run.project.twins:
            home = os.path.realpath(other.base_dir or "")
            beside = [path for path in run.modules if Path(path).is_relative_to(home)]
            is_imported = any(first.module in run.modules[path].imports for path in beside)
            has_sites = any(run.reports.get(path, NOTHING).sites for path in beside)
            if other in run.starts and is_imported and has_sites:
                raise Trouble(
                    f'{first.path} and {other.path} are both the module "{first.module}", and it '
                    "is imported; rename one, or pass their folders to separate runs"
                )

    def files(self) -> dict[str, FilePlan]:
        run = self.run
        with_sites = {path for path, report in run.reports.items() if report.sites}
        return {
            path: FilePlan(
                digest(run.read(path)),
                packed(self._sites_of(path).declared, self._sites_of(path).untyped),
                self._errors_of(path, is_quiet=True),
                [] if run.is_excluded(path) else run.blockers.get(path, []),
                self.isolation.unseen(path),
            )
            for path in run.modules.keys() | with_sites
        }

    def errors(self, *, is_lenient: bool) -> list[str]:
        """Return the lines to print for what `paths` and `module` reach, if any is an error."""
        run, reached = self.run, self.run.reached()
        lines, has_errors = [], False
        for path, report in run.reports.items():
            if path in run.modules and run.modules[path].name not in reached:
                continue
            is_quiet = is_lenient or not report.messages or run.is_quiet(path)
            found = self._errors_of(path, is_quiet=is_quiet)
            lines += found
            has_errors |= len(found) > len(run.printed(path, [] if is_quiet else report.messages))
            has_errors |= not is_quiet and any(message.is_error for message in report.messages)
        return lines if has_errors else []

    def _errors_of(self, path: str, *, is_quiet: bool) -> list[str]:
        """Return the lines for a file: with `is_quiet`, only those of errors in group calls."""
        report = self.run.reports.get(path, NOTHING)
        if (path, is_quiet) not in self._lines:
            lines = self.run.printed(path, report.failed_calls if is_quiet else report.messages)
            lines += [site.error(path, problem) for site, problem in self._sites_of(path).problems]
            lines += self.isolation.errors(path)
            self._lines[path, is_quiet] = lines
        return self._lines[path, is_quiet]

    def _sites_of(self, path: str) -> Sites:
        if path not in self._sites:
            report = self.run.reports.get(path, NOTHING)
            self._sites[path] = sites_of(report, self._vocabulary, partial(self.run.read, path))
        return self._sites[path]
