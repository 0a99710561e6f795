"""Where code names things in a way that types do not show, such as in a patch.

The indexes go by names alone, so they also cover the files that mypy does not check. Most are dicts
from a name to one place that has it, for the report to quote.
"""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import annotations, syntax
from ..file import File, Reference
from .class_uses import ClassUses
from .fields import Fields
from .mocks import Mocks
from .module_uses import ModuleUses
from .questions import Questions


class Mentions:
    def __init__(self, files: Sequence[File], unparsed: Sequence[str]) -> None:
        self.files = files
        self.words = {word for file in files for word in file.words}
        self.unparsed = {word: path for path in unparsed for word in _words_of(path)}
        """The words of the files that have a syntax error."""
        self.classes = ClassUses()
        self.fields = Fields()
        self.mocks = Mocks()
        self.modules = ModuleUses()
        self.questions = Questions()
        indexes = self.classes, self.fields, self.mocks, self.modules, self.questions
        for file in files:
            # The strings of `__all__` ask no object for anything.
            statements = [line for line in file.module.body if not _is_list_of_exports(line)]
            for node in syntax.walk(*statements):
                for index in indexes:
                    index.note(node, file)

    def references(self, name: str) -> Iterator[Reference]:
        """Yield each use of `name`, whatever it stands for there."""
        for file in self.files:
            if name in file.words:
                nodes = [node for node in file.parents if _refers_to(node, name)]
                yield from (Reference(file, node) for node in nodes)


def _words_of(path: str) -> list[str]:
    return syntax.words_in(Path(path).read_text("utf-8", "replace"))


def _is_list_of_exports(statement: ast.stmt) -> bool:
    assigned = syntax.assignment(statement)
    return assigned is not None and syntax.last_name(assigned[0]) == "__all__"


def _refers_to(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Name(found) | ast.Attribute(attr=found) | ast.alias(found):
            return found == name
        case ast.Constant(str(text)) if name in text:
            # A string counts if it is code, such as an annotation or a dotted path, and not prose.
            parsed = annotations.unquoted(node)
            is_code = ">>> " in text or not isinstance(parsed, ast.Constant)
            return is_code and name in syntax.words(parsed)
    return False
