"""What an annotation says, whether or not parts of it are in quotes."""

import ast
import warnings
from copy import deepcopy

from . import syntax


def of(function: syntax.Def) -> dict[str, ast.expr]:
    """Return what `function.__annotations__` would hold."""
    found = {parameter.arg: parameter.annotation for parameter in syntax.parameters(function)}
    found["return"] = function.returns
    return {name: annotation for name, annotation in found.items() if annotation}


def names(*annotations: ast.expr) -> set[str]:
    """Return the variables that `annotations` read."""
    return syntax.identifiers(*map(unquoted, annotations))


def read_by(tree: ast.AST) -> set[str]:
    """Return the variables that `tree` reads. Any string counts that could be an annotation."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found |= names(node)
    return found


def unquoted(annotation: ast.expr) -> ast.expr:
    """Return a copy of `annotation` in which each type in quotes has been parsed."""
    result: ast.expr = _Unquoting().visit(deepcopy(annotation))
    return result


def quoted(text: str) -> str:
    return repr(text) if '"' in text or "\\" in text else f'"{text}"'


class _Unquoting(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, str):
            return node
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = ast.parse(node.value.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return node
        result: ast.AST = self.visit(parsed)
        return result

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        # The strings in these two are values, but for the first argument of `Annotated`.
        match syntax.last_name(node), node.slice:
            case "Literal", _:
                return node
            case "Annotated", ast.Tuple([first, *_]) as arguments:
                arguments.elts[0] = self.visit(first)
                return node
        return self.generic_visit(node)
