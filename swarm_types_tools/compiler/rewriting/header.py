"""Where a statement can be added to a module's text, so that every line keeps its number."""

import ast
import io
import re
import tokenize
import warnings

from .layout import Layout
from .rewrite import prologue_length

_SPECIAL = re.compile(rb"#!|\s*#.*coding[:=]")
"""A shebang or a coding line, which must stay as it is, with only comments above it."""


def header_slot(layout: Layout, tree: ast.Module) -> tuple[int, str] | None:
    """Return where the header can stand without a line of its own, and a template for it."""
    if start := prologue_length(tree):
        return layout.span(tree.body[start - 1])[1], "; {}"
    first = tree.body[0]
    if not (hasattr(first, "body") or hasattr(first, "cases")):
        return layout.span(first)[0], "{}; "
    # A compound statement cannot share its line. But a comment or an empty line above it can.
    lines = layout.text.splitlines()
    special = [number for number, line in enumerate(lines[:2]) if _SPECIAL.match(line)]
    last_special = max(special, default=-1)
    for number, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith(b"#"):
            break
        if number > last_special:
            return layout.line_starts[number], "{}  " if line.strip() else "{}"
    return None


def with_first_statement(source: bytes, statement: str) -> bytes:
    """Return `source` with a simple `statement`: first if there is room, and else last."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    layout = Layout(source.decode(encoding).encode(), ())
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    at_end = len(layout.text), "\n{}\n" if layout.text else "{}\n"
    offset, template = (header_slot(layout, tree) if tree.body else None) or at_end
    text = layout.text[:offset] + template.format(statement).encode() + layout.text[offset:]
    return text.decode().encode(encoding)
