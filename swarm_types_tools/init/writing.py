"""Put the planned files in place, or show them as a diff."""

import difflib
import os
from collections.abc import Iterator

from ..editors import typeshed
from ..files import Changes
from ..trouble import Trouble
from .documents.text import Text


def write(files: list[Text], copy: typeshed.Copy | None) -> None:
    """Write every file, or none. The copy comes first, as a checker may crash without it."""
    try:
        with Changes() as changes:
            for file in files:
                if (file.path.read_bytes() if file.path.exists() else None) != file.old:
                    raise Trouble(f"{file.name} has changed meanwhile; run the command again")
                if file.old is not None and not os.access(file.path, os.W_OK):
                    raise Trouble(f"{file.name} is read-only; no file has changed")
                changes.write(file.path, file.new())
            if copy:
                copy.write()
            changes.commit()
    except OSError as error:
        raise Trouble(f"cannot write the changes ({error}); no file has changed") from None


def diff(files: list[Text]) -> Iterator[bytes]:
    """Yield the lines of a patch, in the bytes of each file."""
    for file in files:
        name = os.fsencode(file.name) + b"\t"  # With the tab, patch takes a name that has spaces.
        old, new = (data.splitlines(keepends=True) for data in (file.old or b"", file.new()))
        for line in difflib.diff_bytes(difflib.unified_diff, old, new, name, name):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
