"""Whether a method may be called while its element class is still being imported."""

import ast

from ..plan import Unsafe
from ..program import Class, Routine, syntax


def check(method: Routine, cls: Class, element: Class) -> None:
    names = {method.name, *(name for name, one in cls.aliases.items() if one.method == method.name)}
    if names & _attributes_read_early(cls, element):
        raise Unsafe(f'it may be called during the import, before "{element.name}" exists')


def _attributes_read_early(cls: Class, element: Class) -> set[str]:
    """Follow the calls by name, from the early code into all that the two files define."""
    statements = [line for source in {cls.source, element.source} for line in source.module.body]
    top_level = {line for line in statements if isinstance(line, syntax.Scope)}
    nested = {
        node for node in syntax.walk(*statements) if isinstance(node, syntax.Scope)
    } - top_level

    running: set[ast.AST] = set(_early_expressions(cls, element))
    attributes: set[str] = set()
    while running:
        attributes |= syntax.attributes(*running)
        names = attributes | syntax.identifiers(*running)
        # A call of a class may run any of its methods. A bare name is never a method.
        reached = {one for one in top_level if one.name in names}
        reached |= {one for one in nested if one.name in attributes}
        top_level -= reached
        nested -= reached
        running = set(reached)
    return attributes


def _early_expressions(cls: Class, element: Class) -> list[ast.expr]:
    """Return the calls and attributes that run before the element class is complete."""
    statements = [line for line in element.source.module.body if line.lineno <= element.line]
    if cls.source is not element.source:
        statements += cls.source.module.body
    classes = [line for line in statements if isinstance(line, ast.ClassDef)]
    statements += [line for one in classes for line in one.body]
    evaluated = syntax.evaluated(statements)
    return [node for node in evaluated if isinstance(node, ast.Call | ast.Attribute)]
