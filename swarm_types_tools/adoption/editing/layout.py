"""Where new imports and blank lines go. Sorting the imports is left to the project's formatter."""

import re
from collections import defaultdict
from itertools import takewhile

import libcst as cst
import libcst.matchers as m

from ..findings import Import

_IMPORT = m.SimpleStatementLine([m.AtLeastN(m.Import() | m.ImportFrom(), n=1)])
_DOCSTRING = m.SimpleStatementLine([m.Expr(m.SimpleString() | m.ConcatenatedString())])
_PINNED = re.compile(r"#!|#.*coding[:=]|#\s*type:")
"""Comments that count only at the top of a file."""


def blank_lines(statement: cst.CSTNode) -> int:
    lines = getattr(statement, "leading_lines", ())
    return len(list(takewhile(lambda line: not line.comment, lines)))


def spaced(statement: cst.CSTNode, count: int) -> cst.CSTNode:
    """Return `statement` with `count` blank lines above it and its comments."""
    if blank_lines(statement) == count:
        return statement
    comments = getattr(statement, "leading_lines", ())[blank_lines(statement) :]
    return statement.with_changes(leading_lines=[*[cst.EmptyLine(indent=False)] * count, *comments])


def with_imports(tree: cst.Module, imports: set[Import]) -> cst.Module:
    """Return `tree` with `imports` after those that it starts with."""
    if not imports:
        return tree
    body: list[cst.CSTNode] = list(tree.body)
    start = end = int(m.matches(body[0], _DOCSTRING))
    while m.matches(body[end], _IMPORT):
        end += 1
    if end == 0:  # libcst takes the comments just above a first definition for those of the file.
        header, count = list(tree.header), len(tree.header)
        while count and (comment := header[count - 1].comment) and not _PINNED.match(comment.value):
            count -= 1
        tree = tree.with_changes(header=header[:count])
        body[0] = body[0].with_changes(leading_lines=header[count:])
    if start == end:
        body[end] = spaced(body[end], 2 if hasattr(body[end], "decorators") else 1)
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for guard, statement in sorted((found.guard, found.statement) for found in imports):
        head, _, name = statement.partition(" import ")
        names[guard, head].append(name)
    lines: dict[str, list[str]] = defaultdict(list)
    for (guard, head), found in names.items():
        lines[guard].append(f"{head} import {', '.join(found)}" if found[0] else head)
    new: list[cst.CSTNode] = list(map(cst.parse_statement, lines.pop("", [])))
    new[:1] = [spaced(statement, int(end > 0)) for statement in new[:1]]
    for guard, found in lines.items():
        new.append(spaced(cst.parse_statement("\n    ".join([f"if {guard}:", *found])), 1))
    return tree.with_changes(body=[*body[:end], *new, *body[end:]])
