"""The annotations that pydantic may read. It converts a swarm, and leaves a list subclass alone."""

import ast

from .. import annotations, syntax
from ..file import File

_MODELLING = "TypeAdapter", "create_model", "RootModel"
_PLAIN_DECORATORS = {"classmethod", "overload", "property", "staticmethod"}


class Fields:
    def __init__(self) -> None:
        self.words: dict[str, str] = {}

    def note(self, node: ast.AST, file: File) -> None:
        for word in syntax.words(*_types_in(node)):
            self.words.setdefault(word, file.place(node))


def _types_in(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(callee) if syntax.last_name(callee) in _MODELLING:
            return [node]
        case ast.ClassDef(body=body, bases=bases):
            fields = [line.annotation for line in body if isinstance(line, ast.AnnAssign)]
            return fields + [base for base in bases if syntax.last_name(base) in _MODELLING]
        case ast.FunctionDef() | ast.AsyncFunctionDef() if _may_be_validated(node):
            return list(annotations.of(node).values())
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return [value] if _may_be_a_type(value) else []
        case ast.stmt() if type(node).__name__ == "TypeAlias":  # Python 3.11 lacks the class.
            return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return []


def _may_be_validated(function: syntax.Def) -> bool:
    """A decorator may be `validate_call`, or a route of FastAPI."""
    return any(syntax.last_name(one) not in _PLAIN_DECORATORS for one in function.decorator_list)


def _may_be_a_type(value: ast.expr) -> bool:
    """An alias such as `Catch = Shoal | None` may be used in a field."""
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(value))
    return isinstance(value, ast.BinOp | ast.Subscript) and not has_call
