"""The scanned files as a whole: their classes, and how these are related."""

from collections import defaultdict
from pathlib import Path

from mypy import nodes

from swarm_types_mypy import fullnames
from swarm_types_mypy.internals.library import Result
from swarm_types_mypy.internals.symbols import expressions_in

from ...folders import is_installed
from .mentions import Mentions
from .source import Source

_VENDORED = {"_vendor", "vendor", "vendored", "third_party"}


class Program:
    def __init__(self, result: Result, sources: list[Source], mentions: Mentions) -> None:
        self.sources, self.mentions = sources, mentions
        self.modules, self.types = result.trees, result.types
        self.expressions = [found for source in sources for found in expressions_in(source.tree)]
        self.classes = {cls.info: cls for source in sources for cls in source.classes}
        self.unparsed: dict[str, str] = {}  # For each file with a syntax error, its report.
        self.twins: dict[str, str] = {}  # For a file, another that has the same module name.
        self.texts = {source.tree.fullname: source.text for source in sources}
        self._packages = {name.partition(".")[0] for name in self.texts}
        self.heirs: dict[nodes.TypeInfo, list[nodes.TypeInfo]] = defaultdict(list)
        for cls in self.classes:
            for base in cls.mro[1:]:
                self.heirs[base].append(cls)

    def is_own(self, cls: nodes.TypeInfo) -> bool:
        """Tell if `cls` is one of the project's classes, which need not be in a scanned file."""
        if cls.module_name in self.texts:
            return True
        parts, tree = cls.module_name.split("."), self.modules.get(cls.module_name)
        if tree is None or tree.is_stub or _VENDORED & {*parts} or parts[0] == fullnames.PACKAGE:
            return False
        is_here = Path(tree.path).resolve().is_relative_to(Path.cwd())
        return not is_installed(tree.path) and (is_here or parts[0] in self._packages)

    def relatives(self, cls: nodes.TypeInfo) -> set[nodes.TypeInfo]:
        """Return the classes that share an instance with `cls`: its heirs, and all their bases."""
        return {base for heir in [cls, *self.heirs[cls]] for base in heir.mro}
