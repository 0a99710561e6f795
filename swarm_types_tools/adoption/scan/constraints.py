"""Signatures that something else dictates: hooks, overrides, protocol members and callbacks."""

import re

from mypy import nodes, types

from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model import elements

from .program import Function, Program, Source, decorators

_HARMLESS = {
    *("builtins.classmethod", "builtins.property", "builtins.staticmethod"),
    *("contextlib.asynccontextmanager", "contextlib.contextmanager"),
    *("functools.cache", "functools.lru_cache"),
    *types.DEPRECATED_TYPE_NAMES,
    *types.FINAL_DECORATOR_NAMES,
    *types.OVERLOAD_NAMES,
}
"""Any other decorator may register its function. `@group` and `@extend` do."""

_HOOK = re.compile(r"_.*_|(pytest|test)_.*|_?(on|visit)_.*")
"""Names that Python and common frameworks look up."""

_LOOKUPS = "builtins.getattr", "builtins.hasattr"


class Constraints:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._callbacks: set[str] = set()
        self._on_instance: set[str] = set()
        self._asked: set[str] = set()
        """The names that a protocol or a `getattr` asks any object for."""
        for source in program.sources:
            self._index(source)

    def has_fixed_signature(self, function: Function, cls: nodes.TypeInfo | None) -> bool:
        name = function.name
        if _HOOK.fullmatch(name) or name in self._asked or decorators(function) - _HARMLESS:
            return True
        return cls is not None and any(name in base.names for base in cls.mro[1:])

    def must_stay(self, function: Function, cls: nodes.TypeInfo) -> bool:
        """Tell if the method belongs to the interface of `cls`, or may for all mypy knows."""
        return cls.fallback_to_any or self._program.is_overridden(cls, function.name)

    def is_callback(self, function: Function) -> bool:
        return function.fullname in self._callbacks

    def is_called_on_instance(self, function: Function) -> bool:
        return function.fullname in self._on_instance

    def _index(self, source: Source) -> None:
        for cls in source.classes:
            self._asked.update(cls.protocol_members if cls.is_protocol else ())
        # A local alias, as in `simplify = Segment.simplify`, counts as what it stands for.
        aliases: dict[nodes.SymbolNode | None, nodes.Expression] = {}
        direct: set[nodes.Expression] = set()
        for statement, scope in source.statements:
            match statement, scope:
                case nodes.AssignmentStmt(lvalues=[nodes.NameExpr() as name]), nodes.FuncDef():
                    if name.is_inferred_def and _target(statement.rvalue):
                        aliases[name.node] = statement.rvalue
                        direct |= {name, statement.rvalue}
        expressions = expressions_in(source.tree)
        for call in expressions:
            if isinstance(call, nodes.CallExpr):
                direct.add(call.callee)
                match call.callee, call.args:
                    case nodes.NameExpr() as callee, [_, nodes.StrExpr() as asked, *_]:
                        self._asked.update([asked.value] if callee.fullname in _LOOKUPS else ())
            elif isinstance(call, nodes.MemberExpr):
                direct.add(call.expr)  # As in `helper.cache_clear()`.
        for each in expressions:
            if isinstance(each, nodes.RefExpr) and (found := _target(aliases.get(each.node, each))):
                if each not in direct:
                    self._callbacks.add(found)
                if isinstance(each, nodes.MemberExpr) and _instance_class(each.expr):
                    self._on_instance.add(found)


def _target(expression: nodes.Expression) -> str | None:
    """Return the full name of the function or method that `expression` names."""
    if not isinstance(expression, nodes.RefExpr):
        return None
    node = expression.node
    if isinstance(expression, nodes.MemberExpr):
        cls = _named_class(expression.expr) or _instance_class(expression.expr)
        symbol = cls and cls.get(expression.name)
        node = symbol.node if symbol else node
    return node.fullname if isinstance(node, Function) else None


def _named_class(expression: nodes.Expression) -> nodes.TypeInfo | None:
    match expression.node if isinstance(expression, nodes.RefExpr) else None:
        case nodes.TypeInfo() as cls:
            return cls
        case nodes.Var(type=types.TypeType(item=item)) if instance := elements.instance_of(item):
            return instance.type
    return None


def _instance_class(expression: nodes.Expression) -> nodes.TypeInfo | None:
    node = expression.node if isinstance(expression, nodes.RefExpr) else None
    declared = node.type if isinstance(node, nodes.Var) else None
    instance = elements.instance_of(declared) if declared else None
    return instance.type if instance else None
