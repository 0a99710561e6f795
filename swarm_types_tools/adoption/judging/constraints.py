"""Signatures that something else dictates: hooks, overrides, protocol members and callbacks."""

import re

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Function, Program, Routine
from .containers import own_class

CARRIED = {"classmethod", "final", "overload", "property", "staticmethod"}
"""The decorators that mean the same on a group method."""
_HARMLESS = CARRIED | {"asynccontextmanager", "atomic", "cache", "cached_property"}
_HARMLESS |= {"contextmanager", "deprecated", "lru_cache"}
"""Any other decorator may register its function. `@groupmethod` and `@extend` do."""


class Constraints:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._members = {name for cls in program.classes for name in cls.protocol_members}
        # A second name, as in `simplify = Segment.simplify`, counts as what it stands for.
        aliases: dict[nodes.SymbolNode | None, nodes.Expression] = {}
        direct: set[nodes.Expression] = set()
        for statement, scope in (pair for source in program.sources for pair in source.statements):
            match statement:
                case nodes.AssignmentStmt(lvalues=[nodes.NameExpr() as name], rvalue=value):
                    is_beside = isinstance(scope, nodes.ClassDef) and type(value) is type(name)
                    if (is_beside or isinstance(scope, nodes.FuncDef)) and self._target(value):
                        aliases[name.node] = value
                        direct |= {name, value}
        for node in program.expressions:  # `helper.cache_clear()` does not pass the helper on.
            if isinstance(node, nodes.CallExpr | nodes.MemberExpr):
                direct.add(node.callee if isinstance(node, nodes.CallExpr) else node.expr)
        passed = (node for node in program.expressions if node not in direct)
        self._callbacks = {self._target(aliases.get(getattr(n, "node", None), n)) for n in passed}
        owners = {node: program.types.get(getattr(node, "expr", node)) for node in direct}
        self.called_on_instance = {self._target(n) for n in owners if own_class(program, owners[n])}

    def reason(self, routine: Routine) -> str | None:
        """Return what dictates the signature of `routine`, if anything does."""
        name, bases = routine.name, routine.owner.info.mro[1:] if routine.owner else ()
        if re.fullmatch(r"_.*_|(pytest|test)_.*|_?(on|visit)_.*", name):
            return "it is named like a hook that a library looks for"
        # A swarm has its group methods as attributes, so `getattr` ties only a helper.
        is_helper = not routine.owner or routine.running.is_static or routine.running.is_class
        if name in self._members or (is_helper and name in self._program.mentions.asked):
            return "a protocol has its name"
        if others := routine.decorators - _HARMLESS:
            return f"it has the decorator @{min(others)}"
        if routine.running.fullname in self._callbacks and not routine.is_property:
            return "it is passed as a callback"
        return next((f'it overrides "{b.name}.{name}"' for b in bases if name in b.names), None)

    def rival(self, cls: nodes.TypeInfo, name: str) -> nodes.TypeInfo | None:
        """Return a subclass of `cls`, or another base of a subclass, that has its own `name`."""
        bases = (base for heir in self._program.heirs[cls] for base in heir.mro)
        return next((base for base in bases if name in base.names and base not in cls.mro), None)

    def _target(self, expression: nodes.Expression) -> str | None:
        """Return the full name of the function or method that `expression` names."""
        node = getattr(expression, "node", None)
        if isinstance(expression, nodes.MemberExpr) and node is None:
            owner = types.get_proper_type(self._program.types.get(expression.expr))
            if isinstance(owner, types.FunctionLike) and owner.is_type_obj():
                owner = types.get_proper_type(owner.items[0].ret_type)
            owner = owner.item if isinstance(owner, types.TypeType) else owner
            instance = elements.instance_of(owner) if owner else None
            symbol = instance.type.get(expression.name) if instance else None
            node = symbol.node if symbol else None
        return node.fullname if isinstance(node, Function) else None
