"""Where the nodes of a syntax tree stand in the source, whichever Python has parsed it."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from .fields import Field, fields_between

_STRINGS = "JoinedStr", "TemplateStr"


class Layout:
    def __init__(self, utf8: bytes, nodes: Iterable[ast.AST]) -> None:
        """`nodes` has each f-string that will be asked about, before the strings inside it."""
        self.text = utf8
        self.line_starts = _line_starts(utf8, 0)
        self.fields: dict[ast.AST, Field] = {}
        """The field of each `FormattedValue` and `Interpolation`."""
        self.quotes: dict[ast.AST, bytes] = {}
        """For a node in a field, the quotes of all strings around it."""
        self._twins: dict[ast.AST, tuple[ast.AST, list[int]]] = {}
        specs = set()
        for node in nodes:
            specs.add(getattr(node, "format_spec", None))
            if type(node).__name__ in _STRINGS and node not in specs:
                self._locate(node)

    def span(self, node: ast.AST) -> tuple[int, int]:
        """Return the offsets at which an expression or a statement starts and ends."""
        twin: Any
        twin, lines = self._twins.get(node, (node, self.line_starts))
        start = lines[twin.lineno - 1] + twin.col_offset
        return start, lines[twin.end_lineno - 1] + twin.end_col_offset

    def _locate(self, string: ast.AST) -> None:
        """Parse each field on its own, as Python 3.11 reports wrong places inside an f-string."""
        fields = fields_between(self.text, *self.span(string))
        for holder, field in zip(_holders(string), fields, strict=True):
            self.fields[holder] = field
            code = b"(" + self.text[field.start + 1 : field.end] + b")"
            with warnings.catch_warnings(action="ignore"):
                alone = ast.parse(code.decode(), mode="eval").body
            lines = _line_starts(code, field.start)
            quotes = self.quotes.get(string, b"") + field.quote
            for node, twin in zip(ast.walk(holder.value), ast.walk(alone), strict=True):
                self._twins[node] = twin, lines
                self.quotes[node] = quotes


def _line_starts(text: bytes, offset: int) -> list[int]:
    return list(accumulate(map(len, text.splitlines(keepends=True)), initial=offset))


def _holders(string: Any) -> Iterator[Any]:
    """Yield the node of each field in a string or a format spec, in the order of the source."""
    for part in getattr(string, "values", ()):
        if not isinstance(part, ast.Constant):
            yield part
            yield from _holders(part.format_spec)
