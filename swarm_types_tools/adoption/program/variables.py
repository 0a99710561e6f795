"""The variables of a module: what each stands for, and by which line it has its value."""

import ast
import builtins
import math
from collections.abc import Iterator
from typing import NamedTuple

from mypy import nodes

from . import syntax


class Imported(NamedTuple):
    """An import of one name."""

    module: str  # With the dots of a relative import.
    name: str = ""  # Empty in `import module`.
    alias: str = ""

    @property
    def variable(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def origin(self) -> str:
        """The dotted name of what the variable holds."""
        if self.name:
            return f"{self.module}.{self.name}"
        return self.module if self.alias else self.variable

    def __str__(self) -> str:
        alias = f" as {self.alias}" if self.alias else ""
        if self.name:
            return f"from {self.module} import {self.name}{alias}"
        return f"import {self.module}{alias}"


def imports_in(statement: ast.AST) -> list[Imported]:
    match statement:
        case ast.Import(aliases):
            return [Imported(alias.name, "", alias.asname or "") for alias in aliases]
        case ast.ImportFrom(module, aliases, level):
            module = "." * level + (module or "")
            return [Imported(module, alias.name, alias.asname or "") for alias in aliases]
    return []


class Binding(NamedTuple):
    statement: ast.stmt  # At the top level, so it may be an `if` around the line that binds.
    imported: Imported | None = None

    @property
    def line(self) -> int:
        return self.statement.end_lineno or self.statement.lineno

    @property
    def is_certain(self) -> bool:
        """False below an `if`, a `try` or a loop, whose body may not run."""
        if isinstance(self.statement, syntax.Scope):
            return True
        return not (hasattr(self.statement, "body") or isinstance(self.statement, ast.Match))


def _bindings(statement: ast.stmt) -> Iterator[tuple[str, Binding]]:
    for node in syntax.evaluated([statement]):
        for imported in imports_in(node):
            yield imported.variable, Binding(statement, imported)
        if not isinstance(node, ast.alias) and (name := syntax.bound_name(node)):
            yield name, Binding(statement)


class Variables:
    def __init__(self, module: ast.Module, tree: nodes.MypyFile) -> None:
        self._symbols = tree.names
        self._bindings: dict[str, list[Binding]] = {}
        for statement in module.body:
            for name, binding in _bindings(statement):
                self._bindings.setdefault(name, []).append(binding)

    def bindings(self, name: str) -> list[Binding]:
        """Return the statements that bind `name`. Each `import *` binds the name `*`."""
        return self._bindings.get(name, [])

    def only_binding(self, name: str) -> Binding | None:
        found = self.bindings(name)
        return found[0] if len(found) == 1 else None

    def imports(self, name: str) -> list[Imported]:
        return [binding.imported for binding in self.bindings(name) if binding.imported]

    def has(self, name: str, before: float = math.inf) -> bool:
        """Tell if `name` is sure to have its final value before a line."""
        found = self.bindings(name)
        if not found and name in self._symbols:  # mypy knows what an `import *` has brought.
            found = self.bindings("*")
        if not found:
            return hasattr(builtins, name) and not name.startswith("__")
        return any(binding.is_certain for binding in found) and found[-1].line < before

    def meaning(self, name: str) -> str:
        """Return mypy's full name of what `name` stands for."""
        if name not in self._symbols:
            return f"builtins.{name}"
        return self._symbols[name].fullname or ""

    def origin(self, expression: ast.expr) -> str:
        """Return a dotted name as its import spells it, which needs no types of the library."""
        parts = syntax.dotted_name(expression)
        if parts and (imports := self.imports(parts[0])):
            parts[0] = imports[0].origin
        return ".".join(parts)

    def symbol(self, expression: ast.expr) -> nodes.SymbolNode | None:
        """Return what mypy takes a dotted name for."""
        symbols, node = self._symbols, None
        for part in syntax.dotted_name(expression):
            node = symbols[part].node if part in symbols else None
            if isinstance(node, nodes.MypyFile | nodes.TypeInfo):
                symbols = node.names
            else:
                symbols = nodes.SymbolTable()
        return node

    def name_of(self, cls: nodes.TypeInfo) -> str:
        """Return a variable that mypy takes for `cls`, though Python may not have it."""
        return next((name for name, symbol in self._symbols.items() if symbol.node is cls), "")

    def spelling(self, cls: nodes.TypeInfo, before: float) -> str:
        """Return the shortest expression for `cls` that runs before a line, if there is one."""
        found = [self._through(name, cls) for name in self._symbols if self.has(name, before)]
        return min(filter(None, found), key=len, default="")

    def _through(self, variable: str, cls: nodes.TypeInfo) -> str:
        """Return an expression for `cls` that starts with `variable`, if there is one."""
        meaning = self.meaning(variable)
        if not f"{cls.fullname}.".startswith(f"{meaning}."):
            return ""
        # A package has a module as an attribute only once that has been imported.
        is_package = len(meaning) < len(cls.module_name)
        if not is_package or Imported(cls.module_name) in self.imports(variable):
            return variable + cls.fullname.removeprefix(meaning)
        is_exported = self.symbol(ast.Attribute(ast.Name(variable), cls.name)) is cls
        return f"{variable}.{cls.name}" if is_exported else ""
