"""Which modules' extensions a piece of code may call, from what its imports leave in variables.

`swarm_types._rivals` is the same rule over the variables themselves. An import *holds* a module if
it binds that module, or a function or class that the module defines.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mypy import nodes, types
from mypy.util import correct_relative_import

from ..internals.build import with_packages
from ..internals.symbols import expressions_in
from . import syntax
from .registry import Registry

_LAZY = re.compile(rb"\blazy\s+(import|from)\b")


@dataclass
class Scope:
    held: set[str] = field(default_factory=set)
    """The modules that a variable certainly holds."""
    imported: set[str] = field(default_factory=set)
    """The modules whose extensions are offered: the held ones, and those of `import a.b`."""
    packages: set[str] = field(default_factory=set)
    """The held packages. The runtime cannot tell which of their modules were imported here."""
    doubtful: set[str] = field(default_factory=set)
    """The modules that a variable may or may not hold."""

    def add(self, other: "Scope") -> None:
        self.held |= other.held
        self.imported |= other.imported
        self.packages |= other.packages
        self.doubtful |= other.doubtful

    def hold(self, module: str, *, is_bound_itself: bool = False) -> None:
        self.held.add(module)
        self.imported.add(module)
        if is_bound_itself:
            self.packages.add(module)

    def in_doubt(self) -> "Scope":
        """Return what is left of this scope if its variables may be unset, or out of reach."""
        return Scope(packages=self.packages, doubtful=self.held | self.doubtful)

    def is_nearby(self, module: str) -> bool:
        return not self.packages.isdisjoint(with_packages(module))


class Imports:
    """The import statements of one module."""

    def __init__(self, registry: Registry, tree: nodes.MypyFile) -> None:
        self._registry = registry
        self._tree = tree

    @cached_property
    def at_top_level(self) -> Scope:
        whole = Scope({self._tree.fullname}, {self._tree.fullname})
        if self._tree.is_package_init_file():  # Python sets each submodule on its package.
            whole.packages.add(self._tree.fullname)
        for _, scope in self.by_statement():
            whole.add(scope)
        return whole

    def by_statement(self) -> Iterator[tuple[nodes.ImportBase, Scope]]:
        """Yield each import that sets a global, with what it brings into scope."""
        for statement in self._tree.imports:
            if statement.is_top_level and _runs(statement):
                yield statement, self._of(statement, self._deleted)

    def at(self, node: nodes.Expression, scopes: list[nodes.Node]) -> Scope:
        """Return the scope of `node`, which stands in the classes and functions `scopes`."""
        local = self._local_imports(scopes)
        if not local:
            return self.at_top_level
        whole = Scope()
        whole.add(self.at_top_level)
        for statement, owner in local:
            scope = self._of(statement, _deleted_in(owner))
            # An inner function does not have the variables of the outer one.
            is_set = owner is scopes[-1] and _is_set_at(node, statement, owner)
            whole.add(scope if is_set else scope.in_doubt())
        return whole

    def _local_imports(
        self, scopes: list[nodes.Node]
    ) -> list[tuple[nodes.ImportBase, syntax.Scope]]:
        """Return the imports of `scopes`, from the outermost function in, each with its owner."""
        if not (self._registry.extensions and self._local_lines):
            return []
        outermost = next((one for one in scopes if isinstance(one, nodes.FuncDef)), None)
        if outermost is None:
            return []
        return [
            (statement, owner)
            for statement, owner in syntax.statements(outermost)
            if isinstance(statement, nodes.ImportBase)
            if statement.line in self._local_lines and owner in scopes
        ]

    def _of(self, statement: nodes.ImportBase, deleted: set[str]) -> Scope:
        whole = Scope()
        for variable, module, scope in self._bindings(statement):
            if variable not in deleted and not self._is_lazy(statement, module):
                whole.add(scope)
            else:  # A lazy import sets its variable only when some code first reads that.
                whole.add(scope.in_doubt())
        return whole

    def _bindings(self, statement: nodes.ImportBase) -> Iterator[tuple[str, str, Scope]]:
        """Yield each variable that `statement` sets, the module it names, and what it holds."""
        if isinstance(statement, nodes.Import):
            for module, alias in statement.ids:
                top = module.partition(".")[0]
                scope = self._of_module(statement, alias or top, module if alias else top)
                scope.imported.update(() if alias else with_packages(module))
                yield alias or top, module, scope
        elif isinstance(statement, nodes.ImportFrom | nodes.ImportAll):
            tree = self._tree
            module, _ = correct_relative_import(
                tree.fullname, statement.relative, statement.id, tree.is_package_init_file()
            )
            for name, alias in self._names(statement, module):
                yield alias or name, module, self._of_name(statement, module, name, alias or name)

    def _names(
        self, statement: nodes.ImportFrom | nodes.ImportAll, module: str
    ) -> Iterable[tuple[str, str | None]]:
        if isinstance(statement, nodes.ImportFrom):
            return statement.names
        source = self._registry.modules.get(module)
        names = source.names if source else nodes.SymbolTable()
        is_listed = "__all__" in names
        return [
            (name, None)
            for name, symbol in names.items()
            if symbol.module_public and (is_listed or not name.startswith("_"))
        ]

    def _of_name(self, statement: nodes.ImportBase, module: str, name: str, variable: str) -> Scope:
        modules, scope = self._registry.modules, Scope()
        symbol = modules[module].names.get(name) if module in modules else None
        node = symbol.node if symbol else modules.get(f"{module}.{name}")
        if isinstance(node, nodes.MypyFile):
            return self._of_module(statement, variable, node.fullname)
        if isinstance(node, nodes.TypeAlias) and node.no_args:
            target = types.get_proper_type(node.target)
            node = target.type if isinstance(target, types.Instance) else None
        if not isinstance(node, nodes.TypeInfo | nodes.FuncDef | syntax.Function):
            return scope
        home = node.fullname.rpartition(".")[0]
        if node.fullname in self._registry.extensions:
            scope.hold(home)
        elif statement.is_top_level and _is_replaceable(node):
            scope.doubtful.add(home)
        elif statement.is_top_level:
            scope.hold(home)
        return scope

    def _of_module(self, statement: nodes.ImportBase, variable: str, module: str) -> Scope:
        if statement.is_top_level and module == f"{self._tree.fullname}.{variable}":
            return Scope(imported={module})  # Python would set this variable without the import.
        scope = Scope()
        scope.hold(module, is_bound_itself=True)
        return scope

    def _is_lazy(self, statement: nodes.ImportBase, module: str) -> bool:
        """Tell if Python 3.15 puts `statement` off. mypy's syntax does not record that."""
        if not statement.is_top_level:
            return False
        listed = self._lazy_modules
        return statement.line in self._lazy_lines or listed is None or module in listed

    @cached_property
    def _lazy_lines(self) -> set[int]:
        source = self._registry.build.read(self._tree.path)
        lines = source.splitlines() if b"lazy" in source else []
        code = [line.partition(b"#")[0] for line in lines]
        return {number for number, line in enumerate(code, 1) if _LAZY.search(line)}

    @cached_property
    def _lazy_modules(self) -> set[str] | None:
        """The modules in `__lazy_modules__`, or `None` if it is computed and may have any."""
        if "__lazy_modules__" not in self._tree.names:
            return set()
        for statement in self._tree.defs:
            if not isinstance(statement, nodes.AssignmentStmt):
                continue
            target, value = statement.lvalues[0], statement.rvalue
            is_listing = isinstance(value, nodes.ListExpr | nodes.SetExpr | nodes.TupleExpr)
            if is_listing and getattr(target, "name", "") == "__lazy_modules__":
                items = getattr(value, "items", [])
                names = [item.value for item in items if isinstance(item, nodes.StrExpr)]
                return set(names) if len(names) == len(items) else None
        return None

    @cached_property
    def _local_lines(self) -> set[int]:
        return {one.line for one in self._tree.imports if _runs(one) and not one.is_top_level}

    @cached_property
    def _deleted(self) -> set[str]:
        return _deleted_in(self._tree)


