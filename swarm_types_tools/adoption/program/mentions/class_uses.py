"""Code that depends on a class itself, and not just on what its instances do."""

import ast
from collections import defaultdict

from .. import syntax
from ..file import File

_ANY_CLASS = "type()"
_ANY_ATTRIBUTE = "*"


class ClassUses:
    def __init__(self) -> None:
        self.exact: dict[str, str] = {}
        """The classes whose subclass would not pass for them."""
        self._taken: dict[tuple[str, str], str] = {}
        self._synonyms: dict[str, set[str]] = defaultdict(set)

    def spellings(self, cls: str) -> list[str]:
        """Return the names that may stand for a class, or for a subclass of it."""
        found = [cls]
        for name in found:
            found += sorted(self._synonyms.get(name, set()).difference(found))
        return found

    def taking(self, cls: str, attribute: str) -> str | None:
        """Return a place that takes `attribute` from a class, or that overrides it."""
        for name in self.spellings(cls):
            for key in (name, attribute), (name, _ANY_ATTRIBUTE):
                if key in self._taken:
                    return self._taken[key]
        return self._taken.get((_ANY_CLASS, attribute))

    def note(self, node: ast.AST, file: File) -> None:
        match node:
            case ast.Attribute(owner, name):
                cls = _ANY_CLASS if _is_class_of(owner) else syntax.last_name(owner)
                self._taken[cls, name] = file.place(node)
            case ast.Call(ast.Name("getattr" | "hasattr"), [owner, given, *_]):
                name = str(given.value) if isinstance(given, ast.Constant) else _ANY_ATTRIBUTE
                self._taken[syntax.last_name(owner), name] = file.place(node)
            case ast.Compare() if _needs_exact_class(node):
                for word in syntax.words(node):
                    self.exact.setdefault(word, file.place(node))
            case ast.alias(name, str(alias)):
                self._synonyms[name].add(alias)
            case ast.Assign([*_, target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._note_synonym(syntax.last_name(value), syntax.last_name(target))
            case ast.ClassDef():
                self._note_body(node, file.place(node))
                self._note_overrides(node, file.place(node))

    def _note_synonym(self, name: str, synonym: str) -> None:
        if name and synonym:
            self._synonyms[name].add(synonym)

    def _note_body(self, cls: ast.ClassDef, place: str) -> None:
        for node in ast.walk(cls):
            if _needs_exact_class(node):
                self.exact.setdefault(cls.name, place)
            match node:
                case ast.Attribute(ast.Name("cls"), name):
                    self._taken.setdefault((cls.name, name), place)

    def _note_overrides(self, cls: ast.ClassDef, place: str) -> None:
        """A subclass takes from its bases what it defines again, and what it asks `super()` for."""
        names = {syntax.bound_name(node) for node in syntax.evaluated(cls.body)}
        for node in ast.walk(cls):
            match node:
                case ast.Attribute(ast.Call(ast.Name("super")), name):
                    names.add(name)
        for base in map(syntax.last_name, cls.bases):
            self._note_synonym(base, cls.name)
            for inherited in filter(None, names):
                self._taken[base, inherited] = place


def _is_class_of(node: ast.expr) -> bool:
    """Tell if `node` is `type(value)` or `value.__class__`."""
    return syntax.last_name(syntax.without_call(node)) in ("type", "__class__")


def _needs_exact_class(node: ast.AST) -> bool:
    """Tell if `node` compares the class of an instance, or sets an attribute of that class."""
    match node:
        case ast.Compare(left, _, others):
            return any(_is_class_of(side) for side in [left, *others])
        case ast.Call(ast.Name("isinstance"), [_, cls]) | ast.Attribute(cls, _, ast.Store()):
            return _is_class_of(cls) or syntax.last_name(cls) == "cls"
    return False
