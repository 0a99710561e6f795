"""The scanned files, each as mypy's tree for its types and as Python's for its syntax."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from mypy import nodes

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import syntax

from ...folders import is_installed
from .findings import Code
from .silence import Silence

Def = ast.FunctionDef | ast.AsyncFunctionDef
Function = nodes.FuncDef | nodes.Decorator | nodes.OverloadedFuncDef

_TYPE_CHECKING = "TYPE_CHECKING", "typing.TYPE_CHECKING", "t.TYPE_CHECKING"
_VENDORED = {"_vendor", "vendor", "vendored", "third_party"}


class Source:
    def __init__(self, path: str, text: str, tree: nodes.MypyFile) -> None:
        self.path = path
        self.tree = tree
        self.lines = text.count("\n") + (text[-1:] not in "\n")
        self.statements = list(syntax.statements(tree))
        self.classes = [
            each.info
            for each, _ in self.statements
            if isinstance(each, nodes.ClassDef) and each.info
        ]
        self.silence = Silence(path, text)
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
        self._top_level = module.body
        self._written = {
            each.lineno: each for each in ast.walk(module) if isinstance(each, Def | ast.ClassDef)
        }

    def typing_only(self) -> set[nodes.TypeInfo]:
        """Return the classes below an `if TYPE_CHECKING`, which do not exist at run time."""
        lines = {
            each.lineno
            for guard in self._top_level
            if isinstance(guard, ast.If) and ast.unparse(guard.test) in _TYPE_CHECKING
            for each in guard.body
        }
        return {cls for cls in self.classes if cls.defn.line in lines}

    def written(self, function: Function) -> Def | None:
        """Return the `def` that runs, unless a mypy plugin made the function up."""
        found = self._written.get(defs(function)[-1].line)
        return found if isinstance(found, Def) and found.name == function.name else None

    def is_silenced(self, code: Code, line: int) -> bool:
        """Tell if a comment silences the `def` or `class` on `line`.

        It may stand anywhere in the header, as a formatter moves it to the last line of that.
        """
        node = self._written[line]
        first, body = (min([each.lineno, *_decorator_lines(each)]) for each in (node, node.body[0]))
        return self.silence.covers(code, range(first, max(body, line + 1)))


def _decorator_lines(node: ast.stmt) -> list[int]:
    return [each.lineno for each in getattr(node, "decorator_list", ())]


def defs(function: Function) -> list[nodes.FuncDef]:
    """Return the overloads of `function`, then its implementation."""
    if isinstance(function, nodes.OverloadedFuncDef):
        return [part for each in [*function.items, function.impl] if each for part in defs(each)]
    return [function.func if isinstance(function, nodes.Decorator) else function]


def decorators(function: Function) -> set[str]:
    parts = [] if isinstance(function, nodes.FuncDef) else syntax.parts(function)
    return {syntax.decorator_name(each) for part in parts for each in part.original_decorators}


class Program:
    def __init__(self, sources: list[Source], modules: Mapping[str, nodes.MypyFile]) -> None:
        self.sources = sources
        self.modules = modules
        self.typing_only = {cls for source in sources for cls in source.typing_only()}
        self._scanned = {source.tree.fullname for source in sources}
        self._packages = {name.partition(".")[0] for name in self._scanned}
        self._heirs: dict[nodes.TypeInfo, list[nodes.TypeInfo]] = defaultdict(list)
        for source in sources:
            for cls in source.classes:
                for base in cls.mro[1:]:
                    self._heirs[base].append(cls)

    def is_own(self, cls: nodes.TypeInfo) -> bool:
        """Tell if `cls` is one of the project's classes, which need not be in a scanned file."""
        if cls.module_name in self._scanned:
            return True
        parts, tree = cls.module_name.split("."), self.modules.get(cls.module_name)
        if tree is None or tree.is_stub or _VENDORED & {*parts} or parts[0] == fullnames.PACKAGE:
            return False
        is_here = Path(tree.path).resolve().is_relative_to(Path.cwd())
        return not is_installed(tree.path) and (is_here or parts[0] in self._packages)

    def is_overridden(self, cls: nodes.TypeInfo, name: str) -> bool:
        """Tell if a scanned subclass of `cls` has its own `name`."""
        return any(name in heir.names for heir in self._heirs[cls])
