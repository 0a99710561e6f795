"""Finds the modules that may define an extension, without parsing any."""

import re
from collections.abc import Iterator

from .. import fullnames
from ..internals.build import Build

_DECORATOR_OR_ALIAS = re.compile(rb"@[^\n(]*extend\b|extend\s+as\b")


def extending_sources(build: Build) -> Iterator[tuple[str, bytes]]:
    for module, source in build.sources(importing=fullnames.PACKAGE):
        may_extend = b"extend" in source and _DECORATOR_OR_ALIAS.search(source)
        if may_extend and not fullnames.is_ours(module):
            yield module, source
