"""Type-check a program, and plan its call sites."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from mypy.options import Options

from swarm_types_mypy.fullnames import PACKAGE
from swarm_types_mypy.internals import library
from swarm_types_mypy.internals.library import Source

from ... import opt_outs
from ...folders import is_installed, real_file, source_folders
from ...project import Project
from ...trouble import Trouble
from ..plan import FilePlan, Plan, Request, Site, digest
from ..scopes import problems
from ..skipped import undecided
from .recorder import RecordingPlugin, sort_out


def plan_sites(request: Request) -> Plan:
    check = _Check(request)
    check.refuse_ambiguous_imports()
    errors, has_errors = check.errors()
    if has_errors and not request.late:
        raise check.project.rejection([line for lines in errors.values() for line in lines])
    return check.plan(errors if request.late else {})


class _Check:
    """One run of mypy. The keys of its tables are real paths."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.project = project = Project(request.paths, request.module)
        options = project.options
        project.add(_late_sources(request.late or {}, options))
        # No call gets the note of swarm-plain-call here, so a comment that hides it goes unused.
        opt_outs.force(options, warn_unused_ignores=False)
        if request.script_folder:
            options.mypy_path = [*options.mypy_path, request.script_folder]
        self._roots = _follow_editable_installs(options, request.search_path)
        paths = {source.path for source in project.sources if source.path}
        self._named = set(map(real_file, paths))
        self._files = _UndecidedFiles(paths) if request.sees_skipped else opt_outs.OpenedFiles()
        self._result = project.check(
            RecordingPlugin(options, self._files),
            cache="swarm-types-skipped" if request.sees_skipped else "swarm-types",
            files=self._files,
        )
        self._modules = {
            real_file(module.path): module
            for module in self._result.modules
            if module.path and not is_installed(module.path) and self._files.isfile(module.path)
        }
        self._reports = {path: sort_out(messages) for path, messages in self._result.messages()}
        self._sites: dict[str, list[Site]] = {
            real_file(path): report.sites for path, report in self._reports.items() if report.sites
        }

    def refuse_ambiguous_imports(self) -> None:
        """Stop if calls might be compiled with the types of another module of the same name."""
        for first, other in self.project.twins if not self._request.late else ():
            home = os.path.realpath(other.base_dir or "")
            beside = [path for path in self._modules if Path(path).is_relative_to(home)]
            is_imported = any(first.module in self._modules[path].imports for path in beside)
            if is_imported and not self._sites.keys().isdisjoint(beside):
                raise Trouble(
                    f'{first.path} and {other.path} are both the module "{first.module}", and it '
                    "is imported; rename one, or pass their folders to separate runs"
                )

    def errors(self) -> tuple[dict[str, list[str]], bool]:
        """Return the lines to print for each file, and whether any of them is an error."""
        lines, has_errors = {}, False
        for path, report in self._reports.items():
            real = real_file(path)
            is_quiet = bool(report.messages) and self._is_quiet(real)
            messages = report.failed_calls if is_quiet else report.messages
            lines[real] = self._result.printed(path, messages)
            has_errors |= any(message.is_error for message in messages)
        for path, sites in self._sites.items():
            for site, problem in sorted(problems(self._read(path), sites)):
                lines[path].append(site.error(path, problem))
                has_errors = True
        return lines, has_errors

    def plan(self, errors: dict[str, list[str]]) -> Plan:
        return {
            path: FilePlan(
                digest(self._read(path)), self._sites.get(path, []), errors.get(path, [])
            )
            for path in self._modules.keys() | self._sites.keys()
        }

    def _is_quiet(self, path: str) -> bool:
        """Tell if the project's own run of mypy would say nothing of this file."""
        module = self._modules[path].name if path in self._modules else ""
        own = self.project.configured.clone_for_module(module)
        homes = Path.cwd(), self._request.script_folder or Path.cwd()
        is_foreign = any(map(Path(path).is_relative_to, self._roots))
        is_foreign &= not any(map(Path(path).is_relative_to, homes))
        is_foreign |= module.partition(".")[0] == PACKAGE
        is_silent = path not in self._named and (is_foreign or own.follow_imports == "silent")
        is_ignored = own.ignore_errors or (module and opt_outs.ignores_errors(self._read(path)))
        return bool(self._request.late or is_silent or is_ignored)

    def _read(self, path: str) -> bytes:
        """Return the file as it was when mypy read it."""
        module = self._modules.get(path)
        return self._files.original(module.path if module and module.path else path)


class _UndecidedFiles(opt_outs.OpenedFiles):
    """Has mypy check every branch of a test of the platform, in the files `paths`."""

    def __init__(self, paths: set[str]) -> None:
        super().__init__()
        self._paths = paths

    def read(self, path: str) -> bytes:
        source = super().read(path)
        return undecided(source) if path in self._paths else source


def _late_sources(names: Mapping[str, str], options: Options) -> Iterator[Source]:
    for path, module in names.items():
        if module:
            yield Source(path, module)
        else:
            with suppress(library.Refused):  # No import can reach it, as in `my-template/`.
                yield from library.sources_in([path], options)


def _follow_editable_installs(options: Options, search_path: Sequence[str]) -> list[str]:
    """Make mypy read the project's folders on `sys.path` as source. Return those folders.

    It would take them for installed packages, and skip their functions.
    """
    roots = source_folders([*search_path, *sys.path])
    whole = sys.path[:]
    sys.path[:] = [entry for entry in whole if os.path.realpath(entry) not in roots]
    library.settle_installed_folders(options)
    sys.path[:] = [*whole, *search_path]  # Other plugins import the project.
    options.mypy_path = [*options.mypy_path, *(root for root in roots if Path(root) != Path.cwd())]
    return roots
