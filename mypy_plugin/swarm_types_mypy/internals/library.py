"""mypy as a library, which the commands need and mypy offers only as a whole command line."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mypy.options import Options
from mypy.plugin import Plugin

from .messages import Message, message_of
from .probe import COMMAND_NEEDS, probe

probe(COMMAND_NEEDS)

# ruff: noqa: E402  # The probe must come first.
from mypy import build, defaults
from mypy.errors import CompileError
from mypy.find_sources import InvalidSourceList, create_source_list
from mypy.fscache import FileSystemCache
from mypy.main import process_options
from mypy.metastore import MetadataStore
from mypy.modulefinder import BuildSource, get_search_dirs
from mypy.util import FancyFormatter, count_stats

Source = BuildSource
"""A module for mypy to check: its `path`, its `module` name, and perhaps its `text`."""
Files = FileSystemCache
"""Where mypy reads files. A subclass may override its methods."""
TYPESHED = str(Path(defaults.__file__).with_name("typeshed")) + os.sep
ADDED = build.PRI_MYPY + 1
"""The priority of a dependency that a command adds. It is lower than that of any import."""


class Refused(Exception):
    """mypy does not take the configuration or the paths."""


class Stopped(Exception):
    """mypy has stopped early, as it does at a syntax error. `lines` are what it said last."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__(lines)
        self.lines = lines


def configuration(module: str | None, file: str | None = None) -> tuple[list[Source], Options]:
    """Return the source of `module`, if there is one, and the options of `file` or the folder."""
    # Without a target, mypy would look for the `files` of its configuration.
    arguments = ["-m", module or "builtins"]
    if file is not None:  # To mypy, an empty name means that there are no settings.
        arguments.append(f"--config-file={file}")
    try:
        sources, options = process_options(arguments, stdout=sys.stderr)
    except SystemExit:
        raise Refused("mypy refuses its configuration, as it says above") from None
    return sources if module else [], options


def configuration_files() -> Iterator[str]:
    """Yield every path that decides which configuration the current folder has."""
    for folder in Path.cwd(), *Path.cwd().parents:
        for name in *defaults.CONFIG_NAMES, *defaults.SHARED_CONFIG_NAMES:
            yield str(folder / name)
        if (folder / ".git").exists() or (folder / ".hg").exists():
            break
    yield from defaults.USER_CONFIG_FILES


def is_typeshed(path: str) -> bool:
    return path.startswith(TYPESHED)


def sources_in(paths: Sequence[str], options: Options, files: Files | None = None) -> list[Source]:
    try:
        return create_source_list(paths, options, files, allow_empty_dir=True)
    except InvalidSourceList as error:
        raise Refused(str(error)) from None


def copy_of(options: Options) -> Options:
    """Return a copy of `options`. Both forget each module's own settings."""
    # mypy would look these error codes up, and does not know a plugin's before it has loaded that.
    copy = options.apply_changes({"enable_error_code": [], "disable_error_code": []})
    copy.enable_error_code = options.enable_error_code
    copy.disable_error_code = options.disable_error_code
    copy._per_module_cache = options._per_module_cache = None
    return copy


def settle_installed_folders(options: Options, folders: Sequence[str]) -> None:
    """Have mypy take `folders`, and not `sys.path`, for where packages are installed."""
    whole = sys.path[:]
    sys.path[:] = folders if sys.flags.safe_path else ["", *folders]  # It drops the script's.
    get_search_dirs.cache_clear()
    get_search_dirs(options.python_executable)
    sys.path[:] = whole


def summary(lines: list[str], checked: int, is_stopped: bool) -> str:
    """Return the line that mypy's command prints after `lines`: `Found 1 error in 1 file...`."""
    errors, _, files = count_stats(lines)
    formatter = FancyFormatter(sys.stderr, sys.stderr, False)
    return formatter.format_error(errors, files, checked, blockers=is_stopped, use_color=False)


class Module(NamedTuple):
    name: str
    path: str | None
    imports: set[str]
    missing: list[str]
    """The imports that mypy has not found, or has no types for."""
    added: set[str]
    """The modules that a plugin has had mypy load for this one, with the priority `ADDED`."""


def _module_of(state: build.State) -> Module:
    added = {name for name, priority in state.priorities.items() if priority == ADDED}
    return Module(state.id, state.path, state.dependencies_set - added, state.suppressed, added)


class Result:
    """A run of mypy that has reached its end."""

    def __init__(self, result: build.BuildResult, reported: list[str]) -> None:
        self._result = result
        self._reported = reported
        self.trees = result.files
        self.types = result.types
        """The type of each expression, if the option `export_types` is on."""
        self.modules = list(map(_module_of, result.graph.values()))
        paths = result.manager.search_paths
        self.search_path = [*paths.mypy_path, *paths.package_path]

    def messages(self) -> Iterator[tuple[str, list[Message]]]:
        """Yield each file that has messages, with them, in the order that mypy prints."""
        manager = self._result.manager
        states = self._result.graph.values()
        by_path = {manager.errors.simplify_path(state.xpath): state for state in states}
        for state in filter(None, map(by_path.get, dict.fromkeys(self._reported))):
            is_checked = state.id in manager.rechecked_modules
            rows = manager.errors.file_messages(state.xpath) if is_checked else state.error_lines
            yield state.xpath, list(map(message_of, rows))

    def printed(self, path: str, messages: Iterable[Message]) -> list[str]:
        """Return the lines that mypy prints for these `messages` of one file."""
        rows = [message.row for message in messages]
        return self._result.manager.errors.format_messages(path, rows) if rows else []


def run(
    sources: list[Source],
    options: Options,
    plugin: Plugin,
    files: Files,
    on_file: Callable[[str], None],
) -> Result:
    """Run mypy, and tell `on_file` of each file that it has finished.

    Unlike mypy, this closes the cache, whose files then change no more.
    """
    reported: list[str] = []
    last: list[str] = []

    def take(path: str | None, lines: list[str], is_serious: bool) -> None:
        if path:
            on_file(path)
            reported.extend([path] if lines else [])
        last[:] = lines or last

    sys.setrecursionlimit(2**14)  # As mypy's own command does.
    try:
        result = build.build(
            sources, options, flush_errors=take, fscache=files, extra_plugins=[plugin]
        )
    except BaseException as error:
        # Without a result, only the garbage collector knows where the cache's connections are.
        for store in gc.get_objects():
            if MetadataStore in type(store).__mro__:
                store.close()
        if isinstance(error, CompileError):
            raise Stopped(last) from None
        raise
    result.manager.metastore.close()
    return Result(result, reported)
