"""Where code names things in a way that types do not show, such as in a patch.

The index goes by names alone, so it also covers the files that mypy does not check.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from . import syntax
from .source import File

_MOCKING = re.compile(r"(Mock|\bpatch|\bpatch\.\w+|autospec|setattr|delattr|spy)$")
_MODELLING = "TypeAdapter", "create_model", "RootModel"
_PLAIN_DECORATORS = {"classmethod", "overload", "property", "staticmethod"}


class Mentions:
    """Each dict goes from a name to one place that has it."""

    def __init__(self, files: Iterable[File], unparsed: Iterable[str]) -> None:
        self.words: set[str] = set()
        self.asked: set[str] = set()  # By `getattr` or `hasattr`.
        self.starred: set[str] = set()
        self.mocked: dict[str, str] = {}
        self.replaced: dict[str, str] = {}  # By a `global`, or by an assignment to an attribute.
        self.marked: dict[str, str] = {}  # Given an attribute, as in `helper.label = text`.
        self.strings: dict[str, str] = {}
        self.guarded: dict[str, str] = {}  # Used where an `AttributeError` is expected.
        self.fields: dict[str, str] = {}  # In an annotation that pydantic may read.
        self.exact: dict[str, str] = {}  # A class whose subclass would not pass for it.
        texts = {path: Path(path).read_text("utf-8", "replace") for path in unparsed}
        self.unparsed = {word: path for path in texts for word in re.findall(r"\w+", texts[path])}
        self._taken: dict[tuple[str, str], str] = {}
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        for file in files:
            self.words.update(re.findall(r"\w+", file.text))
            for line in file.module.body:  # The strings of `__all__` ask no object for anything.
                is_list = syntax.last_name(getattr(line, "targets", [line])[0]) == "__all__"
                for node in () if is_list else ast.walk(line):
                    self._index(node, f"{file.path}:{getattr(node, 'lineno', 0)}")

    def spellings(self, cls: str) -> list[str]:
        """Return the names that may stand for a class, or for a subclass of it."""
        found = [cls]
        for name in found:
            found += sorted(self._synonyms.get(name, set()).difference(found))
        return found

    def on_class(self, cls: str, attribute: str) -> str | None:
        """Return a place that takes `attribute` from a class, or that overrides it."""
        keys = [(name, key) for name in self.spellings(cls) for key in (attribute, "*")]
        return next(filter(None, map(self._taken.get, [*keys, ("type()", attribute)])), None)

    def _index(self, node: ast.AST, place: str) -> None:
        def note(table: dict[str, str], names: Iterable[str]) -> None:
            table.update((name, place) for name in names if name not in table)

        value = getattr(node, "value", None) if isinstance(node, ast.stmt) else None
        if isinstance(value, ast.BinOp | ast.Subscript) and "(" not in ast.unparse(value):
            note(self.fields, syntax.words(value))  # It may be an alias of a type.
        match node:
            case ast.Attribute(owner, name):
                self._taken["type()" if _is_class_of(owner) else syntax.last_name(owner), name] = (
                    place
                )
                if not isinstance(node.ctx, ast.Load) and syntax.last_name(owner) != "self":
                    note(self.replaced, [name])
                    note(self.marked, [syntax.last_name(owner)])
            case ast.Compare(left, _, others) if any(map(_is_class_of, [left, *others])):
                note(self.exact, syntax.words(left, *others))
            case ast.Subscript(owner):
                self._taken[syntax.last_name(owner), "__class_getitem__"] = place
            case ast.Call(ast.Name("getattr" | "hasattr"), [owner, given, *_]):
                self.asked.add(name := str(given.value) if type(given) is ast.Constant else "*")
                self._taken[syntax.last_name(owner), name] = place
            case ast.Call(callee) if _MOCKING.search(ast.unparse(callee)):
                specs = [given.value for given in node.keywords if "spec" in str(given.arg)]
                targets = [one for one in [*node.args[:2], *specs] if type(one) is not ast.Call]
                note(self.mocked, [*syntax.words(*targets), *(str(k.arg) for k in node.keywords)])
            case ast.Call(callee) if syntax.last_name(callee) in _MODELLING:
                note(self.fields, syntax.words(node))
            case ast.Constant(str(text)) if text.isidentifier():
                note(self.strings, [text])
            case ast.Constant(str(text)) if re.fullmatch(r"\w+(\.\w+){2,}", text):
                note(self.mocked, text.split(".")[-1:])  # It may be the target of a patch.
            case ast.Global(names):
                note(self.replaced, names)
            case ast.Try(handlers=guards) | ast.With(items=guards):
                if "AttributeError" in syntax.identifiers(*guards):
                    note(self.guarded, syntax.words(*node.body))
            case ast.ImportFrom(module, [ast.alias("*")]):
                self.starred.add((module or "").rpartition(".")[2])
            case ast.alias(name, str(alias)):
                self._synonyms[name].add(alias)
            case ast.Assign([*_, target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                if syntax.last_name(value) and syntax.last_name(target):
                    self._synonyms[syntax.last_name(value)].add(syntax.last_name(target))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                if set(map(syntax.last_name, node.decorator_list)) - _PLAIN_DECORATORS:
                    note(self.fields, syntax.words(*syntax.annotations(node).values()))
            case ast.ClassDef():
                fields = [line.annotation for line in node.body if isinstance(line, ast.AnnAssign)]
                fields += [base for base in node.bases if syntax.last_name(base) in _MODELLING]
                note(self.fields, syntax.words(*fields))
                self._index_class(node, place)

    def _index_class(self, cls: ast.ClassDef, place: str) -> None:
        inherited = set(filter(None, map(syntax.bound_name, syntax.evaluated(cls.body))))
        for node in ast.walk(cls):
            if _needs_exact_class(node):
                self.exact.setdefault(cls.name, place)
            match node:
                case ast.Attribute(ast.Call(ast.Name("super")), name):
                    inherited.add(name)
                case ast.Attribute(ast.Name("cls"), name):
                    self._taken.setdefault((cls.name, name), place)
        for base in map(syntax.last_name, cls.bases):
            self._synonyms[base].add(cls.name)
            self._taken.update(((base, name), place) for name in inherited)


def _is_class_of(node: ast.expr) -> bool:
    """Tell if `node` is `type(value)` or `value.__class__`."""
    return syntax.last_name(getattr(node, "func", node)) in ("type", "__class__")


def _needs_exact_class(node: ast.AST) -> bool:
    """Tell if `node`, in a class body, compares an instance's class or sets an attribute of it."""
    match node:
        case ast.Compare(left, _, others):
            return any(map(_is_class_of, [left, *others]))
        case ast.Call(ast.Name("isinstance"), [_, cls]):
            return _is_class_of(cls) or syntax.last_name(cls) == "cls"
        case ast.Attribute(owner, _, ast.Store()):
            return _is_class_of(owner) or syntax.last_name(owner) == "cls"
    return False
