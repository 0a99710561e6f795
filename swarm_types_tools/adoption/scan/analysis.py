"""One run of mypy over the paths, whatever type errors they have."""

import os
from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path

from swarm_types_mypy.plugin import SwarmPlugin

from ...progress import progress
from ...project import Project
from ...trouble import Trouble
from .calls import CallLog
from .program import Program, Source


def analyse(paths: Sequence[str]) -> tuple[Program, CallLog]:
    project = Project(paths)
    texts = {
        source: _read(source.path)
        for source in project.sources
        if source.path and not source.path.endswith(".pyi")
    }
    if not texts:
        raise Trouble("these paths hold only stubs; name the project's source")
    project.options.preserve_asts = True
    calls = CallLog()
    plugin = SwarmPlugin(project.options, calls)
    trees = project.check(plugin, cache="swarm-types-scan", texts=texts).trees
    by_path = {os.path.normpath(source.path or ""): source for source in texts}
    scanned = []
    with progress() as show:
        for path, source in sorted(by_path.items()):
            show(f"Scanning {path}")
            scanned.append(Source(path, texts[source], trees[source.module]))
    return Program(scanned, trees), calls


def _read(path: str) -> str:
    try:
        return decode_source(Path(path).read_bytes())
    except OSError as error:
        raise Trouble(f"cannot read {path}: {error.strerror}") from None
    except (SyntaxError, UnicodeError) as error:
        raise Trouble(
            f"cannot decode {path}: {error}; save it as UTF-8, or give it a correct coding line"
        ) from None
