"""Read the given paths, and run mypy over them once, whatever type errors they have."""

import ast
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from swarm_types_mypy.plugin import SwarmPlugin
from swarm_types_mypy.uses.listener import Listener

from ... import opt_outs
from ...progress import progress
from ...project import Project
from ...trouble import Trouble
from .mentions import Mentions
from .source import File, Source
from .whole import Program

CACHE = "swarm-types-scan"
ANYTHING = "from typing import Any\ndef __getattr__(name: str) -> Any: ..."
"""Stands in for a file with a syntax error, at which mypy would stop."""
_UNPARSABLE = SyntaxError, ValueError, RecursionError
_FOREIGN = "site-packages", "node_modules"


def open_project(paths: Sequence[str], scratch: str | None) -> Project:
    """Return the project. With a `scratch` folder for its cache, mypy leaves nothing in it."""
    project = Project(paths)
    opt_outs.follow_every_import(project.options)
    if scratch:
        project.cache_folder = Path(scratch)
        # mypy leaves its database open, and Windows removes no file that is open.
        project.options.sqlite_cache = False
    return project


def load(paths: Sequence[str], listener: Listener, scratch: str | None) -> Program:
    """Return the program. For `migrate`, a syntax error puts only its own file out of reach."""
    project = open_project(paths, scratch)
    files, texts, unparsed = {}, {}, {}
    for source in project.sources:
        if not (path := os.path.normpath(source.path or "")).endswith(".pyi"):
            try:
                files[source] = _read(path)
                texts[source] = files[source].text
            except OSError as error:
                raise Trouble(f"cannot read {path}: {error.strerror}") from None
            except _UNPARSABLE as error:
                line, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
                unparsed[path] = f"{path}:{line}: error: {message}; the file is left alone"
                texts[source] = ANYTHING if scratch else _decoded(path)
    if not (texts or scratch):
        raise Trouble("these paths hold only stubs; name the project's source")
    project.keep_bodies()
    plugin = SwarmPlugin(project.options, listener)
    result = project.check(plugin, cache=CACHE, texts=texts)
    sources, everything = [], list(files.values())
    with progress() as show:
        for source, file in sorted(files.items(), key=lambda pair: pair[1].path):
            show(f"Scanning {file.path}")
            sources.append(Source(file, result.trees[source.module]))
    # Tests may patch or inherit the code, even if mypy excludes them or nobody has named them.
    present = {path.resolve(): str(path) for top in [*paths, "tests"] for path in _walk(top)}
    for real in sorted(present.keys() - {Path(file.path).resolve() for file in everything}):
        with suppress(OSError, *_UNPARSABLE):
            everything.append(_read(present[real]))
    program = Program(result, sources, Mentions(everything, unparsed))
    program.unparsed = unparsed
    for one, other in ([os.path.normpath(s.path or "") for s in pair] for pair in project.twins):
        program.twins |= {one: other, other: one}
    return program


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


def _walk(top: str) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if not name.startswith(".") and name not in _FOREIGN]
        yield from (Path(folder, name) for name in names if name.endswith(".py"))
