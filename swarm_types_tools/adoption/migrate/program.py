"""The modules and classes in the given paths, and what their names stand for."""

import ast
import builtins
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from . import syntax
from .syntax import Function

_EMPTY_BASES = "builtins.object", "abc.ABC", "typing.Generic"


class Binding(NamedTuple):
    node: ast.AST
    origin: str
    """A full name: what an import brings, else the module's own."""
    line: int
    """The last line of the statement that binds."""
    is_certain: bool
    """False below an `if` or a `try`."""

    def as_import(self) -> tuple[str, str]:
        """Return the `a` and `b` of `from a import b` to bind the same; no `a` for `import b`."""
        home, _, name = self.origin.rpartition(".")
        if isinstance(self.node, ast.alias):
            return "" if self.node.name.startswith(self.origin) else home, ast.unparse(self.node)
        return home, name


class Module:
    def __init__(self, name: str, path: Path, data: bytes) -> None:
        self.name = name
        self.path = path
        self.data = data
        with warnings.catch_warnings(action="ignore"):
            compile(data, path, "exec", dont_inherit=True)  # The parser lets some errors pass.
            self.tree = ast.parse(data, path)
        self.text = decode_source(data)
        self.bindings: dict[str, list[Binding]] = {}
        self.starred: list[str] = []
        """The modules that it imports `*` from."""
        for statement in self.tree.body:
            self._bind(statement)

    def _bind(self, statement: ast.stmt) -> None:
        is_certain = isinstance(statement, Function | ast.ClassDef) or not (
            hasattr(statement, "body") or isinstance(statement, ast.Match)
        )
        origins: dict[ast.AST, str] = {}
        for node in syntax.evaluated([statement]):
            if isinstance(node, ast.Import):
                for each in node.names:
                    origins[each] = each.name if each.asname else each.name.partition(".")[0]
            elif isinstance(node, ast.ImportFrom):
                origins |= {each: f"{self._absolute(node)}.{each.name}" for each in node.names}
            name = syntax.bound_name(node)
            if name == "*":
                self.starred.append(origins[node].removesuffix(".*"))
            elif name:
                origin = origins.get(node, f"{self.name}.{name}")
                binding = Binding(node, origin, statement.end_lineno or 0, is_certain)
                self.bindings.setdefault(name, []).append(binding)

    def _absolute(self, node: ast.ImportFrom) -> str:
        parts = self.name.split(".") + ["__init__"] * (self.path.stem == "__init__")
        package = parts[: -node.level] if node.level else []
        return ".".join([*package, *filter(None, [node.module])])

    def binding(self, name: str) -> Binding | None:
        """Return the one statement that binds `name`, if there is just one."""
        found = self.bindings.get(name, [])
        return found[0] if len(found) == 1 else None

    def origin(self, name: str) -> str:
        origins = {each.origin for each in self.bindings.get(name, [])}
        if not origins and hasattr(builtins, name) and not syntax.is_dunder(name):
            return f"builtins.{name}"
        return origins.pop() if len(origins) == 1 else f"{self.name}.{name}"

    def has(self, name: str, before: float = float("inf")) -> bool:
        """Tell if `name` is sure to have its final value before a line."""
        if found := self.bindings.get(name):
            return any(each.is_certain for each in found) and found[-1].line < before
        return self.origin(name).startswith("builtins.")

    @property
    def body_line(self) -> int:
        """The first line after the docstring and the imports that the module starts with."""
        statements = self.tree.body[ast.get_docstring(self.tree) is not None :]
        return next(s.lineno for s in statements if not isinstance(s, ast.Import | ast.ImportFrom))

    @property
    def postpones_annotations(self) -> bool:
        return self.origin("annotations") == "__future__.annotations"


