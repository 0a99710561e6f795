"""Finds a group call that would run before its element class or its extension is defined."""

from mypy import nodes

from ..internals.checker import Checker
from ..internals.symbols import expressions_in
from ..model.records import Definition
from .calls import GroupCall, subject


def why_too_early(chk: Checker, call: GroupCall, node: nodes.MemberExpr) -> str | None:
    cls, definition, home = call.cls, call.definition, chk.tree.fullname
    if not (cls and definition and home in (cls.module_name, definition.module)):
        return None
    around = _scopes_that_run_it(chk, node)
    if cls in around and not definition.shape:
        return (
            f'{subject(call)} is called while "{cls.name}" is being defined; '
            "move the call below the class, or into a method"
        )
    for later in _needed(chk, cls, definition) if chk.tree in around else []:
        if later.line > node.line:
            return f'{subject(call)} is called before "{later.name}" is defined; move the call down'
    return None


def _needed(chk: Checker, cls: nodes.TypeInfo, definition: Definition) -> list[nodes.SymbolNode]:
    """Return what this module must define before the call. A structural one needs no class."""
    home = chk.tree.fullname
    needed: list[nodes.SymbolNode | None] = []
    if cls.module_name == home and not definition.shape:
        needed.append(cls)
    if definition.is_extension and definition.module == home:
        needed.append(chk.tree.names[definition.attribute].node)
    return list(filter(None, needed))


def _scopes_that_run_it(chk: Checker, node: nodes.MemberExpr) -> list[nodes.Node]:
    """Return the classes, and perhaps the module, whose bodies are running while `node` does."""
    running = []
    for scope in reversed(chk.scopes()):
        if isinstance(scope, nodes.FuncItem):
            defaults = [one.initializer for one in scope.arguments if one.initializer]
            if not any(node in expressions_in(default) for default in defaults):
                break
        running.append(scope)
    return running
