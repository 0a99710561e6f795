"""Finds a generic swarm class that is called indirectly, and so without its subscript.

Examples are `field(default_factory=SwarmList)`, a call of a variable that holds the class, and a
classmethod that calls `cls`.
"""

from mypy import nodes, types
from mypy.plugin import FunctionContext
from mypy.typeops import get_all_type_vars

from .. import codes, fullnames
from ..internals.checker import Checker
from ..model import elements, syntax

CALLERS = {
    "builtins.map",
    "collections.defaultdict",
    "dataclasses.field",
    "attr.Factory",
    "attr.attrib",
    "attr.field",
    "attrs.field",
    "pydantic.fields.Field",
    "pydantic.fields.PrivateAttr",
}
"""Functions that take a class in order to call it, as first argument or by one of `_KEYWORDS`."""
_KEYWORDS = "default_factory", "factory", "converter"

PLACEHOLDER = "<element class>"


def check_factory(ctx: FunctionContext) -> types.Type:
    call = ctx.context
    if isinstance(call, nodes.CallExpr):
        takes_default_first = ctx.callee_arg_names[:1] == ["default"]
        for index, (name, argument) in enumerate(zip(call.arg_names, call.args, strict=True)):
            is_called = name in _KEYWORDS or not (name or index or takes_default_first)
            cls = syntax.named_class(argument) if is_called else None
            if cls and needs_subscript(cls):
                message = f'"{cls.name}" needs its element type at run time; pass {cls.name}'
                chk = Checker(ctx.api)
                # mypy would hide the error, as it tries these functions' overloads.
                with chk.unwatched():
                    chk.fail(f"{message}[{PLACEHOLDER}]", argument, code=codes.ELEMENT)
    return ctx.default_return_type


def needs_subscript(cls: nodes.TypeInfo) -> bool:
    is_generic = cls.has_base(fullnames.LAZY_SWARM) and bool(elements.element_parameters(cls))
    return is_generic and not cls.get(fullnames.LATE_ELEMENT_TYPE)


def is_bare_class(chk: Checker, callee: nodes.Expression, made: types.Instance) -> bool:
    """Tell if `callee` certainly evaluates to the class of `made` without a subscript.

    `callee` is not the name of a class, but an expression such as a variable.
    """
    if not needs_subscript(made.type):
        return False
    held = types.get_proper_type(chk.trial_type(callee))
    return (
        isinstance(held, types.FunctionLike)
        and held.is_type_obj()
        and bool(held.items[0].variables)
    )


def is_constructor(cls: nodes.TypeInfo, name: str) -> bool:
    """Tell if `name` is a classmethod whose result has the element type of the class it is given.

    One that takes a class is left out, as it may pass that on as `of=`.
    """
    symbol = cls.get(name)
    if not (symbol and isinstance(symbol.node, syntax.Function)):
        return False
    functions = [part.func for part in syntax.parts(symbol.node) if part.func.is_class]
    return any(map(_returns_own_swarm, functions))


def _returns_own_swarm(function: nodes.FuncDef) -> bool:
    signature = function.type
    if not isinstance(signature, types.CallableType):
        return False
    parameters = types.get_proper_types(signature.arg_types[1:])
    if any(isinstance(parameter, types.TypeType) for parameter in parameters):
        return False
    variables = get_all_type_vars(signature.ret_type)
    if any(variable.id.is_self() for variable in variables):
        return True
    result = types.get_proper_type(signature.ret_type)
    is_own_class = isinstance(result, types.Instance) and result.type is function.info
    return is_own_class and any(one.id.namespace == function.info.fullname for one in variables)
