"""A scanned file, as mypy's tree for its types and as Python's for its syntax."""

import ast
from collections import defaultdict
from typing import NamedTuple

from mypy import nodes

from swarm_types_mypy.model.syntax import statements

from . import syntax
from .silence import Silence
from .variables import Variables

Function = nodes.FuncDef | nodes.Decorator | nodes.OverloadedFuncDef


class File(NamedTuple):
    path: str
    data: bytes
    text: str
    module: ast.Module


class Source:
    def __init__(self, file: File, tree: nodes.MypyFile) -> None:
        self.path, self.data, self.text, self.module = file
        self.tree = tree
        self.lines = self.text.count("\n") + (self.text[-1:] not in "\n")
        self.silence, self.variables = Silence(self.path, self.text), Variables(self.module, tree)
        self.postpones_annotations = tree.is_future_flag_set("annotations")
        self.statements = list(statements(tree))
        kinds = syntax.Def | ast.ClassDef
        written = {node.lineno: node for node in ast.walk(self.module) if isinstance(node, kinds)}
        routines: dict[nodes.Node, list[Routine]] = defaultdict(list)
        for node, scope in self.statements:
            defs = _defs(node) if isinstance(node, Function) else []
            if found := [one for d in defs if isinstance(one := written.get(d.line), syntax.Def)]:
                routines[scope].append(Routine(self, defs, found))
        self.functions = routines[tree]
        self.classes = [
            Class(self, node.info, definition, routines[node])
            for node, _ in self.statements
            if isinstance(node, nodes.ClassDef) and node.info
            if isinstance(definition := written.get(node.line), ast.ClassDef)
        ]


class Routine:
    """A function or a method. With overloads it has several defs, of which the last one runs."""

    def __init__(
        self, source: Source, defs: list[nodes.FuncDef], written: list[syntax.Def]
    ) -> None:
        self.source, self.defs, self.parts = source, defs, written
        self.written, self.running = written[-1], defs[-1]
        self.name = self.label = self.written.name
        self.line = self.written.lineno
        self.lines = (self.written.end_lineno or 0) - self.line + 1
        self.owner: Class | None = None
        used = [getattr(one, "func", one) for part in written for one in part.decorator_list]
        self.decorators = {syntax.last_name(decorator) for decorator in used}
        self.is_property = bool(self.decorators & {"property", "cached_property"})
        count = sum(isinstance(part, ast.arg) for part in ast.walk(self.written.args))
        self.has_arguments = count > 1 + self.running.is_class  # Besides the collection.

    @property
    def text(self) -> str:
        return ast.unparse(self.written)


class Class:
    def __init__(
        self, source: Source, info: nodes.TypeInfo, written: ast.ClassDef, methods: list[Routine]
    ) -> None:
        self.source, self.info, self.written = source, info, written
        self.name, self.line = info.name, written.lineno
        self.methods = {method.name: method for method in methods}
        for method in methods:
            method.owner, method.label = self, f"{self.name}.{method.name}"
        self.aliases: dict[str, tuple[str, ast.stmt]] = {}
        """For each line such as `old_name = method`: the method's name, and that line."""
        for line in written.body:
            match line:
                case ast.Assign([ast.Name(alias)], ast.Name(name)) if name in self.methods:
                    is_alone = sum(other.lineno == line.lineno for other in written.body) == 1
                    if is_alone and not alias.startswith("__"):
                        self.aliases[alias] = name, line


def _defs(function: Function) -> list[nodes.FuncDef]:
    if isinstance(function, nodes.OverloadedFuncDef):
        return [found for part in [*function.items, function.impl] if part for found in _defs(part)]
    return [function.func if isinstance(function, nodes.Decorator) else function]
