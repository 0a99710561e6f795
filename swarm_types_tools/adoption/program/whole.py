"""The scanned files as a whole: their classes, and how these are related."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

from mypy import nodes

from swarm_types_mypy import fullnames
from swarm_types_mypy.internals.library import Result
from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model import records

from ...folders import is_installed
from .mentions import Mentions
from .source import Class, Source

_VENDORED = {"_vendor", "vendor", "vendored", "third_party"}


class Program:
    def __init__(self, result: Result, sources: list[Source], mentions: Mentions) -> None:
        self.sources = {source.name: source for source in sources}
        self.mentions = mentions
        self.modules = result.trees
        self.types = result.types
        self.expressions = [found for source in sources for found in expressions_in(source.tree)]
        self.classes = {cls.info: cls for source in sources for cls in source.classes}
        self.packages = {name.partition(".")[0] for name in self.sources}
        self.unparsed: dict[str, str] = {}
        """For each file with a syntax error, its report."""
        self.twins: dict[str, str] = {}
        """For a file, another that has the same module name."""
        self.heirs: dict[nodes.TypeInfo, list[nodes.TypeInfo]] = defaultdict(list)
        for cls in self.classes:
            for base in cls.mro[1:]:
                self.heirs[base].append(cls)

    @property
    def lines(self) -> int:
        return sum(source.lines for source in self.sources.values())

    def is_own(self, cls: nodes.TypeInfo) -> bool:
        """Tell if `cls` is one of the project's classes, which need not be in a scanned file."""
        if cls.module_name in self.sources:
            return True
        tree = self.modules.get(cls.module_name)
        if tree is None or _is_borrowed(tree):
            return False
        is_below_here = Path(tree.path).resolve().is_relative_to(Path.cwd())
        return is_below_here or cls.module_name.partition(".")[0] in self.packages

    @cached_property
    def group_methods(self) -> list[tuple[str, str]]:
        """The full name of the class, and the name, of each group method that exists already."""
        found = filter(None, map(records.read, self.modules.values()))
        return sorted({(one.owner, one.name) for record in found for one in record.definitions})

    def own_relatives(self, cls: nodes.TypeInfo) -> list[Class]:
        return [self.classes[one] for one in self.relatives(cls) if one in self.classes]

    def relatives(self, cls: nodes.TypeInfo) -> set[nodes.TypeInfo]:
        """Return the classes that share an instance with `cls`: its heirs, and all their bases."""
        return {base for heir in [cls, *self.heirs[cls]] for base in heir.mro}


def _is_borrowed(module: nodes.MypyFile) -> bool:
    """Tell if `module` is a library's, even if it lies among the project's files."""
    if module.is_stub or is_installed(module.path) or fullnames.is_ours(module.fullname):
        return True
    return not _VENDORED.isdisjoint(module.fullname.split("."))
