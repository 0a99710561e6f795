"""How the program uses its functions and methods: by a call, or as a value that it passes on."""

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Function, Program, Routine
from .containers import own_class


class Callers:
    def __init__(self, program: Program) -> None:
        self._program = program
        second_names = self._second_names()
        direct = {*second_names, *second_names.values(), *self._called_or_asked()}
        stands_for = {name.node: value for name, value in second_names.items()}

        self._callbacks: set[str | None] = set()
        self._called_on_an_instance: set[str | None] = set()
        for expression in program.expressions:
            if not isinstance(expression, nodes.RefExpr):
                continue
            if expression not in direct:
                self._callbacks.add(self._function(stands_for.get(expression.node, expression)))
            elif self._is_on_an_instance(expression):
                self._called_on_an_instance.add(self._function(expression))

    def is_callback(self, routine: Routine) -> bool:
        """Tell if `routine` is passed or stored. To read a property is to call it."""
        return routine.running.fullname in self._callbacks and not routine.is_property

    def is_called_on_an_instance(self, routine: Routine) -> bool:
        return routine.running.fullname in self._called_on_an_instance

    def _second_names(self) -> dict[nodes.NameExpr, nodes.Expression]:
        """Return the names that count as the function they stand for, as `run = Segment.run` does.

        Only those count whose uses are all in sight: a local variable, or an alias in a class.
        """
        found = {}
        for source in self._program.sources.values():
            for statement, scope in source.statements:
                match statement:
                    case nodes.AssignmentStmt(lvalues=[nodes.NameExpr() as name], rvalue=value):
                        if _is_in_sight(value, scope) and self._function(value):
                            found[name] = value
        return found

    def _called_or_asked(self) -> set[nodes.Expression]:
        """Neither `helper()` nor `helper.cache_clear()` passes the helper on."""
        everything = self._program.expressions
        called = {node.callee for node in everything if isinstance(node, nodes.CallExpr)}
        return called | {node.expr for node in everything if isinstance(node, nodes.MemberExpr)}

    def _is_on_an_instance(self, expression: nodes.RefExpr) -> bool:
        if not isinstance(expression, nodes.MemberExpr):
            return False
        return own_class(self._program, self._program.types.get(expression.expr)) is not None

    def _function(self, expression: nodes.Expression) -> str | None:
        """Return the full name of the function or method that `expression` names."""
        node = expression.node if isinstance(expression, nodes.RefExpr) else None
        if node is None and isinstance(expression, nodes.MemberExpr):
            cls = _class_behind(self._program.types.get(expression.expr))
            symbol = cls.get(expression.name) if cls else None
            node = symbol.node if symbol else None
        return node.fullname if isinstance(node, Function) else None


def _is_in_sight(value: nodes.Expression, scope: nodes.Node) -> bool:
    is_alias = isinstance(scope, nodes.ClassDef) and isinstance(value, nodes.NameExpr)
    return is_alias or isinstance(scope, nodes.FuncDef)


def _class_behind(owner: types.Type | None) -> nodes.TypeInfo | None:
    """Return the class that `owner` is, or is an instance of."""
    owner = types.get_proper_type(owner)
    if isinstance(owner, types.FunctionLike) and owner.is_type_obj():
        owner = owner.items[0].ret_type
    elif isinstance(owner, types.TypeType):
        owner = owner.item
    instance = elements.instance_of(owner) if owner else None
    return instance.type if instance else None
