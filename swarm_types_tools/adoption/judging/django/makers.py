"""What the `get_queryset` of a manager returns."""

import ast
from typing import TypeGuard

from ...program import Body, Routine, syntax
from .families import Families, Named

DEFAULT = Named(origin="the default of the manager")
"""The class of query sets that a manager makes unless it is given another."""
UNKNOWN = Named()


def classes_returned(families: Families, maker: Routine) -> list[Named]:
    """Return the class of each query set that `maker` may return. `super()` gives `DEFAULT`."""
    statements = syntax.evaluated(maker.written.body)
    results = [line.value for line in statements if isinstance(line, ast.Return) and line.value]
    starts = [start for result in results for start in _starts_of(result, maker, set())]
    return [_class_of(families, maker, start) for start in starts] or [UNKNOWN]


def is_made_for_own_model(node: ast.AST) -> TypeGuard[ast.Call]:
    """Tell if `node` is a call such as `Sales(self.model, using=self._db)`."""
    return model_given_to(node) == ["self", "model"]


def model_given_to(node: ast.AST) -> list[str]:
    """Return the dotted name that a call would pass to a query set as its model."""
    if not isinstance(node, ast.Call):
        return []
    given = [*node.args[:1], *(one.value for one in node.keywords if one.arg == "model")]
    return syntax.dotted_name(given[0]) if given else []


def _starts_of(value: ast.expr, maker: Routine, followed: set[str]) -> list[ast.expr]:
    """Return what a chain starts with, as it keeps that class, also through local variables."""
    match value:
        case _ if _calls_super(value) or is_made_for_own_model(value):
            return [value]
        case ast.Call(ast.Attribute(start)):
            return _starts_of(start, maker, followed)
        case ast.IfExp(_, one, other):
            return _starts_of(one, maker, followed) + _starts_of(other, maker, followed)
        case ast.Name(variable) if variable in followed:
            return []
        case ast.Name(variable) if values := _values_of(variable, maker):
            followed.add(variable)
            return [start for one in values for start in _starts_of(one, maker, followed)]
    return [value]


def _class_of(families: Families, maker: Routine, start: ast.expr) -> Named:
    if _calls_super(start):
        return DEFAULT
    if not is_made_for_own_model(start):
        return UNKNOWN
    if syntax.last_name(start.func) == "_queryset_class":
        return DEFAULT
    return families.named(maker.source, start.func)


def _calls_super(value: ast.expr) -> bool:
    match value:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "get_queryset")):
            return True
    return False


def _values_of(variable: str, method: Routine) -> list[ast.expr]:
    """Return what a method assigns to a local variable, if nothing else binds that."""
    body = Body(method.written)
    stores = [one for one in body.mentions(variable) if isinstance(one.ctx, ast.Store)]
    assigned = [syntax.assignment(body.parents[store]) for store in stores]
    return [one[1] for one in assigned if one] if all(assigned) else []
