"""The project's other mypy plugins. One may run the project's code, and fail there."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from traceback import extract_tb, format_exception
from types import TracebackType

from mypy.errorcodes import error_codes
from mypy.options import Options

from .folders import is_installed
from .trouble import Trouble

_SWITCHES = "enable_error_code", "disable_error_code"


class PluginFailed(Trouble):
    """Its message has the traceback, from the plugin's first frame on."""

    def __init__(self, plugin: str, error: BaseException, entry: TracebackType) -> None:
        shown = "".join(format_exception(type(error), error, entry)).rstrip()
        super().__init__(f'the mypy plugin "{plugin}" has failed:\n{shown}')
        self.plugin = plugin
        self.has_exited = isinstance(error, SystemExit)
        self.summary = f"{type(error).__name__}: {error}"
        """The error, and the last line of the user's code on the way to it."""
        frames = [frame for frame in extract_tb(entry) if _is_users(frame.filename)]
        if frames:
            path = Path(frames[-1].filename).relative_to(Path.cwd())
            self.summary += f" (at {path}:{frames[-1].lineno})"


def _is_users(path: str) -> bool:
    return Path(path).is_relative_to(Path.cwd()) and not is_installed(path)


def leave_out(options: Options) -> None:
    """Have mypy load none of them. It would then refuse a setting that names one of their codes."""
    options.plugins = []
    options.enable_error_code = _known(options.enable_error_code)
    options.disable_error_code = _known(options.disable_error_code)
    options.per_module_options = {
        pattern: section | {name: _known(section[name]) for name in _SWITCHES if name in section}
        for pattern, section in options.per_module_options.items()
    }


def _known(codes: object) -> list[str]:
    assert isinstance(codes, list)
    return [code for code in codes if code in error_codes]


@contextmanager
def naming_a_failure(options: Options) -> Iterator[None]:
    """Turn an exception that comes out of one of the plugins into `PluginFailed`.

    What they print goes to stderr in the end, as stdout may be a patch or JSON.
    """
    if not options.plugins:
        yield
        return
    # A real file, as the project's settings may ask for its descriptor.
    with TemporaryFile("w+", encoding="utf-8", errors="backslashreplace") as printed:
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                yield
        except (Exception, SystemExit) as raised:
            failure = _failure_in(raised, options)
            if failure is None:
                raise
            # A plugin that exits has said why. Otherwise mypy has taken the error for its own.
            if not failure.has_exited:
                printed.truncate(0)
            raise failure from None
        finally:
            printed.seek(0)
            sys.stderr.write(printed.read())


def _failure_in(raised: BaseException, options: Options) -> PluginFailed | None:
    # mypy exits if a hook raises, and what the hook has raised is then the context.
    for error in filter(None, (raised, raised.__context__)):
        for entry in _entries(error.__traceback__):
            if plugin := _plugin_of(entry, options):
                return PluginFailed(plugin, error, entry)
    return None


def _entries(traceback: TracebackType | None) -> Iterator[TracebackType]:
    while traceback:
        yield traceback
        traceback = traceback.tb_next


def _plugin_of(entry: TracebackType, options: Options) -> str | None:
    package = str(entry.tb_frame.f_globals.get("__name__")).partition(".")[0]
    return next((plugin for plugin in options.plugins if _package_of(plugin) == package), None)


def _package_of(plugin: str) -> str:
    """A plugin is a module's name or a file's path, perhaps with `:function` after it."""
    return PurePath(plugin).name.partition(":")[0].partition(".")[0]
