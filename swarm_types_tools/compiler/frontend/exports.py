"""Which name of a class in another module will outlast an upgrade of its package.

A package may move a class between its private modules. It keeps the names that its users import.
"""

import ast
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mypy import nodes
from mypy.util import correct_relative_import

from swarm_types_mypy.internals.build import with_packages
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model.syntax import class_of

Read = Callable[[str], bytes]
"""Returns the text of the file at a path."""


class Global(NamedTuple):
    module: str
    name: str


def lasting(chk: Checker, defined: Global, read: Read) -> Global:
    """Return a global for the class `defined`: the one that the source imports, or a public one."""
    cls = _class_at(chk, defined)
    if cls is None:
        return defined
    imported = [one for one in _imported_globals(chk, defined.name) if _class_at(chk, one) is cls]
    if imported:
        # Another name may be an alias that differs by platform, so the class's own comes first.
        return next((one for one in imported if one.name == defined.name), imported[0])
    package = _distributed_package(chk, defined.module)
    # The caller's own package is upgraded with it, and may call before it has set its exports.
    if package == _distributed_package(chk, chk.tree.fullname):
        return defined
    named = [module for module in _imported_modules(chk) if package in with_packages(module)]
    for module in *named, *with_packages(defined.module):
        public = Global(module, defined.name)
        if public == defined or (_class_at(chk, public) is cls and _is_export(chk, public, read)):
            chk.depend_on([], [module])
            return public
    return defined


def _class_at(chk: Checker, place: Global) -> nodes.TypeInfo | None:
    tree = chk.modules.get(place.module)
    symbol = tree.names.get(place.name) if tree else None
    return class_of(symbol.node) if symbol and not symbol.module_hidden else None


def _imported_globals(chk: Checker, starred: str) -> Iterator[Global]:
    """Yield what the module takes from others as it starts. `import *` may take `starred`."""
    for statement in chk.tree.imports:
        if statement.is_top_level and not (statement.is_mypy_only or statement.is_unreachable):
            if isinstance(statement, nodes.ImportFrom):
                yield from (Global(_source(chk, statement), name) for name, _ in statement.names)
            elif isinstance(statement, nodes.ImportAll):
                yield Global(_source(chk, statement), starred)


def _imported_modules(chk: Checker) -> Iterator[str]:
    """Yield all that may be a module which the source names, even if only for type checking."""
    for statement in chk.tree.imports:
        if isinstance(statement, nodes.Import):
            yield from (module for module, _ in statement.ids)
        elif isinstance(statement, nodes.ImportFrom):
            source = _source(chk, statement)
            yield from (source, *(f"{source}.{name}" for name, _ in statement.names))


def _source(chk: Checker, statement: nodes.ImportFrom | nodes.ImportAll) -> str:
    tree = chk.tree
    is_package = tree.is_package_init_file()
    return correct_relative_import(tree.fullname, statement.relative, statement.id, is_package)[0]


def _distributed_package(chk: Checker, module: str) -> str:
    """Return the outermost package of `module`, below any namespace that several share."""
    for name in with_packages(module):
        if name in chk.modules and chk.modules[name].path.endswith((".py", ".pyi")):
            return name
    return module


def _is_export(chk: Checker, place: Global, read: Read) -> bool:
    """Tell if a module offers a name that it has, and has it at run time too."""
    tree = chk.modules[place.module]
    return tree.is_stub or _offers(read(tree.path), place.name, tree.is_package_init_file())


@lru_cache(maxsize=256)
def _offers(source: bytes, name: str, is_package: bool) -> bool:
    """Read the text, as mypy's symbols include what is imported under `TYPE_CHECKING`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            syntax = ast.parse(source)
    except (SyntaxError, ValueError):  # It is written for a newer Python.
        return False
    if _is_in_all(syntax, name):
        return True
    found = _import_of(syntax, name) or _import_of(syntax, "*")
    if found is None:
        return False
    statement, alias = found
    if statement not in syntax.body:  # An import under an `if` or a `try` may not run.
        return False
    # By convention a package offers all that it imports, and a module `X as X`.
    return is_package or alias.asname == alias.name


def _is_in_all(syntax: ast.Module, name: str) -> bool:
    """Tell if the string `name` stands in a top-level assignment to `__all__`."""
    for statement in filter(_sets_all, syntax.body):
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and node.value == name:
                return True
    return False


def _import_of(syntax: ast.Module, name: str) -> tuple[ast.ImportFrom, ast.alias] | None:
    """Return the least nested `from ... import` that binds `name`, and its part that does."""
    for node in ast.walk(syntax):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    return node, alias
    return None


def _sets_all(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return any(isinstance(target, ast.Name) and target.id == "__all__" for target in targets)
