"""Statements, with the blank lines and comments above them."""

from collections.abc import Sequence
from itertools import takewhile

import libcst as cst
import libcst.matchers as m

Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement
IMPORT = m.SimpleStatementLine([m.AtLeastN(m.Import() | m.ImportFrom(), n=1)])
GUARD = m.If(m.Name("TYPE_CHECKING") | m.Attribute(attr=m.Name("TYPE_CHECKING")), orelse=None)


def statements(block: cst.BaseSuite) -> list[Statement]:
    return [line for line in block.body if isinstance(line, Statement)]


def blank_lines(statement: Statement) -> int:
    return len(list(takewhile(lambda line: not line.comment, statement.leading_lines)))


def comments(statement: Statement) -> Sequence[cst.EmptyLine]:
    return statement.leading_lines[blank_lines(statement) :]


def spaced(statement: Statement, count: int) -> Statement:
    """Return `statement` with `count` blank lines above it and its comments."""
    if blank_lines(statement) == count:
        return statement
    blanks = [cst.EmptyLine(indent=False)] * count
    return statement.with_changes(leading_lines=[*blanks, *comments(statement)])


def without(body: Sequence[Statement], gone: Sequence[Statement]) -> list[Statement]:
    """Return `body` less some statements. A gap before one of them passes to the next."""
    kept: list[Statement] = []
    gap = 0
    for statement in body:
        if statement in gone:
            gap = max(gap, blank_lines(statement))
        elif not kept:
            kept.append(spaced(statement, blank_lines(body[0])))
            gap = 0
        else:
            kept.append(spaced(statement, max(gap, blank_lines(statement))))
            gap = 0
    return kept
