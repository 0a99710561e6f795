"""Code that reads or replaces the variables of a module, other than where they are defined."""

import ast

from .. import syntax
from ..file import File


class ModuleUses:
    """A module goes by the last part of its name, as the import may be a relative one."""

    def __init__(self) -> None:
        self.replaced: dict[str, str] = {}
        """The names in a `global`, and the attributes that are assigned to from outside."""
        self.marked: dict[str, str] = {}
        """The names that are given an attribute, as in `helper.label = text`."""
        self._taken: set[tuple[str, str]] = set()
        self._starring: set[File] = set()

    def is_taken_from(self, module: str, variable: str) -> bool:
        """Tell if other code may get `variable` from `module`."""
        key = module.rpartition(".")[2], variable
        return key in self._taken or self.reaches_through_a_star(module, variable)

    def reaches_through_a_star(self, module: str, variable: str) -> bool:
        """Tell if an `import *` of `module` may give `variable` to code that has this word."""
        is_starred = (module.rpartition(".")[2], "*") in self._taken
        return is_starred and any(variable in file.words for file in self._starring)

    def note(self, node: ast.AST, file: File) -> None:
        match node:
            case ast.Global(names):
                for name in names:
                    self.replaced.setdefault(name, file.place(node))
            case ast.ImportFrom(module, aliases):
                last = (module or "").rpartition(".")[2]
                self._taken.update((last, alias.name) for alias in aliases)
                if aliases[0].name == "*":
                    self._starring.add(file)
            case ast.Attribute(owner, name, context):
                self._taken.add((syntax.last_name(owner), name))
                if not isinstance(context, ast.Load) and syntax.last_name(owner) != "self":
                    self.replaced.setdefault(name, file.place(node))
                    self.marked.setdefault(syntax.last_name(owner), file.place(node))
