"""What the annotations in `swarm_types.sqlalchemy` cannot say of a statement's type."""

from collections.abc import Callable, Iterator
from functools import partial

from mypy import nodes, types
from mypy.plugin import AnalyzeTypeContext, FunctionContext

from .. import fullnames
from ..internals.checker import Checker
from ..model import elements, syntax
from ..model.registry import Registry


def row_hook(registry: Registry) -> Callable[[AnalyzeTypeContext], types.Type] | None:
    """Return what reads `SelectOf[A, B]` as `Select[tuple[A, B]]`, if SQLAlchemy is 2.0."""
    select = registry.find_class(fullnames.SELECT)
    if select is None or select.has_type_var_tuple_type:
        return None
    return partial(_select_of_tuple, select)


def _select_of_tuple(select: nodes.TypeInfo, ctx: AnalyzeTypeContext) -> types.Type:
    anything = types.AnyType(types.TypeOfAny.special_form)
    if any(isinstance(item, types.UnpackType) for item in ctx.type.args):
        return types.Instance(select, [anything])
    items = [ctx.api.analyze_type(item) for item in ctx.type.args]
    row = types.TupleType(items, ctx.api.named_type("builtins.tuple", [anything]))
    return types.Instance(select, [row])


def drop_scopes_of_alias(registry: Registry, ctx: FunctionContext) -> types.Type:
    """Return the type of a call of `select`, which has no scopes for `aliased(Order)`."""
    made = elements.instance_of(ctx.default_return_type)
    unscoped = registry.find_class(fullnames.SELECT_OF_ALIAS)
    is_scoped = made and elements.is_swarm(made) and ctx.args[0]
    if made and is_scoped and unscoped and _is_alias(Checker(ctx.api), ctx.args[0][0]):
        return types.Instance(unscoped, made.args)
    return ctx.default_return_type


def _is_alias(chk: Checker, entity: nodes.Expression) -> bool:
    """Tell if `entity` calls `aliased`, or is a variable to which this module assigns such a call.

    Its type cannot tell, as SQLAlchemy declares `aliased(Order)` to be a `type[Order]`.
    """
    if isinstance(entity, nodes.CallExpr):
        return syntax.decorator_name(entity) == fullnames.ALIASED
    variable = entity.node if isinstance(entity, nodes.NameExpr) else None
    if not (isinstance(variable, nodes.Var) and variable.is_inferred):
        return False
    return any(
        isinstance(value, nodes.CallExpr) and _is_alias(chk, value)
        for value in _assigned(chk.tree, variable)
    )


def _assigned(tree: nodes.MypyFile, variable: nodes.Var) -> Iterator[nodes.Expression]:
    """Yield the values that `tree` assigns to `variable`, as in `a = x` or `a, b = x, y`."""
    for statement, _ in syntax.statements(tree):
        if isinstance(statement, nodes.AssignmentStmt):
            pairs = [(statement.lvalues[0], statement.rvalue)]
            match pairs[0]:
                case nodes.TupleExpr(items=targets), nodes.TupleExpr(items=values):
                    pairs = list(zip(targets, values, strict=False))
            for target, value in pairs:
                if isinstance(target, nodes.NameExpr) and target.node is variable:
                    yield value
