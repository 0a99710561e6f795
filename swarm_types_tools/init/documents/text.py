"""A text file, with the edits that are planned for it and what each is for."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path

from ...trouble import Trouble


class Text:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = Path(os.path.relpath(path)).as_posix()
        self.old = path.read_bytes() if path.exists() else None
        """What is on disk, if there is such a file."""
        self.has_bom = (self.old or b"").startswith(codecs.BOM_UTF8)
        try:
            self._old_text = (self.old or b"").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise self.refusal("it is not UTF-8") from None
        self.text = "".join(map(_with_newline, lines_of(self._old_text)))
        """The text as it is planned. Every line ends with a bare newline."""
        self.purposes: list[str] = []

    @property
    def exists(self) -> bool:
        """Tell if the file exists, or is planned."""
        return self.old is not None or bool(self.text)

    @contextmanager
    def editing(self, purpose: str) -> Iterator[None]:
        """Record `purpose` if the block changes the text. It completes "Changed the file to"."""
        before = self.text
        yield
        if self.text != before and purpose not in self.purposes:
            self.purposes.append(purpose)

    def refusal(self, cause: object) -> Trouble:
        return Trouble(f"cannot read {self.name}: {cause}; correct that")

    def new(self) -> bytes:
        """Return the planned content, with the file's own line ends and byte order mark."""
        old, new = lines_of(self._old_text), lines_of(self.text)
        ending = (_ending_of(old[0]) if old else "") or "\n"
        lines = [line.replace("\n", ending) for line in new]
        matcher = SequenceMatcher(None, [*map(_with_newline, old)], new, autojunk=False)
        for source, target, size in matcher.get_matching_blocks():
            lines[target : target + size] = old[source : source + size]
        # The old last line may lack its end, which it needs if it is no longer the last.
        lines[:-1] = [line if _ending_of(line) else line + ending for line in lines[:-1]]
        return "".join(lines).encode("utf-8-sig" if self.has_bom else "utf-8")


def lines_of(text: str) -> list[str]:
    """Split as a file does, whereas `splitlines` also splits at a form feed and others."""
    return io.StringIO(text, newline="").readlines()


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _ending_of(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _with_newline(line: str) -> str:
    return line.rstrip("\r\n") + "\n"
