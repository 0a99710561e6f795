"""Attributes that run, although mypy never looks at them, and code in which it would.

They stand in `Annotated` metadata, in a class's keywords, under `not TYPE_CHECKING` and so on. No
list of such places is kept: what has the name of a group method and was not checked is one.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from copy import deepcopy
from importlib.util import decode_source
from itertools import pairwise
from typing import NamedTuple

from mypy import nodes
from mypy.options import Options

from ..internals.checker import Checker
from ..internals.symbols import expressions_in
from ..model.places import Place, Places, place_of

_ATTRIBUTE = re.compile(r"\.[\s\\]*(\w+)")
_DECIDED = {"TYPE_CHECKING", "MYPY", "PY2", "PY3", "no_type_check"}
_DECIDED_OF_SYS = "platform", "version_info"
_UNKNOWN = "<unknown>"
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
_BINDING = ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


class Part(NamedTuple):
    """A statement of the module or of one of its classes, and its unvisited attributes."""

    statement: ast.stmt
    cls: nodes.TypeInfo | None
    is_method: bool
    """Whether they are in the body of a method."""
    places: set[Place]


def mentions(source: bytes, names: Container[str]) -> Counter[str]:
    """Count what looks like an attribute with one of `names`, also in comments and strings."""
    try:
        found = Counter(_ATTRIBUTE.findall(decode_source(source)))
    except (SyntaxError, UnicodeError):  # mypy says so.
        return Counter()
    return Counter({name: count for name, count in found.items() if name in names})


def parts(chk: Checker, places: Places, names: Container[str]) -> list[Part]:
    """Return the parts of a module, which mypy has checked, that have unvisited `names`."""
    mentioned = mentions(places.source, names)
    visited = {
        (node.name, place)
        for node in chk.checked()
        if isinstance(node, nodes.MemberExpr) and node.name in mentioned
        if is_analysed(node) and (place := places.of(node))
    }
    if mentioned == Counter(name for name, _ in visited) or places.syntax is None:
        return []
    found: dict[tuple[ast.stmt, nodes.TypeInfo | None, bool], set[Place]] = defaultdict(set)
    for node, path in _attributes(places.syntax):
        if node.attr in mentioned and (node.attr, place_of(node)) not in visited:
            found[_part_around(chk.tree, [*path, node])].add(place_of(node))
    return [Part(*part, places) for part, places in found.items()]


def is_analysed(node: nodes.MemberExpr) -> bool:
    """mypy checks `not TYPE_CHECKING and xs.name` to its end, but without knowing what `xs` is."""
    names = [part for part in expressions_in(node) if isinstance(part, nodes.NameExpr)]
    return all(name.node for name in names)


def _attributes(root: ast.AST) -> Iterator[tuple[ast.Attribute, list[ast.AST]]]:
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
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)) and isinstance(child, ast.stmt):
            if cls and not isinstance(node, ast.ClassDef):
                return node, cls, True
            inner = _defined_by(node, cls.names if cls else tree.names)
            if not isinstance(inner, nodes.TypeInfo):
                break
            statement, cls = child, inner
    assert isinstance(statement, ast.stmt)
    return statement, cls, False


def _defined_by(
    statement: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, names: nodes.SymbolTable
) -> nodes.SymbolNode | None:
    """Return what mypy has made of a definition, unless it has skipped that."""
    symbol = names.get(statement.name)
    first = min(node.lineno for node in (statement, *statement.decorator_list))
    is_same = symbol and symbol.node and first <= symbol.node.line <= statement.lineno
    return symbol.node if symbol and is_same else None


def function_for(chk: Checker, part: Part, *, lifts: bool) -> ast.stmt:
    """Return a function with the code of `part`, in which mypy can skip no branch.

    With `lifts`, each unvisited attribute is also a statement, before the one that holds it.
    """
    statement = deepcopy(part.statement)
    function = statement if part.is_method else _wrapped(statement, part.cls)
    _undecide(function, chk.options)
    paths = [[*path, node] for node, path in _attributes(function) if place_of(node) in part.places]
    on_paths = {node for path in paths for node in path}
    names = part.cls.names if part.cls else chk.tree.names
    for node in ast.walk(function):
        if isinstance(node, ast.If) and node in on_paths and _is_undecided(node.test):
            _keep_wanted_branches(node, on_paths)
    for path in paths if lifts else ():
        _lift(path)
    for node in ast.walk(function):
        for block in _blocks(node):
            block[:] = [_unless_known(one, names, on_paths) for one in block]
    return ast.fix_missing_locations(function)


def _wrapped(statement: ast.stmt, cls: nodes.TypeInfo | None) -> ast.stmt:
    """Return a function that holds `statement`, and that has the names of its class as its own."""
    used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    owner = cls.fullname.removeprefix(f"{cls.module_name}.") if cls else ""
    lines = [f"{name} = {owner}.{name}" for name in sorted(used) if cls and name in cls.names]
    (function,) = ast.parse(f"def unvisited() -> None: {'; '.join([*lines, 'pass'])}").body
    assert isinstance(function, ast.FunctionDef)
    function.body.append(statement)
    return ast.copy_location(function, statement)


def _undecide(function: ast.AST, options: Options) -> None:
    """Give each name by which mypy decides a test, or skips a function, one that it cannot know."""
    decided = {*_DECIDED, *options.always_true, *options.always_false}
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and node.id in decided:
            node.id = _UNKNOWN
        elif isinstance(node, ast.Attribute):
            is_of_sys = getattr(node.value, "id", "") == "sys" and node.attr in _DECIDED_OF_SYS
            if is_of_sys or node.attr in decided:
                node.value = ast.copy_location(ast.Name(_UNKNOWN, ast.Load()), node)
                node.attr = _UNKNOWN


def _is_undecided(test: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) and node.id == _UNKNOWN for node in ast.walk(test))


def _keep_wanted_branches(choice: ast.If, on_paths: set[ast.AST]) -> None:
    """Empty a branch that does not run with the attributes, as it may declare the same names."""
    unwanted = [branch for branch in (choice.body, choice.orelse) if on_paths.isdisjoint(branch)]
    if len(unwanted) == 1:
        unwanted[0][:] = [ast.Pass()]


def _lift(path: list[ast.AST]) -> None:
    depth = max(index for index, node in enumerate(path) if isinstance(node, ast.stmt))
    # A lambda or a comprehension may bind the receiver.
    whole = next((node for node in path[depth:] if isinstance(node, _BINDING)), path[-1])
    assert isinstance(whole, ast.expr)
    for block in _blocks(path[depth - 1]):
        for index, statement in enumerate(block):
            if statement is path[depth]:
                block.insert(index, ast.copy_location(ast.Expr(whole), whole))
                return


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    found = [getattr(node, field, None) for field in ("body", "orelse", "finalbody")]
    return [block for block in found if isinstance(block, list)]


def _unless_known(
    statement: ast.stmt, names: nodes.SymbolTable, on_paths: set[ast.AST]
) -> ast.stmt:
    """Drop a definition that mypy has analysed, so that its name means the real one."""
    if not isinstance(statement, (*_FUNCTIONS, ast.ClassDef)) or not _defined_by(statement, names):
        return statement
    if isinstance(statement, ast.ClassDef) or statement not in on_paths:
        return ast.Pass()
    return statement
