"""The annotations of a moved method. Its new class may come before the types that they name."""

import ast
from collections.abc import Iterable, Mapping

from ..program import Class, Source, annotations, syntax
from .planner import Planner

_PLAIN_TYPES = {"bool", "bytes", "dict", "float", "int", "list", "object", "set", "str", "tuple"}


def needed_names(written: Iterable[ast.expr], renamed: Iterable[str] = ()) -> set[str]:
    """Return the variables that annotations read, less the `renamed`. `typing.Self` is `Self`."""
    new_names = {"Self": "Self"} | dict.fromkeys(renamed, "None")
    return syntax.identifiers(*(_with_new_names(one, new_names) for one in written))


def changed(
    planner: Planner,
    function: syntax.Def,
    source: Source,
    target: Class,
    renamed: Mapping[str, str],
) -> dict[str, str]:
    """Return the annotations that need new text. `renamed` has that for some names of classes."""
    found = {}
    for name, annotation in annotations.of(function).items():
        text = ast.unparse(_with_new_names(annotation, renamed))
        if text in renamed.values():
            found[name] = fitted(planner, text, target)
        elif text != ast.unparse(annotations.unquoted(annotation)):
            found[name] = _postponed(text, target)
        elif not _runs_as_it_is(planner, annotation, source, target):
            found[name] = annotations.quoted(text)
    return found


def fitted(planner: Planner, text: str, target: Class) -> str:
    """Return an annotation of our own making, in quotes if it cannot run in `target`."""
    names = syntax.identifiers(ast.parse(text))
    is_ready = all(planner.importer.is_ready(name, target) for name in names)
    return text if is_ready else _postponed(text, target)


def _postponed(text: str, target: Class) -> str:
    return text if target.source.postpones_annotations else annotations.quoted(text)


def _runs_as_it_is(planner: Planner, annotation: ast.expr, source: Source, target: Class) -> bool:
    if target.source.postpones_annotations or isinstance(annotation, ast.Constant):
        return True
    # What has never run may not be able to, as some classes are generic only in their stubs.
    names = syntax.identifiers(annotation)
    is_simple = isinstance(annotation, ast.Name) or names <= _PLAIN_TYPES
    if source.postpones_annotations and not is_simple:
        return False
    # In an import cycle, one of the project's modules may not have its classes yet.
    if any(source.variables.meaning(name) in planner.program.sources for name in names):
        return False
    return all(planner.importer.is_ready(name, target) for name in names)


def _with_new_names(annotation: ast.expr, renamed: Mapping[str, str]) -> ast.expr:
    class Renaming(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if text := renamed.get(syntax.last_name(node)):
                return ast.parse(text, mode="eval").body
            return self.generic_visit(node)

    result = Renaming().visit(annotations.unquoted(annotation))
    assert isinstance(result, ast.expr)
    return result
