"""Finds attributes that are read at run time, although mypy never checks them.

They stand in `Annotated` metadata, in a class's keywords, under `not TYPE_CHECKING` and so on. We
keep no list of such places. Any attribute counts that has the name of a group method and is not
among the expressions that mypy has checked.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from importlib.util import decode_source
from itertools import pairwise
from typing import NamedTuple

from mypy import nodes, types

from ..internals.checker import Checker
from ..internals.symbols import expressions_in
from ..model.places import Place, Places, place_of

_ATTRIBUTE = re.compile(r"\.[\s\\]*(\w+)")
FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


class Part(NamedTuple):
    """A statement of the module or of one of its classes, and its unvisited attributes."""

    statement: ast.stmt
    cls: nodes.TypeInfo | None
    is_method: bool
    """Whether the attributes are in the body of a method."""
    places: set[Place]


def mentions(source: bytes, names: Container[str]) -> Counter[str]:
    """Count what looks like an attribute with one of `names`, also in comments and strings."""
    try:
        found = Counter(_ATTRIBUTE.findall(decode_source(source)))
    except (SyntaxError, UnicodeError):  # mypy reports the bad encoding itself.
        return Counter()
    return Counter({name: count for name, count in found.items() if name in names})


def parts(chk: Checker, places: Places, names: Container[str]) -> list[Part]:
    """Return the parts of a checked module that have an unvisited attribute among `names`."""
    mentioned = mentions(places.source, names)
    visited = {
        (node.name, place)
        for node in chk.checked()
        if isinstance(node, nodes.MemberExpr) and node.name in mentioned
        if is_analysed(chk, node) and (place := places.of(node))
    }
    if mentioned == Counter(name for name, _ in visited) or places.syntax is None:
        return []
    found: dict[tuple[ast.stmt, nodes.TypeInfo | None, bool], set[Place]] = defaultdict(set)
    for node, path in attributes(places.syntax):
        if node.attr in mentioned and (node.attr, place_of(node)) not in visited:
            found[_part_around(chk.tree, [*path, node])].add(place_of(node))
    return [Part(*part, places) for part, places in found.items()]


def is_analysed(chk: Checker, node: nodes.MemberExpr) -> bool:
    """Tell if mypy knew the receiver when it visited `node`.

    mypy also visits an operand that it takes for unreachable. But there the names are unresolved,
    or the receiver is narrowed to `None` or `Never`.
    """
    names = [part for part in expressions_in(node) if isinstance(part, nodes.NameExpr)]
    receiver = types.get_proper_type(chk.checked().get(node.expr))
    is_ruled_out = isinstance(receiver, types.NoneType | types.UninhabitedType)
    return all(name.node for name in names) and not is_ruled_out


def attributes(root: ast.AST) -> Iterator[tuple[ast.Attribute, list[ast.AST]]]:
    """Yield each attribute that is read, with the nodes around it, the outermost first."""
    path: list[ast.AST] = []
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        del path[depth:]
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield node, path
        path.append(node)
        pending += ((child, depth + 1) for child in ast.iter_child_nodes(node))


def _part_around(
    tree: nodes.MypyFile, path: list[ast.AST]
) -> tuple[ast.stmt, nodes.TypeInfo | None, bool]:
    statement, cls = path[1], None
    for node, child in pairwise(path[1:]):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and isinstance(child, ast.stmt):
            if cls and not isinstance(node, ast.ClassDef):
                return node, cls, True
            inner = defined_by(node, cls.names if cls else tree.names)
            if not isinstance(inner, nodes.TypeInfo):
                break
            statement, cls = child, inner
    assert isinstance(statement, ast.stmt)
    return statement, cls, False


def defined_by(
    statement: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, names: nodes.SymbolTable
) -> nodes.SymbolNode | None:
    """Return mypy's node for a `def` or a `class`, or `None` if mypy has skipped the statement."""
    symbol = names.get(statement.name)
    first = min(node.lineno for node in (statement, *statement.decorator_list))
    is_same = symbol and symbol.node and first <= symbol.node.line <= statement.lineno
    return symbol.node if symbol and is_same else None
