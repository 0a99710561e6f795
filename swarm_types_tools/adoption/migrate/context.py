"""What the rules know of the program, and the rules that every kind of move shares."""

import ast
from collections.abc import Collection
from pathlib import Path

from . import syntax
from .moves import Unsafe
from .names import Importer
from .program import Class, Program
from .uses import Uses


class Context:
    def __init__(self, program: Program, unparsed: dict[str, str], twins: dict[Path, Path]) -> None:
        self._twins = twins
        self.program = program
        self.uses = Uses(program, unparsed)
        self.importer = Importer(program)
        self.protocols = {
            name: cls
            for cls in program.classes.values()
            if "typing.Protocol" in program.foreign_bases(cls)
            for name in cls.members
        }
        """From each member of a protocol to that protocol."""

    def spellings(self, cls: Class) -> set[str]:
        """Return the names that may stand for `cls` or a subclass."""
        return set().union(*map(self.program.spellings, self.program.heirs(cls)))

    def check_class(self, cls: Class) -> None:
        module = cls.module
        if cls.node not in module.tree.body or not module.binding(cls.name):
            raise Unsafe(f'"{cls.name}" is not defined once, at the top level of its module')
        if twin := self._twins.get(module.path):
            raise Unsafe(f"{twin} has the same module name as {module.path}; pass only one")
        if module.path.with_suffix(".pyi").exists():
            raise Unsafe(f"the stub {module.path.with_suffix('.pyi')} would go stale")
        if {"typing.Protocol", "typing.TypedDict"} & {*self.program.foreign_bases(cls)}:
            raise Unsafe(f'the values of "{cls.name}" need not inherit it')

    def check_method(self, cls: Class, name: str, allowed: set[str]) -> None:
        """Check a method that may have the decorators in `allowed`."""
        parts = cls.methods[name]
        if others := syntax.decorator_names(parts) - allowed:
            raise Unsafe(f"@{min(others)} may not work on a group method")
        if any("overload" not in syntax.decorator_names([part]) for part in parts[:-1]):
            raise Unsafe("it is defined twice")

    def check_name(self, cls: Class, name: str, known: Collection[ast.AST]) -> None:
        """Check that a group method can have `name`, which the class body has only in `known`."""
        if syntax.is_mangled(name):
            raise Unsafe("Python renames a method that starts with two underscores")
        if name.startswith("_") and name.endswith("_"):
            raise Unsafe("it is named like a hook that a library looks for")
        if hasattr(list, name):
            raise Unsafe(f'a list has its own "{name}", which would hide a group method')
        for node in syntax.evaluated(each for each in cls.node.body if each not in known):
            if name in (syntax.bound_name(node), getattr(node, "id", None)):
                raise Unsafe(f"the class body uses it, on line {getattr(node, 'lineno', 0)}")
        if path := self.uses.unparsed.get(name):
            raise Unsafe(f"{path} may use it, and cannot be parsed")

    def check_family(self, element: Class, name: str, attribute: str) -> None:
        """Check that collections of `element` can call `attribute` by `name`."""
        if name in self.uses.extensions:
            raise Unsafe(f'an extension is named "{name}"')
        for cls in self.program.relatives(element):
            for other, exposed in cls.groups.items():
                if (exposed == name) != (other == attribute):
                    raise Unsafe(f'it would clash with the group method "{cls.name}.{other}"')
