"""Finds a generic swarm class that is called indirectly, and so without its subscript.

Examples are `field(default_factory=SwarmList)`, and a call of a variable that holds the class.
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

_TYPE = "builtins.type"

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
    is_generic = cls.has_base(fullnames.SWARM) and bool(elements.element_parameters(cls))
    return is_generic and not cls.get(fullnames.LATE_ELEMENT_TYPE)


def is_bare_class(chk: Checker, callee: nodes.Expression, made: types.Instance) -> bool:
    """Tell if `callee` certainly evaluates to the class of `made` without a subscript.

    `callee` is not the name of a class, but an expression such as a variable or `type(shoal)`.
    """
    if not needs_subscript(made.type):
        return False
    held = types.get_proper_type(chk.trial_type(callee))
    if isinstance(held, types.FunctionLike) and held.is_type_obj() and held.items[0].variables:
        return True
    # `type(swarm)` keeps the element type of our own swarms, as each element type has its own
    # class. It loses that of a user's generic container. But where the type is still a variable,
    # the instance may be of a subclass that fixes it, so we allow the call.
    is_users = not fullnames.is_ours(made.type.module_name)
    is_class_of = isinstance(callee, nodes.CallExpr) and syntax.decorator_name(callee) == _TYPE
    is_class_of |= isinstance(callee, nodes.MemberExpr) and callee.name == "__class__"
    return is_users and is_class_of and not get_all_type_vars(made)
