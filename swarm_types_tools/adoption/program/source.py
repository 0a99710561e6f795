"""A scanned file, as mypy's tree for its types and as Python's for its syntax."""

import ast
from collections import defaultdict
from functools import cached_property
from importlib.util import resolve_name
from itertools import takewhile
from typing import NamedTuple

from mypy import nodes

from swarm_types_mypy.model.syntax import statements

from . import annotations, syntax
from .file import File
from .silence import Silence
from .variables import Imported, Variables, imports_in

Function = nodes.FuncDef | nodes.Decorator | nodes.OverloadedFuncDef


class Source(File):
    def __init__(self, file: File, tree: nodes.MypyFile) -> None:
        super().__init__(file.path, file.data, file.text, file.module)
        self.tree = tree
        self.name = tree.fullname
        self.silence = Silence(self.path, self.text)
        self.variables = Variables(self.module, tree)
        self.postpones_annotations = tree.is_future_flag_set("annotations")
        self.statements = list(statements(tree))

        # The two trees agree on the line of a `def` or `class`.
        scopes = [node for node in ast.walk(self.module) if isinstance(node, syntax.Scope)]
        written = {scope.lineno: scope for scope in scopes}
        routines = self._routines_by_scope(written)
        self.functions = routines[tree]
        self.classes: list[Class] = []
        for node, _ in self.statements:
            definition = written.get(node.line)
            if isinstance(node, nodes.ClassDef) and node.info and type(definition) is ast.ClassDef:
                self.classes.append(Class(self, node.info, definition, routines[node]))

    def _routines_by_scope(
        self, written: dict[int, syntax.Scope]
    ) -> dict[nodes.Node, list["Routine"]]:
        found: dict[nodes.Node, list[Routine]] = defaultdict(list)
        for node, scope in self.statements:
            if isinstance(node, Function):
                defs = _defs(node)
                lines = [written.get(one.line) for one in defs]
                if parts := [line for line in lines if isinstance(line, syntax.Def)]:
                    found[scope].append(Routine(self, defs, parts))
        return found

    @property
    def lines(self) -> int:
        has_open_line = bool(self.text) and not self.text.endswith("\n")
        return self.text.count("\n") + has_open_line

    @property
    def package(self) -> str:
        """What a relative import with one dot starts from."""
        return self.name if self.tree.is_package_init_file() else self.name.rpartition(".")[0]

    def absolute(self, imported: Imported) -> Imported:
        """Return one of its imports without leading dots, unless those lead out of its packages."""
        try:
            return imported._replace(module=resolve_name(imported.module, self.package))
        except ImportError:
            return imported

    @cached_property
    def leading_imports(self) -> list[Imported]:
        lines = takewhile(imports_in, syntax.code(self.module))
        return [imported for line in lines for imported in imports_in(line)]


class Routine:
    """A function or a method. With overloads it has several defs, of which the last one runs."""

    def __init__(self, source: Source, defs: list[nodes.FuncDef], parts: list[syntax.Def]) -> None:
        self.source = source
        self.owner: Class | None = None
        self.defs = defs
        self.parts = parts
        self.running = defs[-1]
        self.written = parts[-1]
        self.name = self.written.name
        self.line = self.written.lineno

    @property
    def label(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def lines(self) -> int:
        return (self.written.end_lineno or self.line) - self.line + 1

    @property
    def positional(self) -> list[str]:
        return [parameter.arg for parameter in syntax.positional(self.written)]

    @property
    def decorators(self) -> set[str]:
        written = [decorator for part in self.parts for decorator in part.decorator_list]
        return {syntax.last_name(syntax.without_call(decorator)) for decorator in written}

    @property
    def is_property(self) -> bool:
        return not self.decorators.isdisjoint({"property", "cached_property"})

    @property
    def is_async(self) -> bool:
        return isinstance(self.written, ast.AsyncFunctionDef)

    @property
    def is_annotated(self) -> bool:
        return any(annotations.of(part) for part in self.parts)

    @property
    def is_instance_method(self) -> bool:
        is_unbound = self.running.is_static or self.running.is_class
        return bool(self.owner and self.positional) and not is_unbound

    @property
    def collection_index(self) -> int:
        """The position of the parameter that would be the receiver of a group call."""
        return 1 if self.running.is_class else 0

    @property
    def has_arguments(self) -> bool:
        """Whether it takes more than the collection."""
        return len(syntax.parameters(self.written)) > self.collection_index + 1


class Alias(NamedTuple):
    """A line such as `old_name = method` in the body of a class."""

    method: str
    line: ast.stmt


class Class:
    def __init__(
        self, source: Source, info: nodes.TypeInfo, written: ast.ClassDef, methods: list[Routine]
    ) -> None:
        self.source = source
        self.info = info
        self.written = written
        self.name = info.name
        self.line = written.lineno
        self.methods = {method.name: method for method in methods}
        for method in methods:
            method.owner = self

    @cached_property
    def aliases(self) -> dict[str, Alias]:
        found = {}
        for line in self.written.body:
            match line:
                case ast.Assign([ast.Name(alias)], ast.Name(method)) if method in self.methods:
                    # Python looks a special method up on the class, so it can be no group method.
                    if self._stands_alone(line) and not alias.startswith("__"):
                        found[alias] = Alias(method, line)
        return found

    def _stands_alone(self, statement: ast.stmt) -> bool:
        return sum(other.lineno == statement.lineno for other in self.written.body) == 1


def _defs(function: Function) -> list[nodes.FuncDef]:
    if isinstance(function, nodes.FuncDef):
        return [function]
    if isinstance(function, nodes.Decorator):
        return [function.func]
    parts = [*function.items, function.impl]
    return [one for part in parts if part for one in _defs(part)]
