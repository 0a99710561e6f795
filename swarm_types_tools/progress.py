"""A line that tells a person at a terminal what a long command is doing."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from unicodedata import east_asian_width


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows its text in place of the last. A pipe gets nothing."""
    stream = sys.stderr
    if not (stream and stream.isatty()) or os.environ.get("TERM") == "dumb":
        yield lambda text: None
        return
    width = (os.get_terminal_size(stream.fileno()).columns or 80) - 1

    def show(text: str) -> None:
        encodable = text.encode(stream.encoding, "replace").decode(stream.encoding)
        stream.write(f"\r{''.join(_fitted(encodable, width))}\x1b[K")
        stream.flush()

    try:
        yield show
    finally:
        show("")


def _fitted(text: str, width: int) -> Iterator[str]:
    """Yield what fits in `width` columns, as a line that wraps cannot be overwritten."""
    for character in text:
        width -= 2 if east_asian_width(character) in ("W", "F") else 1
        if width < 0:
            return
        yield character if character.isprintable() else "?"
