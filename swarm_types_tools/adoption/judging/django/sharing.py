"""Whether one query set can serve a whole method of a manager.

A manager makes a new one for each query, when that starts. A group method gets one beforehand.
"""

import ast
from collections.abc import Sequence

from ...program import Body, Class, Routine, syntax
from ..methods import Method
from . import names

_SETTINGS_OF_A_MANAGER = "model", "_db", "_hints", "_queryset_class"


class Sharing:
    def __init__(self, managers: Sequence[Class], query_sets: Sequence[Class]) -> None:
        self._makers = [
            one.methods["get_queryset"] for one in managers if "get_queryset" in one.methods
        ]
        self._query_set_methods = [one for cls in query_sets for one in cls.methods.values()]

    def obstacle(self, method: Method) -> str:
        reached = [method.routine, *method.calls]
        if any(map(_starts_several_queries, reached)) and any(map(self._leaves_a_mark, reached)):
            return "it starts several queries, which would then share a cache or a database"
        if not all(map(_depends_on_nothing, self._makers)) and not all(map(_is_one_step, reached)):
            return "its get_queryset() would run before its body, and may then give other rows"
        return ""

    def _leaves_a_mark(self, routine: Routine, callers: Sequence[Routine] = ()) -> bool:
        """Tell if `routine` may change the query set that it starts from, and not just copy it."""
        for name in _first_steps(routine):
            # To read the rows fills the cache, and to write any chooses the database for writing.
            if name is None or name in names.WRITING:
                return True
            callees = [one for one in self._query_set_methods if one.name == name]
            callees = [one for one in callees if one not in callers and one.positional]
            if any(self._leaves_a_mark(callee, [*callers, callee]) for callee in callees):
                return True
        return False


def _starts(routine: Routine, body: Body) -> list[ast.expr]:
    """Return each expression that stands for all rows: `self`, or `self.get_queryset()`."""
    found: list[ast.expr] = []
    for mention in body.mentions(routine.positional[0]):
        match body.parents[mention]:
            case ast.Attribute(attr="model"):
                pass
            case ast.Attribute(attr="get_queryset" | "all") as maker if call := body.call_of(maker):
                found.append(call)
            case _:
                found.append(mention)
    return found


def _first_steps(routine: Routine) -> list[str | None]:
    """Return the attribute that each query starts with, or `None` for any other use of the rows."""
    body = Body(routine.written)
    parents = [body.parents[start] for start in _starts(routine, body)]
    return [parent.attr if isinstance(parent, ast.Attribute) else None for parent in parents]


def _starts_several_queries(routine: Routine) -> bool:
    body = Body(routine.written)
    starts = _starts(routine, body)
    return len(starts) > 1 or any(body.may_repeat(start) for start in starts)


def _is_one_step(routine: Routine) -> bool:
    """Tell if nothing can happen between the call of `routine` and its queries."""
    if routine.is_async or routine.running.is_generator:
        return False
    match syntax.code(routine.written):
        case [ast.Return() | ast.Expr()]:
            return True
    return False


def _depends_on_nothing(maker: Routine) -> bool:
    """Tell if a `get_queryset` reads no state, such as the current tenant."""
    local = {syntax.bound_name(node) for node in syntax.walk(*maker.written.body)}
    for node in syntax.walk(*maker.written.body):
        match node:
            case ast.Attribute(ast.Name("self"), name):
                if name not in _SETTINGS_OF_A_MANAGER and not name.isupper():
                    return False
            case ast.Call(ast.Attribute(ast.Name(name))) if name.isupper():  # As in `TENANT.get()`.
                return False
            case ast.Name(name) if name not in {*local, "self", "super", "models"}:
                if not name[0].isupper():  # Neither a class, such as `Q`, nor a constant.
                    return False
    return True
