"""The blank lines above a statement and its comments."""

from itertools import takewhile

import libcst as cst


def blank_lines(statement: cst.CSTNode) -> int:
    lines = getattr(statement, "leading_lines", ())
    return len(list(takewhile(lambda line: not line.comment, lines)))


def spaced(statement: cst.CSTNode, count: int) -> cst.CSTNode:
    """Return `statement` with `count` blank lines above it."""
    if blank_lines(statement) == count:
        return statement
    comments = getattr(statement, "leading_lines", ())[blank_lines(statement) :]
    return statement.with_changes(leading_lines=[*[cst.EmptyLine(indent=False)] * count, *comments])
