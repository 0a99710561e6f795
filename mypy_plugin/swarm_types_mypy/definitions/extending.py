"""Finds the modules that may define an extension, without parsing any."""

import re
from collections.abc import Iterator

from swarm_types import __version__

from .. import fullnames
from ..internals.build import Build

_DECORATOR = re.compile(rb"[\n\r][ \t\f]*@[^\n(]*extend\b")
_ALIAS = re.compile(rb"extend\s+as\b")
_WITHOUT_EXTENSIONS = f"@swarm-types-{__version__}-no-extensions.txt"
"""An entry in mypy's cache, with the digest of each text that is known to have no extension.

A warm run of mypy reads no unchanged source. To read them all would add a tenth to its time.
"""


def extending_sources(build: Build) -> list[tuple[str, bytes]]:
    """Return the name and the text of each module that may define an extension."""
    known = set(build.read_cache(_WITHOUT_EXTENSIONS).split())
    without_extensions = set()
    found = []
    for module, path in _candidates(build):
        digest = build.cached_digest(module)
        if digest in known:
            without_extensions.add(digest)
        elif _may_extend(source := build.read(path)):
            found.append((module, source))
        elif source:
            without_extensions.add(build.digest(path))
    if not without_extensions <= known:
        build.write_cache(_WITHOUT_EXTENSIONS, "\n".join(sorted(without_extensions)))
    return found


def _candidates(build: Build) -> Iterator[tuple[str, str]]:
    for module, path in build.paths(importing=fullnames.PACKAGE):
        if not fullnames.is_ours(module):
            yield module, path


def _may_extend(source: bytes) -> bool:
    return b"extend" in source and bool(_DECORATOR.search(source) or _ALIAS.search(source))
