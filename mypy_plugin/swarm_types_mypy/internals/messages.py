"""mypy's messages as data, from the tuples that it caches."""

from collections.abc import Container, Iterable
from typing import Any, NamedTuple

from mypy.errorcodes import ATTR_DEFINED
from mypy.errors import Errors
from mypy.options import Options


class Message(NamedTuple):
    path: str | None
    start: tuple[int, int]
    end: tuple[int, int]
    severity: str
    text: str
    code: str | None
    row: Any
    """The original tuple, which mypy needs in order to print the message."""

    @property
    def line(self) -> int:
        return self.start[0]

    @property
    def is_error(self) -> bool:
        return self.severity == "error"


def message_of(row: Any) -> Message:
    path, line, column, end_line, end_column, *_, severity, text, code = row
    return Message(path, (line, column), (end_line, end_column), severity, text, code, row)


class Kind(NamedTuple):
    code: str | None
    is_error: bool


def kinds_of(rows: Iterable[Any]) -> set[Kind]:
    """Return the kinds of message among `rows`. A module may have thousands, of a few kinds."""
    pairs = {(severity, code) for *_, severity, _, code in rows}
    return {Kind(code, severity == "error") for severity, code in pairs}


def texts_of(rows: Iterable[Any], codes: Container[str]) -> list[str]:
    return [text for *_, text, code in rows if code in codes]


def scratch_errors(path: str, module: str | None, options: Options) -> Errors:
    """Return a collector of messages that no `type: ignore` applies to, and that nobody prints."""
    errors = Errors(options)
    errors.set_file(path, module, options=options)
    return errors


def try_out() -> None:
    errors = scratch_errors("probe.py", "probe", Options())
    errors.report(7, 1, "text", code=ATTR_DEFINED, end_line=8, end_column=2)
    (row,) = errors.file_messages("probe.py")
    if message_of(row)[:-1] != ("probe.py", (7, 1), (8, 2), "error", "text", ATTR_DEFINED.code):
        raise TypeError("it keeps its messages in another form")
