"""The variables of a module: what each stands for, and by which line it has its value."""

import ast
import builtins
from collections import defaultdict
from typing import NamedTuple

from mypy import nodes

from . import syntax


class Binding(NamedTuple):
    line: int  # The last line of the statement that binds.
    is_certain: bool  # False below an `if` or a `try`.
    imported: str  # If an import binds it, an import of this name alone.


class Variables:
    def __init__(self, module: ast.Module, tree: nodes.MypyFile) -> None:
        self._names = tree.names
        self.bindings: dict[str, list[Binding]] = defaultdict(list)
        for statement in module.body:
            is_compound = hasattr(statement, "body") or isinstance(statement, ast.Match)
            is_certain = isinstance(statement, syntax.Def | ast.ClassDef) or not is_compound
            imports: dict[ast.AST, str] = {}
            for node in syntax.evaluated([statement]):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    head = ast.unparse(node).rpartition("import ")[0]
                    imports |= {alias: f"{head}import {ast.unparse(alias)}" for alias in node.names}
                if name := syntax.bound_name(node):
                    binding = Binding(statement.end_lineno or 0, is_certain, imports.get(node, ""))
                    self.bindings[name].append(binding)

    def meaning(self, name: str) -> str:
        """Return the full name of what `name` stands for."""
        return (self._names[name].fullname or "") if name in self._names else f"builtins.{name}"

    def only(self, name: str) -> Binding | None:
        """Return the one statement that binds `name`, if there is just one."""
        return found[0] if len(found := self.bindings.get(name, [])) == 1 else None

    def has(self, name: str, before: float = float("inf")) -> bool:
        """Tell if `name` is sure to have its final value before a line."""
        if found := self.bindings.get(name, self.bindings.get("*") if name in self._names else []):
            return any(binding.is_certain for binding in found) and found[-1].line < before
        return hasattr(builtins, name) and not name.startswith("__")

    def spelling(self, cls: nodes.TypeInfo, before: float) -> str:
        """Return an expression for `cls` that runs before a line, or else an empty string."""
        qualname, found = cls.fullname.removeprefix(f"{cls.module_name}."), []
        for name, symbol in self._names.items():
            home = f"{symbol.fullname}."
            if f"{cls.fullname}.".startswith(home) and self.has(name, before):
                # A package has a module as an attribute only once that has been imported.
                imports = [binding.imported for binding in self.bindings.get(name, ())]
                if len(home) > len(cls.module_name) or f"import {cls.module_name}" in imports:
                    found.append(name + cls.fullname[len(home) - 1 :])
                elif getattr(getattr(symbol.node, "names", {}).get(qualname), "node", None) is cls:
                    found.append(f"{name}.{qualname}")
        return min(found, key=len, default="")