def imports_of(registry: Registry, tree: nodes.MypyFile) -> Imports:
    """Return the imports of `tree`, which last until mypy analyses another module."""
    imports = registry.memo.get(tree)
    if not isinstance(imports, Imports):
        imports = registry.memo[tree] = Imports(registry, tree)
    return imports


def _runs(statement: nodes.ImportBase) -> bool:
    return not (statement.is_mypy_only or statement.is_unreachable)


def _is_replaceable(node: nodes.SymbolNode) -> bool:
    """Tell if a decorator may replace the function `node` with an object of another module."""
    function = node.impl if isinstance(node, nodes.OverloadedFuncDef) else node
    return isinstance(function, nodes.Decorator)


def _deleted_in(owner: syntax.Scope) -> set[str]:
    return {
        name.name
        for statement in syntax.own_statements(owner)
        if isinstance(statement, nodes.DelStmt)
        for name in getattr(statement.expr, "items", [statement.expr])
        if isinstance(name, nodes.NameExpr)
    }


def _is_set_at(node: nodes.Expression, statement: nodes.ImportBase, owner: syntax.Scope) -> bool:
    """Tell if the code at `node` has the variables that an import in the same `owner` sets."""
    if not isinstance(owner, nodes.FuncDef) or statement.line > node.line:
        return False
    # A comprehension, like an inner function, has variables of its own.
    return not _is_nested(node, owner)


def _is_nested(node: nodes.Expression, function: nodes.Node) -> bool:
    """Tell if `node` stands in a comprehension or a generator expression of `function`."""
    kinds = nodes.GeneratorExpr, nodes.DictionaryComprehension
    inner = (one for one in expressions_in(function) if isinstance(one, kinds))
    return any(node in expressions_in(one) for one in inner)
