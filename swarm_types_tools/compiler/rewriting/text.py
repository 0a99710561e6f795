"""The compiled module as source: the same bytes and lines, but for the sites and a header."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Sequence
from itertools import accumulate

from ...trouble import Trouble
from ..plans.plan import AnySite
from .rewrite import Form, apply, prologue_length, rewrite
from .scopes import end_of

# What may stand between the tokens of `(receiver) . name`, or before a call's parenthesis.
_GAP = rb"(?:[\s)\\]|#[^\r\n]*+)*+"
_TO_DOT = re.compile(_GAP + rb"\.")
_TO_NAME = re.compile(_GAP)
_TO_ARGUMENTS = re.compile(_GAP + rb"\(")
_NEWLINE = re.compile(rb"\r\n|\r|\n")
_SPECIAL = re.compile(rb"#!|\s*#.*coding[:=]")
"""A shebang or a coding line, which must stay as it is, with only comments above it."""
_STRINGS = "JoinedStr", "TemplateStr"

Edit = tuple[int, int, bytes]
"""Replace the bytes from one offset to another."""


def to_text(source: bytes, path: str, sites: Sequence[AnySite]) -> bytes:
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    text = _Text(source.decode(encoding).encode())  # `ast` counts columns in UTF-8.
    tree = ast.parse(source, path)
    slot = text.header_slot(tree)
    header, forms = rewrite(tree, sites, has_header=slot is not None)
    edits: list[Edit] = []
    if slot:
        offset, template = slot
        edits.append((offset, offset, template.format(header).encode()))
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.expr) and type(node).__name__ in _STRINGS:
            try:
                edits += text.string_edits(node, forms)
            except ValueError:  # Python 3.11 has only four kinds of quotes.
                raise Trouble(_too_nested(path, node.lineno)) from None
            continue
        if isinstance(node, ast.Attribute) and node in forms:
            edits += text.site_edits(forms[node])
        pending += ast.iter_child_nodes(node)
    compiled = text.edited(edits).decode().encode(encoding, "backslashreplace")
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(compiled)
    except SyntaxError as error:  # Python allows 200 parentheses around one another.
        raise Trouble(_too_nested(path, error.lineno or 1)) from None
    return compiled


def _too_nested(path: str, line: int) -> str:
    return f"{path}:{line}: this is nested too deeply to compile; move a part of it to a variable"


class _Text:
    def __init__(self, utf8: bytes) -> None:
        self._bytes = utf8
        self._lines = [0, *accumulate(map(len, utf8.splitlines(keepends=True)))]

    def start(self, node: ast.expr | ast.stmt) -> int:
        return self._lines[node.lineno - 1] + node.col_offset

    def end(self, node: ast.expr | ast.stmt) -> int:
        line, column = end_of(node)
        return self._lines[line - 1] + column

    def header_slot(self, tree: ast.Module) -> tuple[int, str] | None:
        """Return where the header can stand without a line of its own, and a template for it."""
        if start := prologue_length(tree):
            return self.end(tree.body[start - 1]), "; {}"
        first = tree.body[0]
        if not (hasattr(first, "body") or hasattr(first, "cases")):
            return self.start(first), "{}; "
        # A compound statement cannot share its line. But a comment or an empty line above it can.
        lines = self._bytes.splitlines()
        special = [number for number, line in enumerate(lines[:2]) if _SPECIAL.match(line)]
        last_special = max(special, default=-1)
        for number, line in enumerate(lines):
            if line.strip() and not line.lstrip().startswith(b"#"):
                break
            if number > last_special:
                return self._lines[number], "{}  " if line.strip() else "{}"
        return None

    def _after(self, pattern: re.Pattern[bytes], offset: int) -> int:
        found = pattern.match(self._bytes, offset)
        assert found
        return found.end()

    def site_edits(self, form: Form) -> list[Edit]:
        start, end = self.start(form.node), self.end(form.node)
        dot = self._after(_TO_DOT, self.end(form.node.value))
        gap = b" " if self._bytes[start - 1 : start].isalpha() else b""  # As in `return[a].m()`.
        opening = start, start, gap + form.before.encode()
        if form.keeps_name:
            return [opening, (dot - 1, dot, form.after.encode() + b".")]
        edits = [
            opening,
            (dot - 1, dot, b""),
            (self._after(_TO_NAME, dot), end, form.after.encode()),
        ]
        if form.call:
            opened = self._after(_TO_ARGUMENTS, end)
            comma = ", " if form.call.args or form.call.keywords else ""
            # The edit includes the parenthesis, so that it sorts before the edits of a site that is
            # the first argument.
            edits.append((opened - 1, opened, f"({ast.unparse(form.node.value)}{comma}".encode()))
        return edits

    def string_edits(self, node: ast.expr, forms: dict[ast.Attribute, Form]) -> list[Edit]:
        """Return the edit that replaces a whole f-string, if it has sites.

        It cannot be edited in place: `{x=}` prints its own text, and Python 3.11 reports wrong
        columns inside an f-string.
        """
        inside = {
            child: forms[child]
            for child in ast.walk(node)
            if isinstance(child, ast.Attribute) and child in forms
        }
        if not inside:
            return []
        start, end = self.start(node), self.end(node)
        breaks = _NEWLINE.findall(self._bytes, start, end)
        new = ast.unparse(apply(node, inside)).encode()
        padding = b"".join(breaks[new.count(b"\n") :])
        return [(start, end, b"(" + new + padding + b")")]

    def edited(self, edits: list[Edit]) -> bytes:
        pieces: list[bytes] = []
        done = 0
        # The sort is stable, so at one offset an outer site opens before an inner one.
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += self._bytes[done:start], new
            done = end
        return b"".join([*pieces, self._bytes[done:]])
