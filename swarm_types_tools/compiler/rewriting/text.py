"""The compiled module as source: the same bytes and lines, but for the sites and a header.

What is added is valid in Python 3.11, and is the same whichever Python adds it.
"""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence

from ...trouble import Trouble
from ..plans.plan import AnySite
from .fields import Field
from .header import header_slot
from .layout import Layout
from .quoting import as_string_part, literal
from .rewrite import Form, rewrite, walk

# What may stand between the tokens of `(receiver) . name`, or before a call's parenthesis.
_GAP = rb"(?:[\s)\\]|#[^\r\n]*+)*+"
_TO_DOT = re.compile(_GAP + rb"\.")
_TO_NAME = re.compile(_GAP)
_TO_ARGUMENTS = re.compile(_GAP + rb"\(")
_AS_WRITTEN = b"__import__('swarm_types._templates', fromlist=['as_written']).as_written("

Edit = tuple[int, int, bytes]
"""Replace the bytes from one offset to another."""


def to_text(source: bytes, path: str, sites: Sequence[AnySite]) -> bytes:
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    tree = ast.parse(source, path)
    nodes = list(walk(tree, sorted(site.end[0] for site in sites)))
    layout = Layout(source.decode(encoding).encode(), nodes)  # `ast` counts columns in UTF-8.
    slot = header_slot(layout, tree)

    def inline_literal(node: ast.Attribute, text: str) -> str:
        return literal(text, layout.quotes.get(node, b""))

    header, forms = rewrite(tree, sites, inline_literal=None if slot else inline_literal)
    edits: list[Edit] = []
    if slot:
        offset, template = slot
        edits.append((offset, offset, template.format(header).encode()))
    edits += _Editor(layout, forms).edits(nodes)
    compiled = _edited(layout.text, edits).decode().encode(encoding, "backslashreplace")
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(compiled)
    except SyntaxError as error:  # Python allows 200 parentheses around one another.
        problem = "this is nested too deeply to compile; move a part of it to a variable"
        raise Trouble(f"{path}:{error.lineno or 1}: {problem}") from None
    return compiled


class _Editor:
    def __init__(self, layout: Layout, forms: dict[ast.Attribute, Form]) -> None:
        self._layout = layout
        self._text = layout.text
        self._forms = forms

    def edits(self, nodes: list[ast.AST]) -> Iterator[Edit]:
        """Yield the edits for `nodes`, in which each node comes before its parts."""
        for node in nodes:
            if isinstance(node, ast.Attribute) and node in self._forms:
                yield from self._site_edits(self._forms[node])
            elif isinstance(node, ast.FormattedValue):
                yield from self._field_edits(node)
            elif type(node).__name__ == "TemplateStr":
                yield from self._template_edits(node)

    def _site_edits(self, form: Form) -> Iterator[Edit]:
        start, end = self._layout.span(form.node)
        dot = self._after(_TO_DOT, self._layout.span(form.node.value)[1])
        gap = b" " if self._text[start - 1 : start].isalpha() else b""  # As in `return[a].m()`.
        yield start, start, gap + form.before.encode()
        if form.keeps_name:
            yield dot - 1, dot, form.after.encode() + b"."
            return
        yield dot - 1, dot, b""
        yield self._after(_TO_NAME, dot), end, form.after.encode()
        if form.call:
            opened = self._after(_TO_ARGUMENTS, end)
            comma = ", " if form.call.args or form.call.keywords else ""
            # The edit includes the parenthesis, so that it sorts before the edits of a site that is
            # the first argument.
            yield opened - 1, opened, f"({ast.unparse(form.node.value)}{comma}".encode()

    def _after(self, pattern: re.Pattern[bytes], offset: int) -> int:
        found = pattern.match(self._text, offset)
        assert found
        return found.end()

    def _field_edits(self, node: ast.FormattedValue) -> Iterator[Edit]:
        """Turn `{x=}` into `x={x!r}` if it has a site, or it would print the compiled code."""
        field = self._layout.fields[node]
        if field.label and self._has_site(node):
            label = as_string_part(field.label, self._text[max(field.start - 3, 0) : field.start])
            yield field.start, field.start + 1, label.encode() + b"{"
            yield from self._without_label(field)

    def _template_edits(self, node: ast.AST) -> Iterator[Edit]:
        """Have a t-string keep the text that the user wrote in each field with a site."""
        parts = [part for part in ast.iter_child_nodes(node) if part in self._layout.fields]
        written = {}
        for index, part in enumerate(parts):
            if self._has_site(part):
                field = self._layout.fields[part]
                written[index] = field.label, field.expression
                yield from self._without_label(field)
        if written:
            start, end = self._layout.span(node)
            yield start, start, _AS_WRITTEN
            yield end, end, f", {written!a})".encode()

    def _has_site(self, field: ast.AST) -> bool:
        """Tell if the expression of a field has a site. One in its format spec does not count."""
        return not self._forms.keys().isdisjoint(ast.walk(vars(field)["value"]))

    def _without_label(self, field: Field) -> Iterator[Edit]:
        if field.label:
            yield field.end, field.end + 1, b""
            if self._text.startswith(b"}", field.label_end):
                yield field.label_end, field.label_end, b"!r"


def _edited(text: bytes, edits: list[Edit]) -> bytes:
    pieces: list[bytes] = []
    done = 0
    # The sort is stable, so at one offset an outer site opens before an inner one.
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[done:start], new
        done = end
    return b"".join([*pieces, text[done:]])
