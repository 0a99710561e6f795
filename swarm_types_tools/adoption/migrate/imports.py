"""New imports in a module's concrete syntax tree, where an import sorter would put them."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable

import libcst as cst
import libcst.matchers as m
from libcst.helpers import get_full_name_for_node

from .moves import Import
from .program import Module
from .spacing import blank_lines, spaced

_IMPORT = m.SimpleStatementLine([m.AtLeastN(m.Import() | m.ImportFrom(), n=1)])
_DOCSTRING = m.SimpleStatementLine([m.Expr(m.SimpleString() | m.ConcatenatedString())])
_PINNED = re.compile(r"#!|#.*coding[:=]|#\s*type:")
"""Comments that count only at the top of a file."""


def with_imports(tree: cst.Module, module: Module, imports: set[Import]) -> cst.Module:
    """Return `tree` with `imports` among those that it starts with."""
    if not imports:
        return tree
    body: list[cst.CSTNode] = list(tree.body)
    start = end = int(m.matches(body[0], _DOCSTRING))
    while m.matches(body[end], _IMPORT):
        end += 1
    if start == 0:
        tree, body[0] = _take_comments(tree, body[0])
    block, rest = body[start:end], body[end:]
    if not block:
        rest[0] = spaced(rest[0], 2 if hasattr(rest[0], "decorators") else 1)
    for text in _statements(each for each in imports if not each.guard):
        _insert(block, cst.parse_statement(text), module)
    for guard in sorted({each.guard for each in imports} - {""}):
        lines = _statements(each for each in imports if each.guard == guard)
        block.append(spaced(cst.parse_statement("\n    ".join([f"if {guard}:", *lines])), 1))
    block[0] = spaced(block[0], blank_lines(body[start]) if start < end else start)
    return tree.with_changes(body=[*body[:start], *block, *rest])


def _statements(imports: Iterable[Import]) -> list[str]:
    names: dict[str, list[str]] = defaultdict(list)
    for each in sorted(imports):
        names[each.module].append(each.name)
    texts = [f"import {name}" for name in names.pop("", [])]
    return texts + [f"from {module} import {', '.join(found)}" for module, found in names.items()]


def _insert(block: list[cst.CSTNode], new: cst.CSTNode, module: Module) -> None:
    ranks, rank = [_rank(each, module) for each in block], _rank(new, module)
    index = max((index + 1 for index, other in enumerate(ranks) if other <= rank), default=0)
    if index < len(block):
        block[index] = spaced(block[index], int(ranks[index][0] != rank[0]))
    block.insert(index, spaced(new, int(index > 0 and ranks[index - 1][0] != rank[0])))


def _rank(line: cst.CSTNode, module: Module) -> tuple[int, bool, str]:
    """Order imports: the future, the standard library, other packages, the project's own."""
    statement = cst.ensure_type(line, cst.SimpleStatementLine).body[0]
    if isinstance(statement, cst.ImportFrom):
        source = None if statement.relative else statement.module
    else:
        source = cst.ensure_type(statement, cst.Import).names[0].name
    name = (source and get_full_name_for_node(source)) or module.name
    package = name.partition(".")[0]
    is_own = package == module.name.partition(".")[0]
    sections = [package == "__future__", package in sys.stdlib_module_names, not is_own, True]
    return sections.index(True), isinstance(statement, cst.ImportFrom), name


def _take_comments(tree: cst.Module, first: cst.CSTNode) -> tuple[cst.Module, cst.CSTNode]:
    """Give a first definition the comments just above it, which libcst takes for the file's."""
    header = tree.header
    kept = [
        index + 1
        for index, line in enumerate(header)
        if not line.comment or _PINNED.match(line.comment.value) or m.matches(first, _IMPORT)
    ]
    count = max(kept, default=0)
    return tree.with_changes(header=header[:count]), first.with_changes(
        leading_lines=header[count:]
    )