class Class:
    def __init__(self, module: Module, node: ast.ClassDef) -> None:
        self.module = module
        self.node = node
        self.name = node.name
        self.type_parameters: dict[str, ast.expr | None] = {
            each.name: getattr(each, "bound", None) for each in getattr(node, "type_params", ())
        }
        self.methods: dict[str, list[Function]] = {}
        """Each name's defs: overloads make several."""
        for statement in node.body:
            if isinstance(statement, Function):
                self.methods.setdefault(statement.name, []).append(statement)
        self.aliases: dict[str, ast.Assign] = {}
        """The lines such as `old_name = method`."""
        lines = Counter(statement.lineno for statement in node.body)
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Name(alias)], ast.Name(name)) if name in self.methods:
                    if lines[statement.lineno] == 1 and not syntax.is_dunder(alias):
                        self.aliases[alias] = statement
        self.groups = {
            name: exposed
            for name, parts in self.methods.items()
            if (exposed := syntax.group_name(parts[-1]))
        }
        """From attribute to what collections call it, for present and planned group methods."""
        scope = list(syntax.evaluated(node.body))
        self.members = set(filter(None, map(syntax.bound_name, scope)))
        for each in scope:
            match each:
                case ast.Assign([ast.Name("__slots__")]) | ast.AnnAssign(ast.Name("__slots__")):
                    self.members.update(syntax.strings(each))

    @cached_property
    def lookups(self) -> dict[str, int]:
        """From each attribute that it takes from `super()` or `cls` to a line that does so."""
        found = {}
        for node in ast.walk(self.node):
            match node:
                case ast.Attribute(ast.Call(ast.Name("super")) | ast.Name("cls"), name):
                    found[name] = node.lineno
        return found

    def method_name(self, name: str) -> str:
        """Return `name`, or the method that it is an alias of."""
        return syntax.last_name(self.aliases[name].value) if name in self.aliases else name


class Program:
    def __init__(self, modules: Iterable[Module]) -> None:
        self.modules = {module.name: module for module in modules}
        self.classes: dict[ast.AST, Class] = {}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._children: dict[str, list[tuple[Class, ast.expr]]] = defaultdict(list)
        for module in self.modules.values():
            for node in ast.walk(module.tree):
                self._index(module, node)

    def _index(self, module: Module, node: ast.AST) -> None:
        match node:
            case ast.ClassDef():
                cls = self.classes[node] = Class(module, node)
                for base in node.bases:
                    self._children[syntax.last_name(base)].append((cls, base))
            case ast.alias(name=name, asname=str(alias)):
                self._aliases[name].add(alias)
            case ast.Assign([*_, target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                if name := syntax.last_name(value):
                    self._aliases[name].add(syntax.last_name(target))

    def fullname(self, module: Module, expression: ast.expr) -> str:
        """Return where the name in `a`, `a.b` or `a.b[c]` is defined, through any re-exports."""
        match expression := syntax.unquoted(expression):
            case ast.Name():
                name = module.origin(expression.id)
            case ast.Attribute():
                name = f"{self.fullname(module, expression.value)}.{expression.attr}"
            case ast.Subscript():
                return self.fullname(module, expression.value)
            case _:
                return ""
        seen = set()
        while name not in seen:
            seen.add(name)
            home, _, last = name.rpartition(".")
            if home in self.modules and last in self.modules[home].bindings:
                name = self.modules[home].origin(last)
        return name.replace("typing_extensions.", "typing.")

    def named_class(self, module: Module, expression: ast.expr) -> Class | None:
        home, _, name = self.fullname(module, expression).rpartition(".")
        binding = self.modules[home].binding(name) if home in self.modules else None
        return self.classes.get(binding.node) if binding else None

    def element_class(self, cls: Class, item: ast.expr) -> Class | None:
        """Return the class that `item` names in `cls`, directly or as a type variable's bound."""
        name = syntax.last_name(syntax.unquoted(item))
        bounds = [cls.type_parameters.get(name)]
        bounds += (
            syntax.keyword(statement.value, "bound")
            for statement in cls.module.tree.body
            if isinstance(statement, ast.Assign) and syntax.last_name(statement.targets[0]) == name
        )
        return self.named_class(cls.module, next(filter(None, bounds), item))

    def spellings(self, cls: Class) -> set[str]:
        """Return the names that may stand for `cls` in some scope."""
        found, pending = set(), [cls.name]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._aliases.get(name, ())
        return found

    def heirs(self, cls: Class) -> list[Class]:
        """Return `cls` and all that may inherit it. In doubt, a base of the same name counts."""
        found = [cls]
        for each in found:
            for name in sorted(self.spellings(each)):
                for child, base in self._children.get(name, ()):
                    is_top = child.node in child.module.tree.body
                    named = self.named_class(child.module, base) if is_top else None
                    if named in (each, None) and child not in found:
                        found.append(child)
        return found

    def relatives(self, cls: Class) -> list[Class]:
        """Return the classes that share an instance with `cls`: its heirs and all their bases."""
        found = self.heirs(cls)
        for each in found:
            bases = [self.named_class(each.module, base) for base in each.node.bases]
            found += (base for base in bases if base and base not in found)
        return found

    def foreign_bases(self, cls: Class) -> list[str]:
        """Return the bases of `cls` whose attributes are not in the given paths."""
        bases = [base for base in cls.node.bases if not self.named_class(cls.module, base)]
        names = [self.fullname(cls.module, base) for base in bases]
        return [name for name in names if name not in _EMPTY_BASES]
