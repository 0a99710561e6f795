"""Read the given paths, and run mypy over them once, whatever type errors they have."""

import ast
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from swarm_types_mypy.internals import library
from swarm_types_mypy.plugin import SwarmPlugin
from swarm_types_mypy.uses.listener import Listener

from ... import opt_outs
from ...progress import progress
from ...project import Project
from ...trouble import Trouble
from .file import File
from .mentions import Mentions
from .source import Source
from .whole import Program

CACHE = "swarm-types-scan"
ANYTHING = "from typing import Any\ndef __getattr__(name: str) -> Any: ..."
"""Stands in for a file with a syntax error, at which mypy would stop."""
_UNPARSABLE = SyntaxError, ValueError, RecursionError
_FOREIGN = "site-packages", "node_modules"


class Request(NamedTuple):
    paths: Sequence[str]
    config_file: str | None
    scratch: str | None = None
    """A folder for mypy's cache, so that it leaves nothing in the project."""

    def open(self) -> Project:
        project = Project(self.paths, config_file=self.config_file)
        opt_outs.follow_every_import(project.options)
        if self.scratch:
            project.cache_folder = Path(self.scratch)
            # mypy leaves its database open, and Windows removes no file that is open.
            project.options.sqlite_cache = False
        return project


def path_of(source: library.Source) -> str:
    return os.path.normpath(source.path or "")


def load(request: Request, listener: Listener, *, is_lenient: bool) -> Program:
    """Return the program. If `is_lenient`, a syntax error puts only its own file out of reach."""
    project = request.open()
    wanted = [source for source in project.sources if not path_of(source).endswith(".pyi")]
    if not (wanted or is_lenient):
        raise Trouble("these paths hold only stubs; name the project's source")
    files, unparsed = _read_all(wanted)
    texts = {source: file.text for source, file in files.items()}
    for source in set(wanted) - files.keys():
        texts[source] = ANYTHING if is_lenient else _decoded(path_of(source))
    project.keep_bodies()
    result = project.check(SwarmPlugin(project.options, listener), cache=CACHE, texts=texts)

    sources = _with_types(files, result)
    everything = [*sources, *_unchecked_files(request.paths, sources)]
    program = Program(result, sources, Mentions(everything, list(unparsed)))
    program.unparsed = unparsed
    for first, second in project.twins:
        program.twins[path_of(first)] = path_of(second)
        program.twins[path_of(second)] = path_of(first)
    return program


def _read_all(sources: list[library.Source]) -> tuple[dict[library.Source, File], dict[str, str]]:
    """Return the files that Python can parse, and a report for the path of each other one."""
    files, unparsed = {}, {}
    for source in sources:
        path = path_of(source)
        try:
            files[source] = _read(path)
        except OSError as error:
            raise Trouble(f"cannot read {path}: {error.strerror}") from None
        except _UNPARSABLE as error:
            line = getattr(error, "lineno", None) or 1
            message = getattr(error, "msg", error)
            unparsed[path] = f"{path}:{line}: error: {message}; the file is left alone"
    return files, unparsed


def _read(path: str) -> File:
    data = Path(path).read_bytes()
    with warnings.catch_warnings(action="ignore"):
        compile(data, path, "exec", dont_inherit=True)  # The parser lets some errors pass.
        return File(path, data, decode_source(data), ast.parse(data, path))


def _decoded(path: str) -> str:
    try:
        return decode_source(Path(path).read_bytes())
    except (SyntaxError, UnicodeError) as error:
        fix = "save it as UTF-8, or give it a correct coding line"
        raise Trouble(f"cannot decode {path}: {error}; {fix}") from None


def _with_types(files: dict[library.Source, File], result: library.Result) -> list[Source]:
    sources = []
    with progress() as show:
        for source, file in sorted(files.items(), key=lambda pair: pair[1].path):
            show(f"Scanning {file.path}")
            sources.append(Source(file, result.trees[source.module]))
    return sources


def _unchecked_files(paths: Sequence[str], sources: list[Source]) -> Iterator[File]:
    """Tests may patch or inherit the code, even if mypy excludes them or nobody has named them."""
    present = {path.resolve(): path for top in [*paths, "tests"] for path in _walk(top)}
    checked = {Path(source.path).resolve() for source in sources}
    for real in sorted(present.keys() - checked):
        with suppress(OSError, *_UNPARSABLE):
            yield _read(str(present[real]))


def _walk(top: str) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if not name.startswith(".") and name not in _FOREIGN]
        yield from (Path(folder, name) for name in names if name.endswith(".py"))
