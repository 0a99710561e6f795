"""A complete run of mypy, which is repeated without any file that stops it."""

import os
import re
from collections.abc import Collection, Sequence
from enum import Enum
from pathlib import Path

from swarm_types_mypy.fullnames import PACKAGE
from swarm_types_mypy.internals import library
from swarm_types_mypy.internals.messages import Message

from ... import opt_outs, other_plugins
from ...folders import is_installed, real_file
from ...project import Project
from ...trouble import Rejected
from ..plans.plan import Request, shown
from . import skipped, sources
from .recorder import RecordingPlugin, Task
from .report import sort_out
from .search_path import follow_python
from .watch import Watch, WatchedFiles

_UNREADABLE = b"from typing import Any\ndef __getattr__(name: str) -> Any: ...\n"
"""The text that mypy gets in place of a file with a blocking error, such as a syntax error."""
_FILE_OF_LINE = re.compile(r"(?:[A-Za-z]:)?[^:]+")


class Mode(Enum):
    """What a run is for.

    The value names the mode's own mypy cache. In a shared cache, each mode would make the entries
    of the others stale.
    """

    PROGRAM = "swarm-types"
    STUBBED = "swarm-types-stubbed"
    """For files that other modules do not see, as they have a stub or two names."""
    CONFIGURED = "swarm-types-configured"
    """For checking only what the project's own mypy checks."""


class Run:
    """The keys of its tables are real paths."""

    def __init__(self, request: Request, watch: Watch, mode: Mode) -> None:
        self.request = request
        self._watch = watch
        self._mode = mode
        self._extra = dict(request.extra)
        self.blockers: dict[str, list[str]] = {}
        """The files that stop mypy, each with what it says."""
        self.repeat()

    def repeat(self, names: Collection[str] = (), again: Collection[str] = ()) -> None:
        """Run mypy. `names` and `again` are as in `Task`."""
        while True:
            try:
                self._attempt(names, again)
                break
            except Rejected as stop:
                self._step_around(stop)
        self.modules = {
            real_file(module.path): module
            for module in self.result.modules
            if module.path and not is_installed(module.path) and self._files.isfile(module.path)
        }
        said = list(self.result.messages())
        self._spelled = {real_file(path): path for path, _ in said}
        self.reports = {real_file(path): sort_out(messages) for path, messages in said}
        self.sees_more |= any(module.added for module in self.modules.values())

    def _attempt(self, names: Collection[str], again: Collection[str]) -> None:
        request, is_wide = self.request, self._mode is not Mode.CONFIGURED
        self._files = WatchedFiles(self._watch, self._seen_by_mypy)
        self.project = project = Project(request.paths, request.module, self._files)
        self._named = {real_file(source.path) for source in project.sources if source.path}
        self.starts = list(project.sources)
        self.sees_more = opt_outs.skips_anything(project.configured)
        """Whether this run may have errors that the project's own mypy has not."""
        if is_wide:
            opt_outs.follow_every_import(project.options)
        else:
            project.options = library.copy_of(project.configured)
        options = project.options
        self.plugins = list(options.plugins)
        """The project's other plugins, whether or not this run loads them."""
        if not request.loads_plugins:
            other_plugins.leave_out(options)
            other_plugins.leave_out(project.configured)
        extra = list(sources.sources_of(self._extra, options))
        if request.is_shipped and is_wide:
            self.sees_more |= sources.name_as_shipped([*project.sources, *extra], request.paths)
        project.add(extra)
        if request.script_folder:
            options.mypy_path = [*options.mypy_path, request.script_folder]
        self._roots = follow_python(project, request, self._files)
        folders = list(dict.fromkeys([*self.source_folders(), *options.mypy_path]))
        task = Task(is_wide, request.is_isolated, folders, names, again)
        self.plugin = RecordingPlugin(options, self._files, task)
        cache = self._mode.value if request.keeps_cache else None
        self.result = project.check(self.plugin, cache=cache, files=self._files)

    def _seen_by_mypy(self, path: str, source: bytes) -> bytes:
        if self._mode is Mode.CONFIGURED or is_installed(path):
            return source
        if self.blockers and real_file(path) in self.blockers:
            return _UNREADABLE
        if path.endswith(".pyi"):
            return source
        opened = skipped.without_platform_assertion(opt_outs.without_opt_out(source) or source)
        self.sees_more |= opened != source
        return opened

    def _step_around(self, stop: Rejected) -> None:
        """Leave out the file that has stopped mypy, or raise `stop` if that cannot help."""
        lines = str(stop).splitlines()[:-1]
        named = (found[0] for line in lines if (found := _FILE_OF_LINE.match(line)))
        path = next((real_file(file) for file in named if Path(file).is_file()), "")
        extra = [file for file in self._extra if real_file(file) == path]
        is_source = path.endswith((".py", ".pyi")) or extra
        is_strict = path in self._named and not self.request.is_lenient
        is_strict |= self._mode is Mode.CONFIGURED
        if is_strict or not is_source or is_installed(path) or path in self.blockers:
            raise stop
        # The file's only fault may be that it is also imported under another name.
        if extra and self._mode is Mode.PROGRAM:
            del self._extra[extra[0]]
        else:
            self.blockers[path] = lines

    def as_configured(self) -> "Run":
        """Return the run of the project's own mypy over the same files, less the unreadable."""
        extra = self._extra.items()
        readable = {file: name for file, name in extra if real_file(file) not in self.blockers}
        return Run(self.request._replace(extra=readable), self._watch, Mode.CONFIGURED)

    def source_folders(self) -> list[str]:
        """Return the folders from which the program's own modules are imported."""
        bases = (source.base_dir for source in self.project.sources)
        named = filter(None, [".", self.request.script_folder, *bases])
        return list(dict.fromkeys(map(os.path.realpath, named)))

    def reached(self) -> set[str]:
        """Return the names of the modules to which the request's `paths` and `module` lead."""
        return self.reached_from({source.module for source in self.starts})

    def reached_from(self, modules: set[str]) -> set[str]:
        imports = {module.name: module.imports for module in self.result.modules}
        reached: set[str] = set()
        pending = modules
        while pending:
            reached |= pending
            pending = set().union(*(imports.get(name, ()) for name in pending)) - reached
        return reached

    def printed(self, path: str, messages: Sequence[Message]) -> list[str]:
        return self.result.printed(self._spelled[path], messages) if messages else []

    def is_quiet(self, path: str) -> bool:
        """Tell if the project's own run of mypy would say nothing of this file."""
        module = self.modules[path].name if path in self.modules else ""
        own = self.project.configured.clone_for_module(module)
        homes = Path.cwd(), self.request.script_folder or Path.cwd()
        is_foreign = any(map(Path(path).is_relative_to, self._roots))
        is_foreign &= not any(map(Path(path).is_relative_to, homes))
        is_foreign |= module.partition(".")[0] == PACKAGE
        is_silent = path not in self._named and (is_foreign or own.follow_imports != "normal")
        is_ignored = own.ignore_errors or (module and opt_outs.ignores_errors(self.read(path)))
        return bool(is_silent or is_ignored)

    def is_excluded(self, path: str) -> bool:
        patterns = self.project.options.exclude
        return any(re.search(pattern, shown(path).replace(os.sep, "/")) for pattern in patterns)

    def read(self, path: str) -> bytes:
        """Return the file as it was when mypy read it."""
        module = self.modules.get(path)
        return self._files.original(module.path if module and module.path else path)
