"""The imports in code that mypy skips. It neither loads their modules nor binds their names."""

from collections.abc import Iterator
from typing import NamedTuple

from mypy import nodes
from mypy.util import correct_relative_import

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.library import is_typeshed

from ...folders import is_installed


class _Binding(NamedTuple):
    variable: str
    module: str
    """The module that the statement names."""
    fullname: str
    """The module, or the name in a module, that the variable gets."""


def modules(tree: nodes.MypyFile) -> set[str]:
    """Return all that may be a module which a skipped import needs."""
    return {name for binding in _bindings(tree) for name in (binding.module, binding.fullname)}


def missing_names(chk: Checker) -> dict[str, nodes.SymbolTableNode]:
    """Return the names that the module has only through skipped imports from the project.

    An import in a function counts too, as one of mypy's parsers does not say where a skipped
    import stands.
    """
    found = {}
    for variable, _, fullname in _bindings(chk.tree):
        if variable not in chk.tree.names and (node := _named(chk, fullname)):
            found[variable] = nodes.SymbolTableNode(nodes.GDEF, node)
    return found


def _named(chk: Checker, fullname: str) -> nodes.SymbolNode | None:
    home, _, name = fullname.rpartition(".")
    module = chk.modules.get(fullname) or chk.modules.get(home)
    # Any other module is loaded only by chance, and the result must not depend on that.
    if module is None or is_installed(module.path) or is_typeshed(module.path):
        return None
    if module.fullname == fullname:
        return module
    return module.names[name].node if name in module.names else None


def _bindings(tree: nodes.MypyFile) -> Iterator[_Binding]:
    for statement in filter(lambda one: one.is_unreachable, tree.imports):
        if isinstance(statement, nodes.Import):
            for module, alias in statement.ids:
                top = module.partition(".")[0]
                yield _Binding(alias or top, module, module if alias else top)
        elif isinstance(statement, nodes.ImportFrom):
            module, is_valid = correct_relative_import(
                tree.fullname, statement.relative, statement.id, tree.is_package_init_file()
            )
            for name, alias in statement.names if is_valid else ():
                yield _Binding(alias or name, module, f"{module}.{name}")
