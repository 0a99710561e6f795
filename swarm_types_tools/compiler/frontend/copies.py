"""A copy of some code, changed so that mypy visits the attributes that it has passed over."""

import ast
from copy import deepcopy
from enum import IntEnum
from typing import NamedTuple

from mypy import nodes
from mypy.options import Options

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model.places import Place, place_of
from swarm_types_mypy.model.records import CLASSMETHOD_MARKS

from .attributes import FUNCTIONS, attributes

_DECIDED = {"TYPE_CHECKING", "MYPY", "PY2", "PY3", "no_type_check"}
_DECIDED_OF_SYS = "platform", "version_info"
_UNKNOWN = "<unknown>"
_BINDING = ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


class Part(NamedTuple):
    """A statement of the module or of one of its classes, and its unvisited attributes."""

    statement: ast.stmt
    cls: nodes.TypeInfo | None
    is_method: bool
    """Whether the attributes are in the body of a method."""
    places: set[Place]


class Change(IntEnum):
    """How much a copy is changed. Each change includes those before it.

    They are tried in order, as a smaller change keeps more of mypy's narrowing of the receiver.
    """

    UNDECIDE = 1
    """Names such as `TYPE_CHECKING` are replaced, so that mypy skips no branch because of them."""
    LIFT = 2
    """Each unvisited attribute is repeated as a statement, before the one that holds it."""
    FORGET = 3
    """mypy is kept from narrowing by value, as it does not notice when a call changes a value."""


def function_for(chk: Checker, part: Part, change: Change) -> ast.stmt:
    """Return a function with the code of `part`."""
    statement = deepcopy(part.statement)
    function = statement if part.is_method else _wrapped(statement, part.cls)
    _undecide(function, chk.options)
    if isinstance(function, FUNCTIONS):
        _spell_classmethod(function.decorator_list, chk.tree)
    paths = _paths_to(part.places, function)
    on_paths = {node for path in paths for node in path}
    _drop_unwanted_branches(function, on_paths)
    if change >= Change.LIFT:
        for path in paths:
            _lift(path)
    if change >= Change.FORGET:
        _forget_values(function)
    _drop_known_definitions(function, part.cls.names if part.cls else chk.tree.names, on_paths)
    return ast.fix_missing_locations(function)


def _paths_to(places: set[Place], function: ast.AST) -> list[list[ast.AST]]:
    """Return, for each attribute at one of `places`, the nodes from `function` down to it."""
    return [[*path, node] for node, path in attributes(function) if place_of(node) in places]


def _wrapped(statement: ast.stmt, cls: nodes.TypeInfo | None) -> ast.stmt:
    """Wrap `statement` in a function, with a local variable for each name it uses from `cls`."""
    used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    owner = cls.fullname.removeprefix(f"{cls.module_name}.") if cls else ""
    lines = [f"{name} = {owner}.{name}" for name in sorted(used) if cls and name in cls.names]
    (function,) = ast.parse(f"def unvisited() -> None: {'; '.join([*lines, 'pass'])}").body
    assert isinstance(function, ast.FunctionDef)
    function.body.append(statement)
    return ast.copy_location(function, statement)


def _spell_classmethod(decorators: list[ast.expr], tree: nodes.MypyFile) -> None:
    """Replace `@groupmethod` and `@groupproperty`, under any name, with `@classmethod`.

    The decorators of the copy are not analysed, so only that name gives `cls` its meaning.
    """
    for index, decorator in enumerate(decorators):
        named = _named_by(decorator, tree)
        if named and named.fullname in CLASSMETHOD_MARKS:
            decorators[index] = ast.Name("classmethod", ast.Load())


def _named_by(expression: ast.expr, tree: nodes.MypyFile) -> nodes.SymbolNode | None:
    """Return what a name, or an attribute of a module, stands for at the top level of `tree`."""
    symbol = None
    if isinstance(expression, ast.Name):
        symbol = tree.names.get(expression.id)
    elif isinstance(expression, ast.Attribute):
        module = _named_by(expression.value, tree)
        symbol = module.names.get(expression.attr) if isinstance(module, nodes.MypyFile) else None
    return symbol.node if symbol else None


def _undecide(function: ast.AST, options: Options) -> None:
    """Replace each name by which mypy skips a branch or a function with an unknown name."""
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


def _drop_unwanted_branches(function: ast.AST, on_paths: set[ast.AST]) -> None:
    """Where mypy will now check both branches of an `if`, empty one that has no wanted attribute.

    Both may declare the same names, as only one was meant to be checked.
    """
    for node in ast.walk(function):
        if isinstance(node, ast.If) and node in on_paths and _is_undecided(node.test):
            unwanted = [block for block in (node.body, node.orelse) if on_paths.isdisjoint(block)]
            if len(unwanted) == 1:
                unwanted[0][:] = [ast.Pass()]


def _lift(path: list[ast.AST]) -> None:
    depth = max(index for index, node in enumerate(path) if isinstance(node, ast.stmt))
    # A lambda or a comprehension may define the receiver's variable, so it is lifted whole.
    whole = next((node for node in path[depth:] if isinstance(node, _BINDING)), path[-1])
    assert isinstance(whole, ast.expr)
    for block in _blocks(path[depth - 1]):
        for index, statement in enumerate(block):
            if statement is path[depth]:
                block.insert(index, ast.copy_location(ast.Expr(whole), whole))
                return


def _forget_values(function: ast.AST) -> None:
    for node in ast.walk(function):
        if isinstance(node, ast.If | ast.IfExp | ast.While | ast.Assert):
            node.test = _without_values(node.test)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant):
            unknown = ast.Name(_UNKNOWN, ast.Store())
            node.targets = [unknown if type(one) is ast.Attribute else one for one in node.targets]


def _without_values(test: ast.expr) -> ast.expr:
    """Return `test`, changed so that only the parts with a call narrow a type.

    Calls are kept because `isinstance` may decide the element type of a receiver.
    """
    if isinstance(test, ast.BoolOp):
        test.values = [_without_values(value) for value in test.values]
    elif not any(isinstance(node, ast.Call) for node in ast.walk(test)):
        return test if isinstance(test, ast.Constant) else ast.List([test], ast.Load())
    return test


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    found = [getattr(node, field, None) for field in ("body", "orelse", "finalbody")]
    return [block for block in found if isinstance(block, list)]


def _drop_known_definitions(
    function: ast.AST, names: nodes.SymbolTable, on_paths: set[ast.AST]
) -> None:
    """Drop the definitions that mypy has analysed, so that their names mean the real ones."""
    for node in ast.walk(function):
        for block in _blocks(node):
            block[:] = [_unless_known(statement, names, on_paths) for statement in block]


def _unless_known(
    statement: ast.stmt, names: nodes.SymbolTable, on_paths: set[ast.AST]
) -> ast.stmt:
    """Return `pass` for a known definition, except for a function with a wanted attribute."""
    if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)) or not defined_by(statement, names):
        return statement
    if isinstance(statement, ast.ClassDef) or statement not in on_paths:
        return ast.Pass()
    return statement


def defined_by(
    statement: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, names: nodes.SymbolTable
) -> nodes.SymbolNode | None:
    """Return mypy's node for a `def` or a `class`, or `None` if mypy has skipped the statement."""
    symbol = names.get(statement.name)
    first = min(node.lineno for node in (statement, *statement.decorator_list))
    is_same = symbol and symbol.node and first <= symbol.node.line <= statement.lineno
    return symbol.node if symbol and is_same else None
