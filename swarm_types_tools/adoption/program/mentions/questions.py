"""The names that code may ask an object for. It takes another branch once the object has one."""

import ast

from .. import syntax
from ..file import File

_ASKED_BY_LIBRARIES = {
    *("close", "fileno", "flush", "read", "readline", "send", "throw", "write"),
    *("items", "keys"),
}
"""What the standard library asks any object for, to tell a file, a generator or a mapping."""


class Questions:
    def __init__(self) -> None:
        self.asked: dict[str, str] = {}
        """The names that `getattr` or `hasattr` gets as a literal."""
        self.guarded: dict[str, str] = {}
        """The words in code that expects an `AttributeError`."""
        self.related_endings: set[str] = set()
        """What follows the placeholders in Django's `related_name`, as in `%(class)s_notes`."""
        self._given: dict[str, str] = {}
        """The names that are given as data."""

    def asking(self, name: str) -> str | None:
        """Return who may ask for `name`. Any string may reach `getattr` through a variable."""
        if name in _ASKED_BY_LIBRARIES:
            return "a library"
        return self._given.get(name) or self.guarded.get(name)

    def note(self, node: ast.AST, file: File) -> None:
        match node:
            case ast.Call(ast.Name("getattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                self.asked.setdefault(name, file.place(node))
            case ast.Call(ast.Attribute(attr="annotate"), keywords=keywords):
                for keyword in keywords:  # Django gives only the rows of this query the attribute.
                    self._given.setdefault(str(keyword.arg), file.place(node))
            case ast.ClassDef(body=body):  # A serializer reads each of its fields if it is there.
                for line in body:
                    if field := _field_name(line):
                        self._given.setdefault(field, file.place(line))
            case ast.keyword("related_name", ast.Constant(str(text))) if "%(" in text:
                self.related_endings.add(text.rpartition(")s")[2])
            case ast.Constant(str(text)):
                for name in _names_in(text):
                    self._given.setdefault(name, file.place(node))
            case ast.Try() | ast.With() if _expects_failure(node):
                for word in syntax.words(*node.body):
                    self.guarded.setdefault(word, file.place(node))


def _field_name(line: ast.stmt) -> str | None:
    match line:
        case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)], ast.Call()):
            return name
    return None


def _names_in(text: str) -> list[str]:
    """Return the attributes that a string may name: alone, in a path, or in a format field."""
    if text.isidentifier():
        return [text]
    is_path = all(part.isidentifier() for part in text.split("."))
    if is_path or "{" in text:
        return [word for part in text.split(".")[1:] for word in syntax.words_in(part)[:1]]
    return []


def _expects_failure(block: ast.Try | ast.With) -> bool:
    guards = block.handlers if isinstance(block, ast.Try) else block.items
    return "AttributeError" in syntax.identifiers(*guards)
