"""The positions of a module's attributes, in the lines and columns of Python's own parser."""

import ast
import re
import warnings
from collections import defaultdict
from functools import cached_property

from mypy import nodes

from ..internals.symbols import expressions_in

Place = tuple[int, int]
"""The line and the column after an attribute's name. The column counts bytes of UTF-8."""

_MAY_SHIFT = re.compile(rb"[\x80-\xff{]")


def place_of(node: ast.Attribute | nodes.Expression) -> Place:
    """Return the end of `node`, according to the parser that made the node."""
    if isinstance(node, ast.Attribute):
        return node.end_lineno or 0, node.end_col_offset or 0
    return node.end_line or 0, node.end_column or 0


class Places:
    """Translates the positions that mypy gives into those of Python's parser.

    mypy has two parsers, and their columns can differ after non-ASCII text and in f-strings.
    """

    def __init__(self, tree: nodes.MypyFile, source: bytes) -> None:
        self.source = source
        self._tree = tree

    def of(self, node: nodes.MemberExpr) -> Place | None:
        """Return where `node` is written, or `None` if it is not in the source.

        mypy makes up some attribute nodes, for example to check `"{0.name}".format(x)`.
        """
        line, column = place = place_of(node)
        text = self._lines[line - 1] if 0 < line <= len(self._lines) else b""
        if not self.source:  # There is no file to read, as with `mypy -c`.
            return place
        if not _MAY_SHIFT.search(text) and text[:column].endswith(node.name.encode()):
            return place
        if self.syntax is None:
            return place
        # Both parsers agree on the order of the attributes of one name.
        for key in (node.name, line), (node.name, None):
            written, parsed = self._written[key], self._parsed[key]
            if place in parsed and len(parsed) == len(written):
                return written[parsed.index(place)]
        return place if place in self._written[node.name, line] else None

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.source.splitlines()

    @cached_property
    def syntax(self) -> ast.Module | None:
        """The module as Python parses it, or `None` if it cannot, as with newer syntax."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.source)
        except (SyntaxError, ValueError, RecursionError):
            return None

    @cached_property
    def _written(self) -> dict[tuple[str, int | None], list[Place]]:
        assert self.syntax
        return _by_name_and_line(
            {
                (node.attr, place_of(node))
                for node in ast.walk(self.syntax)
                if isinstance(node, ast.Attribute) and not isinstance(node.value, ast.Constant)
            }
        )

    @cached_property
    def _parsed(self) -> dict[tuple[str, int | None], list[Place]]:
        # Attributes of literals are left out, as mypy turns an f-string into `"".join(...)`.
        literals = nodes.StrExpr, nodes.BytesExpr, nodes.IntExpr
        return _by_name_and_line(
            {
                (node.name, place_of(node))
                for node in expressions_in(self._tree)
                if isinstance(node, nodes.MemberExpr) and not isinstance(node.expr, literals)
            }
        )


def _by_name_and_line(
    attributes: set[tuple[str, Place]],
) -> dict[tuple[str, int | None], list[Place]]:
    """Return the sorted places of each name: on each line, and under `None` on all lines."""
    places: dict[tuple[str, int | None], list[Place]] = defaultdict(list)
    for name, place in sorted(attributes):
        places[name, place[0]].append(place)
        places[name, None].append(place)
    return places
