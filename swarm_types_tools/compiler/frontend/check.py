"""Type-check a program, and find the call sites and the errors of each file."""

import os
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from pathlib import Path

from mypy.options import Options

from swarm_types_mypy.fullnames import PACKAGE
from swarm_types_mypy.internals import library
from swarm_types_mypy.internals.messages import Message

from ... import opt_outs
from ...folders import is_installed, real_file, source_folders
from ...project import Project
from ...trouble import Rejected, Trouble
from ..plans.inputs import digest
from ..plans.plan import FilePlan, Request, packed, shown
from . import hidden, sources
from .attributes import UNCHECKED
from .recorder import RecordingPlugin, Task
from .report import NOTHING, sort_out
from .sites import Sites, sites_of
from .vocabulary import Vocabulary, vocabulary_of
from .watch import Watch, WatchedFiles

_UNREADABLE = b"from typing import Any\ndef __getattr__(name: str) -> Any: ...\n"
"""The text that mypy gets in place of a file with a blocking error, such as a syntax error."""
_FILE_OF_LINE = re.compile(r"(?:[A-Za-z]:)?[^:]+")


class Mode(Enum):
    """What a check is for.

    The value names the mode's own mypy cache. In a shared cache, each mode would make the entries
    of the others stale.
    """

    PROGRAM = "swarm-types"
    STUBBED = "swarm-types-stubbed"
    """For files that other modules do not see, as they have a stub or two names."""
    CONFIGURED = "swarm-types-configured"
    """For checking only what the project's own mypy checks."""


