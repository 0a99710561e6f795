"""Drop the imports that the moves have left without a use."""

import ast
from collections.abc import Sequence

import libcst as cst
import libcst.matchers as m

from ..program import annotations
from .layout import GUARD, IMPORT, Statement, comments, statements, without


def without_unused(tree: cst.Module, spare: set[str]) -> cst.Module:
    """Return `tree` less the import of each `spare` variable that it does not read."""
    if not spare:
        return tree
    guards = _guards(tree)
    tree = _without(tree, spare)
    return _without(tree, {"TYPE_CHECKING"}) if _guards(tree) < guards else tree


def _guards(tree: cst.Module) -> int:
    return sum(m.matches(statement, GUARD) for statement in tree.body)


def _without(tree: cst.Module, spare: set[str]) -> cst.Module:
    unused = spare - annotations.read_by(ast.parse(tree.bytes))
    return tree.with_changes(body=_block_without(tree.body, unused))


def _block_without(body: Sequence[Statement], unused: set[str]) -> list[Statement]:
    kept: list[Statement] = []
    emptied: list[Statement] = []
    heading: Sequence[cst.EmptyLine] = ()
    for statement in body:
        new = _statement_without(statement, unused)
        if new is None:
            emptied.append(statement)
        elif heading and m.matches(new, IMPORT):
            new = new.with_changes(leading_lines=[*heading, *new.leading_lines])
        kept.append(new or statement)
        # A comment above an import is as often a heading for those after it.
        heading = () if new else comments(statement)
    return without(kept, emptied)


def _statement_without(statement: Statement, unused: set[str]) -> Statement | None:
    """Return what is left of `statement`, if anything is."""
    if m.matches(statement, GUARD) and isinstance(statement.body, cst.IndentedBlock):
        inner = _block_without(statements(statement.body), unused)
        block = statement.body.with_changes(body=inner)
        return statement.with_changes(body=block) if inner else None
    if not (isinstance(statement, cst.SimpleStatementLine) and m.matches(statement, IMPORT)):
        return statement
    parts = [_import_without(part, unused) for part in statement.body]
    return statement.with_changes(body=list(filter(None, parts))) if any(parts) else None


def _import_without(
    part: cst.BaseSmallStatement, unused: set[str]
) -> cst.BaseSmallStatement | None:
    assert isinstance(part, cst.Import | cst.ImportFrom)
    if isinstance(part.names, cst.ImportStar):
        return part
    names = [name for name in part.names if _variable(name) not in unused]
    if not names:
        return None
    names[-1] = names[-1].with_changes(comma=part.names[-1].comma)
    return part.with_changes(names=names)


def _variable(name: cst.ImportAlias) -> str:
    return name.evaluated_alias or name.evaluated_name.partition(".")[0]
