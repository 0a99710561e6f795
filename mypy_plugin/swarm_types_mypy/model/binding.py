"""The type of a group method once its first parameter has taken the receiver."""

from mypy import nodes, types
from mypy.applytype import apply_generic_arguments
from mypy.constraints import SUPERTYPE_OF, infer_constraints
from mypy.erasetype import erase_typevars
from mypy.expandtype import expand_type, freshen_all_functions_type_vars
from mypy.solve import solve_constraints
from mypy.subtypes import is_subtype
from mypy.typeops import freeze_all_type_vars, get_all_type_vars, make_simplified_union

from ..internals.checker import Checker
from .records import Definition


def unbound_type(
    chk: Checker, definition: Definition, element: types.Type, context: nodes.Context
) -> types.ProperType:
    """Return the type of `E.method`, or of the function if `definition` is an extension."""
    if not definition.is_extension:
        owner = types.TypeType.make_normalized(element)
        return types.get_proper_type(chk.member(definition.attribute, owner, context))
    chk.warn_deprecated(_function(chk, definition), context)
    return function_type(chk, definition, context)


def function_type(chk: Checker, extension: Definition, context: nodes.Context) -> types.ProperType:
    """Return the type of an extension, without counting that as a use of it."""
    return types.get_proper_type(chk.symbol_type(_function(chk, extension), context))


def _function(chk: Checker, extension: Definition) -> nodes.SymbolNode | None:
    symbol = chk.modules[extension.module].names.get(extension.attribute)
    return symbol.node if symbol else None


def signatures(
    chk: Checker, method: types.ProperType, context: nodes.Context
) -> list[types.CallableType]:
    """Return the overloads of `method`, which a decorator may have made a callable object."""
    if isinstance(method, types.Instance) and method.type.has_readable_member("__call__"):
        method = types.get_proper_type(chk.member("__call__", method, context))
    return method.items if isinstance(method, types.FunctionLike) else []


def bind(signature: types.CallableType, receiver: types.Type) -> types.CallableType | None:
    """Return `signature` without its first parameter, or `None` if `receiver` does not fit."""
    kind = signature.arg_kinds[0] if signature.arg_kinds else nodes.ARG_NAMED
    if kind == nodes.ARG_STAR:
        return signature if is_subtype(receiver, erase_typevars(signature.arg_types[0])) else None
    if not kind.is_positional():
        return None
    if signature.variables:
        signature = _solve_first_parameter(signature, receiver)
    if not is_subtype(receiver, signature.arg_types[0]):
        return None
    return signature.copy_modified(
        arg_types=signature.arg_types[1:],
        arg_kinds=signature.arg_kinds[1:],
        arg_names=signature.arg_names[1:],
        # These three fields refer to the first parameter, which has been removed.
        definition=None,
        type_guard=None,
        type_is=None,
    )


def _solve_first_parameter(
    signature: types.CallableType, receiver: types.Type
) -> types.CallableType:
    # The caller's own type variables may have the same ids, as in a recursive call.
    signature = freshen_all_functions_type_vars(signature)
    first = signature.arg_types[0]
    used = {variable.id for variable in get_all_type_vars(first)}
    constraints = infer_constraints(first, receiver, SUPERTYPE_OF)
    solutions, _ = solve_constraints(signature.variables, constraints)
    arguments = [
        solution if variable.id in used else None
        for variable, solution in zip(signature.variables, solutions, strict=True)
    ]
    solved = apply_generic_arguments(
        signature, arguments, lambda *_: None, nodes.Context(), skip_unsatisfied=True
    )
    freeze_all_type_vars(solved)
    return solved


def member_type(bound: list[types.CallableType], is_property: bool) -> types.Type:
    """Return the type of `receiver.name`, given the overloads that fit the receiver."""
    if is_property:
        return erase_typevars(bound[0].ret_type, {variable.id for variable in bound[0].variables})
    return bound[0] if len(bound) == 1 else types.Overloaded(bound)


def wanted_receiver(unfit: list[types.CallableType]) -> types.Type | None:
    """Return the type of receiver that one of these overloads would take."""
    wanted = [signature.arg_types[0] for signature in unfit if signature.arg_types]
    return make_simplified_union(wanted) if wanted else None


def to_bounds(typ: types.Type) -> types.Type:
    """Return `typ` with each type variable replaced by its bound."""
    bounds = {
        variable.id: types.UnionType.make_union(
            variable.values or [erase_typevars(variable.upper_bound)]
        )
        for variable in get_all_type_vars(typ)
        if isinstance(variable, types.TypeVarType)
    }
    return erase_typevars(expand_type(typ, bounds))