class Check:
    """A complete run of mypy, which is repeated without any file that stops it.

    The keys of its tables are real paths.
    """

    def __init__(self, request: Request, watch: Watch, mode: Mode = Mode.PROGRAM) -> None:
        self._request = request
        self._watch = watch
        self._mode = mode
        self._extra = dict(request.extra)
        self.blockers: dict[str, list[str]] = {}
        """The files that stop mypy, each with what it says."""
        self._lines: dict[tuple[str, bool], list[str]] = {}
        self._sites: dict[str, Sites] = {}
        self._vocabulary = Vocabulary([], [])
        self._run_to_the_end()
        if mode is Mode.CONFIGURED:
            return
        noted = [one for report in self._reports.values() for one in report.summary.definitions]
        self._vocabulary = vocabulary_of(self._result, noted, self._neighbourhood(), watch)
        if again := self._with_unchecked_names():
            self._run_to_the_end(self._vocabulary.names, again)
        self._forgive_what_is_accepted()

    def _run_to_the_end(self, names: Collection[str] = (), again: Collection[str] = ()) -> None:
        while True:
            try:
                self._run(names, again)
                break
            except Rejected as stop:
                self._step_around(stop)
        self._modules = {
            real_file(module.path): module
            for module in self._result.modules
            if module.path and not is_installed(module.path) and self._files.isfile(module.path)
        }
        self._spelled = {real_file(path): path for path, _ in self._result.messages()}
        self._reports = {real_file(path): sort_out(said) for path, said in self._result.messages()}
        self.sees_more |= any(module.added for module in self._modules.values())

    def _run(self, names: Collection[str], again: Collection[str]) -> None:
        request, mode = self._request, self._mode
        self._files = WatchedFiles(self._watch, self._seen_by_mypy)
        self.project = project = Project(request.paths, request.module, self._files)
        self._named = {real_file(source.path) for source in project.sources if source.path}
        self._starts = list(project.sources)
        options = project.options
        self.sees_more = opt_outs.skips_anything(project.configured)
        """Whether this check may have errors that the project's own mypy has not."""
        if mode is Mode.CONFIGURED:
            project.options = options = library.copy_of(project.configured)
        else:
            opt_outs.follow_every_import(options)
            options.ignore_missing_imports &= not request.is_isolated
        extra = list(sources.sources_of(self._extra, options))
        if request.is_shipped and mode is not Mode.CONFIGURED:
            self.sees_more |= sources.name_as_shipped([*project.sources, *extra], request.paths)
        project.add(extra)
        if request.script_folder:
            options.mypy_path = [*options.mypy_path, request.script_folder]
        self._roots = _follow_editable_installs(options, request.search_path)
        folders = list(dict.fromkeys([*self._source_folders(), *options.mypy_path]))
        task = Task(mode is not Mode.CONFIGURED, request.is_isolated, folders, names, again)
        plugin = RecordingPlugin(options, self._files, task)
        cache = None if request.is_isolated else mode.value
        self._result = project.check(plugin, cache=cache, files=self._files)

    def _source_folders(self) -> list[str]:
        """Return the folders from which the program's own modules are imported."""
        bases = (source.base_dir for source in self.project.sources)
        named = filter(None, [".", self._request.script_folder, *bases])
        return list(dict.fromkeys(map(os.path.realpath, named)))

    def _neighbourhood(self) -> list[str]:
        """Return the folders whose modules the program may import by name."""
        return [] if self._request.is_shipped else self._source_folders()

    def _with_unchecked_names(self) -> list[str]:
        """Return the modules with skipped code that names a group method which mypy met later."""
        return [
            self._modules[path].name
            for path, report in self._reports.items()
            if any(
                UNCHECKED in report.summary.untyped[name] and name not in report.summary.copied
                for name in report.summary.untyped.keys() & self._vocabulary.names
            )
        ]

    def _forgive_what_is_accepted(self) -> None:
        """Count an error in a group call only if the project's own mypy has it too.

        In code that mypy would skip, its types are only guesses.
        """
        failing = {path: report for path, report in self._reports.items() if report.failed_calls}
        reported = {path: report for path, report in failing.items() if not self._is_quiet(path)}
        if reported and self.sees_more:
            extra = {self._spelled[path]: self._modules[path].name for path in reported}
            with suppress(Rejected):  # Then the project's mypy accepts nothing.
                own = Check(self._request._replace(extra=extra), self._watch, Mode.CONFIGURED)
                reported = own._reports
        for path, report in failing.items():
            starts = {message.start for message in reported.get(path, NOTHING).failed_calls}
            counted = [message for message in report.failed_calls if message.start in starts]
            self._reports[path] = report._replace(failed_calls=counted)

    def _seen_by_mypy(self, path: str, source: bytes) -> bytes:
        if self._mode is Mode.CONFIGURED or is_installed(path):
            return source
        if self.blockers and real_file(path) in self.blockers:
            return _UNREADABLE
        opened = None if path.endswith(".pyi") else opt_outs.without_opt_out(source)
        self.sees_more |= opened is not None
        return opened or source

    def _step_around(self, stop: Rejected) -> None:
        """Leave out the file that has stopped mypy, or raise `stop` if that cannot help."""
        lines = str(stop).splitlines()[:-1]
        named = (found[0] for line in lines if (found := _FILE_OF_LINE.match(line)))
        path = next((real_file(file) for file in named if Path(file).is_file()), "")
        extra = [file for file in self._extra if real_file(file) == path]
        is_source = path.endswith((".py", ".pyi")) or extra
        is_strict = path in self._named and not self._request.is_lenient
        is_strict |= self._mode is Mode.CONFIGURED
        if is_strict or not is_source or is_installed(path) or path in self.blockers:
            raise stop
        # The file's only fault may be that it is also imported under another name.
        if extra and self._mode is Mode.PROGRAM:
            del self._extra[extra[0]]
        else:
            self.blockers[path] = lines

    def refuse_ambiguous_imports(self) -> None:
        """Stop if calls might be compiled with the types of another module of the same name."""
        for first, other in self.project.twins:
            home = os.path.realpath(other.base_dir or "")
            beside = [path for path in self._modules if Path(path).is_relative_to(home)]
            is_imported = any(first.module in self._modules[path].imports for path in beside)
            has_sites = any(self._reports.get(path, NOTHING).sites for path in beside)
            if other in self._starts and is_imported and has_sites:
                raise Trouble(
                    f'{first.path} and {other.path} are both the module "{first.module}", and it '
                    "is imported; rename one, or pass their folders to separate runs"
                )

    def files(self) -> dict[str, FilePlan]:
        with_sites = {path for path, report in self._reports.items() if report.sites}
        return {
            path: FilePlan(
                digest(self._read(path)),
                packed(self._sites_of(path).declared, self._sites_of(path).untyped),
                self._errors_of(path, is_quiet=True),
                [] if self._is_excluded(path) else self.blockers.get(path, []),
            )
            for path in self._modules.keys() | with_sites
        }

    def errors(self, *, is_lenient: bool) -> list[str]:
        """Return the lines to print for what `paths` and `module` reach, if any is an error."""
        reached = self._reached()
        lines, has_errors = [], False
        for path, report in self._reports.items():
            if path in self._modules and self._modules[path].name not in reached:
                continue
            is_quiet = is_lenient or not report.messages or self._is_quiet(path)
            found = self._errors_of(path, is_quiet=is_quiet)
            lines += found
            has_errors |= len(found) > len(self._printed(path, [] if is_quiet else report.messages))
            has_errors |= not is_quiet and any(message.is_error for message in report.messages)
        return lines if has_errors else []

    def _errors_of(self, path: str, *, is_quiet: bool) -> list[str]:
        """Return the lines for a file: with `is_quiet`, only those of errors in group calls."""
        report = self._reports.get(path, NOTHING)
        if (path, is_quiet) not in self._lines:
            lines = self._printed(path, report.failed_calls if is_quiet else report.messages)
            lines += [site.error(path, problem) for site, problem in self._sites_of(path).problems]
            lines += hidden.errors(path, report.hidden, self._missing)
            self._lines[path, is_quiet] = lines
        return self._lines[path, is_quiet]

    def _sites_of(self, path: str) -> Sites:
        if path not in self._sites:
            report = self._reports.get(path, NOTHING)
            self._sites[path] = sites_of(report, self._vocabulary, partial(self._read, path))
        return self._sites[path]

    def _printed(self, path: str, messages: Sequence[Message]) -> list[str]:
        return self._result.printed(self._spelled[path], messages) if messages else []

    @cached_property
    def _missing(self) -> hidden.Missing:
        said = [message for report in self._reports.values() for message in report.messages]
        return hidden.missing_imports(self._modules.values(), said)

    def _reached(self) -> set[str]:
        imports = {module.name: module.imports for module in self._result.modules}
        reached: set[str] = set()
        pending = {source.module for source in self._starts}
        while pending:
            reached |= pending
            pending = set().union(*(imports.get(name, ()) for name in pending)) - reached
        return reached

    def _is_quiet(self, path: str) -> bool:
        """Tell if the project's own run of mypy would say nothing of this file."""
        module = self._modules[path].name if path in self._modules else ""
        own = self.project.configured.clone_for_module(module)
        homes = Path.cwd(), self._request.script_folder or Path.cwd()
        is_foreign = any(map(Path(path).is_relative_to, self._roots))
        is_foreign &= not any(map(Path(path).is_relative_to, homes))
        is_foreign |= module.partition(".")[0] == PACKAGE
        is_silent = path not in self._named and (is_foreign or own.follow_imports != "normal")
        is_ignored = own.ignore_errors or (module and opt_outs.ignores_errors(self._read(path)))
        return bool(is_silent or is_ignored)

    def _is_excluded(self, path: str) -> bool:
        patterns = self.project.options.exclude
        return any(re.search(pattern, shown(path).replace(os.sep, "/")) for pattern in patterns)

    def _read(self, path: str) -> bytes:
        """Return the file as it was when mypy read it."""
        module = self._modules.get(path)
        return self._files.original(module.path if module and module.path else path)


def _follow_editable_installs(options: Options, search_path: Sequence[str]) -> list[str]:
    """Make mypy read the project's folders on `sys.path` as source. Return those folders.

    It would take them for installed packages, and skip their functions.
    """
    roots = source_folders([*search_path, *sys.path])
    installed = [entry for entry in sys.path if os.path.realpath(entry) not in roots]
    library.settle_installed_folders(options, installed)
    sys.path[:] = dict.fromkeys([*sys.path, *search_path])  # Other plugins import the project.
    options.mypy_path = [*options.mypy_path, *(root for root in roots if Path(root) != Path.cwd())]
    return roots
