"""Put the new content in place, or show it as a diff."""

import difflib
import os
from collections.abc import Iterator
from pathlib import Path

from ...files import Changes
from ...trouble import Trouble
from ..program import Source


def write(contents: dict[Source, bytes]) -> None:
    """Replace every file, or none: a method must not leave one file and miss the other."""
    try:
        with Changes() as changes:
            for source, data in contents.items():
                if Path(source.path).read_bytes() != source.data:
                    raise Trouble(f"{source.path} has changed meanwhile; run the command again")
                if not os.access(source.path, os.W_OK):
                    raise Trouble(f"{source.path} is read-only; no file has changed")
                changes.write(Path(source.path), data)
            changes.commit()
    except OSError as error:
        raise Trouble(f"cannot write the changes ({error}); no file has changed") from None


def diff(contents: dict[Source, bytes]) -> Iterator[bytes]:
    """Yield the lines of a patch, in the bytes of each file."""
    for source, data in sorted(contents.items(), key=lambda pair: pair[0].path):
        # With a tab after it, patch takes a name that has spaces.
        name = os.fsencode(source.path) + b"\t"
        old, new = source.data.splitlines(keepends=True), data.splitlines(keepends=True)
        for line in difflib.diff_bytes(difflib.unified_diff, old, new, name, name):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
