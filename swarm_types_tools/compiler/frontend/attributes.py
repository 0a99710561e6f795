"""The attributes that a module reads, and what mypy knows of the receiver of each."""

import ast
from collections.abc import Callable, Iterator, Mapping

from mypy import nodes, types

from swarm_types._compat import numba
from swarm_types._interactive import may_be_group_call
from swarm_types_mypy import fullnames
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model import elements, lookup
from swarm_types_mypy.model.places import Place
from swarm_types_mypy.model.registry import Registry
from swarm_types_mypy.uses.calls import is_opaque

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
UNCHECKED = "mypy does not check this code"

Checked = Mapping[nodes.Expression, types.Type]
"""The expressions that mypy has checked, with their types."""
OnAttribute = Callable[[nodes.MemberExpr, Place, Checked], None]


def attributes(root: ast.AST) -> Iterator[tuple[ast.Attribute, list[ast.AST]]]:
    """Yield each attribute that is read, with the nodes around it, the outermost first."""
    path: list[ast.AST] = []
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        del path[depth:]
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield node, path
        path.append(node)
        pending += ((child, depth + 1) for child in ast.iter_child_nodes(node))


def may_be_rewritten(node: ast.Attribute, path: list[ast.AST]) -> bool:
    """Tell if `node` may be a group call, and stands where other code may take its place."""
    # A pattern takes only dotted names.
    must_stay = (isinstance(outer, ast.pattern) or numba.compiles(outer) for outer in path)
    return may_be_group_call(node) and not any(must_stay)


def imported_modules(tree: nodes.MypyFile) -> set[str]:
    """Return the dotted names under which `import` statements give `tree` its modules."""
    return {
        alias or module
        for statement in tree.imports
        if isinstance(statement, nodes.Import)
        for module, alias in statement.ids
    }


def names_module(expression: nodes.Expression, modules: set[str]) -> bool:
    """Tell if `expression` spells one of `modules`, or a package above one."""
    dotted = nodes.get_member_expr_fullname(nodes.MemberExpr(expression, "")) or "?"
    return any(f"{module}.".startswith(dotted) for module in modules)


class Receivers:
    """Judges the attributes of one module by the types of their receivers."""

    def __init__(self, chk: Checker, registry: Registry) -> None:
        self._chk = chk
        self._registry = registry
        self._modules = imported_modules(chk.tree)

    def judged(self, checked: Checked) -> Iterator[tuple[nodes.MemberExpr, str | None]]:
        """Yield each attribute among `checked`, with why it may be a group call, or else `None`."""
        for node in list(checked):
            if type(node) is nodes.MemberExpr:
                yield node, self._why_open(node, types.get_proper_type(checked.get(node.expr)))

    def _why_open(self, node: nodes.MemberExpr, receiver: types.ProperType | None) -> str | None:
        if receiver is None:  # mypy has resolved the whole name, as it does for `os.name`.
            return None
        # mypy also visits an operand that it takes for unreachable. But there the receiver is
        # narrowed to `None` or `Never`, or its names are unresolved.
        if isinstance(receiver, types.NoneType | types.UninhabitedType):
            return UNCHECKED
        if isinstance(receiver, types.AnyType):
            if self._is_missing_module(node.expr):
                return None
            names = [part for part in expressions_in(node) if isinstance(part, nodes.NameExpr)]
            if not all(name.node for name in names):
                return UNCHECKED
        reasons = (self._why_open_on(member, node.name) for member in _members(receiver))
        return next(filter(None, reasons), None)

    def _why_open_on(self, receiver: types.ProperType, name: str) -> str | None:
        if isinstance(receiver, types.AnyType):
            return 'the receiver is "Any"'
        instance = elements.instance_of(receiver)
        if instance is None or elements.is_swarm(instance):
            return None
        cls = instance.type
        # An element has the group methods of its class as attributes, but they need a collection.
        is_own = cls.get(name) and not lookup.by_attribute(self._registry, cls, name)
        if is_own or cls.has_base(fullnames.BASE_MANAGER):
            return None
        if cls.fallback_to_any and not cls.get("__getattr__"):
            return f'"{cls.name}" has a base class that is "Any"'
        if is_opaque(instance, name):
            return None
        element = elements.element_of(self._chk, receiver)
        if element and not elements.element_classes(self._chk, element):
            return f"the receiver is {self._chk.format(receiver)}, which names no element class"
        return f"mypy finds no such group method for {self._chk.format(receiver)}"

    def _is_missing_module(self, receiver: nodes.Expression) -> bool:
        """Tell if `receiver` is a module without types. mypy takes that for a variable."""
        root = receiver
        while isinstance(root, nodes.MemberExpr):
            root = root.expr
        variable = root.node if isinstance(root, nodes.NameExpr) else None
        is_missing = isinstance(variable, nodes.Var) and variable.is_suppressed_import
        return is_missing and names_module(receiver, self._modules)


def _members(receiver: types.Type) -> Iterator[types.ProperType]:
    for member in elements.members_of(receiver):
        if isinstance(member, types.TypeVarType):
            yield from _members(member.upper_bound)
        else:
            yield member
