"""Put new content in the place of the user's own files, or show it as a diff."""

import difflib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .files import Changes
from .trouble import Trouble


class Edit(NamedTuple):
    name: str
    """The file's path, as the user is to read it."""
    old: bytes | None
    """What the command has read there, if there was a file."""
    new: bytes | None
    """`None` deletes the file."""


def write(edits: Iterable[Edit], prepare: Callable[[], None] | None = None) -> None:
    """Replace every file, or none. `prepare` runs just before, once nothing stands in the way."""
    try:
        with Changes() as changes:
            for name, old, new in edits:
                path = Path(name)
                if (path.read_bytes() if path.exists() else None) != old:
                    raise Trouble(f"{name} has changed meanwhile; run the command again")
                if old is not None and not os.access(path, os.W_OK):
                    raise Trouble(f"{name} is read-only; no file has changed")
                if new is None:
                    changes.move(path, changes.draft(path.parent))
                else:
                    changes.write(path, new)
            if prepare:
                prepare()
            changes.commit()
    except OSError as error:
        raise Trouble(f"cannot write the changes ({error}); no file has changed") from None


def diff(edits: Iterable[Edit]) -> Iterator[bytes]:
    """Yield the lines of a patch, in the bytes of each file."""
    for edit in edits:
        name = os.fsencode(edit.name) + b"\t"  # With the tab, patch takes a name that has spaces.
        new_name = b"/dev/null" if edit.new is None else name
        old, new = ((data or b"").splitlines(keepends=True) for data in (edit.old, edit.new))
        for line in difflib.diff_bytes(difflib.unified_diff, old, new, name, new_name):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
