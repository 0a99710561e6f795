"""Add imports where isort would have them, as far as the file's own order allows."""

import ast
import sys
from collections.abc import Collection, Iterable
from enum import IntEnum, auto

import libcst as cst
import libcst.matchers as m

from ..plan import Import
from ..program import Imported
from ..program.variables import imports_in
from .layout import GUARD, IMPORT, Statement, blank_lines, spaced, statements

_ONE_FROM_IMPORT = m.SimpleStatementLine([m.ImportFrom()])
_DOCSTRING = m.SimpleStatementLine([m.Expr(m.SimpleString() | m.ConcatenatedString())])


class _Section(IntEnum):
    FUTURE = auto()
    STANDARD = auto()
    THIRD_PARTY = auto()
    PROJECT = auto()
    RELATIVE = auto()


def with_imports(tree: cst.Module, imports: Iterable[Import], own: Collection[str]) -> cst.Module:
    """Return `tree` with `imports`. `own` are the project's top-level packages."""
    for new in sorted(imports, key=lambda one: (one.guard, one.imported)):
        tree = _with_import(tree, new, own)
    return tree


def _with_import(tree: cst.Module, new: Import, own: Collection[str]) -> cst.Module:
    start = end = int(m.matches(tree.body[0], _DOCSTRING))
    while m.matches(tree.body[end], IMPORT):
        end += 1
    if end == 0:
        tree = _with_comments_on_the_first_statement(tree)
    head, lines, rest = list(tree.body[:start]), list(tree.body[start:end]), list(tree.body[end:])
    if not lines:
        rest[0] = spaced(rest[0], 2 if hasattr(rest[0], "decorators") else 1)
    if not new.guard:
        lines = _inserted(lines, new.imported, own) if lines else [_line(new.imported, len(head))]
    elif m.matches(rest[0], GUARD & m.If(body=m.IndentedBlock([m.AtLeastN(IMPORT, n=1)]))):
        block = cst.ensure_type(rest[0].body, cst.IndentedBlock)
        guarded = _inserted(statements(block), new.imported, own)
        rest[0] = rest[0].with_changes(body=block.with_changes(body=guarded))
    else:
        rest.insert(0, spaced(cst.parse_statement(f"if {new.guard}:\n    {new.imported}"), 1))
    return tree.with_changes(body=[*head, *lines, *rest])


def _with_comments_on_the_first_statement(tree: cst.Module) -> cst.Module:
    """libcst takes the comments just above a first definition for those of the file."""
    header, count = tree.header, len(tree.header)
    while count and (comment := header[count - 1].comment) and not _is_pinned(comment.value):
        count -= 1
    first = tree.body[0].with_changes(leading_lines=header[count:])
    return tree.with_changes(header=header[:count], body=[first, *tree.body[1:]])


def _is_pinned(comment: str) -> bool:
    """Tell if a comment counts only at the top of a file."""
    is_coding_line = "coding:" in comment or "coding=" in comment
    return is_coding_line or comment.replace(" ", "").startswith(("#!", "#type:"))


def _line(imported: Imported, blank_lines: int) -> Statement:
    return spaced(cst.parse_statement(str(imported)), blank_lines)


def _inserted(lines: list[Statement], new: Imported, own: Collection[str]) -> list[Statement]:
    present = [_first_import(line) for line in lines]
    for index, old in enumerate(present):
        if _can_share_a_line(old, new) and m.matches(lines[index], _ONE_FROM_IMPORT):
            return [*lines[:index], _with_name(lines[index], new), *lines[index + 1 :]]

    # The new line follows the last one that sorts before it.
    earlier = [index for index, old in enumerate(present) if _order(old, own) < _order(new, own)]
    index = earlier[-1] + 1 if earlier else 0
    before, after = lines[:index], lines[index:]
    if before:
        gap = int(_section(present[index - 1], own) != _section(new, own))
    else:
        gap = blank_lines(after[0])
    if after:
        after[0] = spaced(after[0], int(_section(present[index], own) != _section(new, own)))
    return [*before, _line(new, gap), *after]


def _first_import(line: Statement) -> Imported:
    return imports_in(ast.parse(cst.Module([line]).code).body[0])[0]


def _can_share_a_line(old: Imported, new: Imported) -> bool:
    are_bare_names = all(one.name and one.name != "*" and not one.alias for one in (old, new))
    return are_bare_names and old.module == new.module


def _with_name(line: Statement, new: Imported) -> Statement:
    statement = cst.ensure_type(
        cst.ensure_type(line, cst.SimpleStatementLine).body[0], cst.ImportFrom
    )
    assert not isinstance(statement.names, cst.ImportStar)
    names = list(statement.names)
    index = sum(_name_order(one.evaluated_name) < _name_order(new.name) for one in names)
    added = cst.ImportAlias(cst.Name(new.name), comma=_comma_between_names(statement))
    if index == len(names):  # The last name passes its comma on, or its lack of one.
        last = names.pop()
        names.append(last.with_changes(comma=added.comma))
        added = added.with_changes(comma=last.comma)
    names.insert(index, added)
    return line.with_changes(body=[statement.with_changes(names=names)])


def _comma_between_names(statement: cst.ImportFrom) -> cst.Comma:
    """In brackets that open a new line, each name gets a line of its own."""
    opening = statement.lpar.whitespace_after if statement.lpar else None
    if isinstance(opening, cst.ParenthesizedWhitespace):
        line_break = cst.ParenthesizedWhitespace(indent=opening.indent, last_line=opening.last_line)
        return cst.Comma(whitespace_after=line_break)
    return cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))


def _section(imported: Imported, own: Collection[str]) -> _Section:
    package = imported.module.partition(".")[0]
    if package == "__future__":
        return _Section.FUTURE
    if not package:
        return _Section.RELATIVE
    if package in own:
        return _Section.PROJECT
    return _Section.STANDARD if package in sys.stdlib_module_names else _Section.THIRD_PARTY


def _order(imported: Imported, own: Collection[str]) -> tuple[_Section, bool, str]:
    return _section(imported, own), bool(imported.name), imported.module.lower()


def _name_order(name: str) -> tuple[bool, bool, str]:
    """Constants come first, then classes, then functions."""
    is_constant = name.isupper() and len(name) > 1
    return not is_constant, not name[0].isupper(), name.lower()
