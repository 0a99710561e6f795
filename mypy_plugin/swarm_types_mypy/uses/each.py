"""The type of `each(items).name`: that of the element's method, but returning a list."""

from mypy import errorcodes, nodes, types
from mypy.plugin import AttributeContext
from mypy.typeops import make_simplified_union

from .. import fullnames
from ..internals.build import Build
from ..internals.checker import Checker
from ..model import binding, elements


def project(build: Build, name: str, proxy: types.Type, ctx: AttributeContext) -> types.Type:
    chk = Checker(ctx.api)
    proxies = filter(None, map(elements.instance_of, elements.members_of(proxy)))
    declared = [
        found for instance in proxies if (found := elements.argument_for(instance, fullnames.EACH))
    ]
    element = make_simplified_union(declared)
    member = chk.member(name, element, ctx.context)
    owners = filter(None, map(elements.instance_of, elements.members_of(element)))
    needs = [f"{base.fullname}.{name}" for owner in owners for base in owner.type.mro]
    build.depend(chk, needs, [element, member])

    methods = elements.members_of(member)
    if any(isinstance(method, types.AnyType | types.UninhabitedType) for method in methods):
        return _any_method(chk)
    overloads = [binding.signatures(chk, method, ctx.context) for method in methods]
    if not all(overloads):
        chk.fail(
            f'each() calls methods, and "{name}" of {chk.format(element)} is data; '
            f"write [item.{name} for item in items]",
            ctx.context,
            code=errorcodes.OPERATOR,
        )
        return types.AnyType(types.TypeOfAny.from_error)
    # If the element type is a union, the one list holds results of each member's method.
    is_simple = all(len(items) == 1 and not items[0].variables for items in overloads)
    shared = (
        make_simplified_union([items[0].ret_type for items in overloads]) if is_simple else None
    )
    projected = [
        [_listing(chk, item, shared or item.ret_type) for item in items] for items in overloads
    ]
    return make_simplified_union(
        [items[0] if len(items) == 1 else types.Overloaded(items) for items in projected]
    )


def _listing(chk: Checker, method: types.CallableType, result: types.Type) -> types.CallableType:
    return method.copy_modified(
        ret_type=chk.instance("builtins.list", result),
        fallback=chk.instance("builtins.function"),
        definition=None,
        type_guard=None,
        type_is=None,
    )


def _any_method(chk: Checker) -> types.CallableType:
    anything = types.AnyType(types.TypeOfAny.special_form)
    return types.CallableType(
        [anything, anything],
        [nodes.ARG_STAR, nodes.ARG_STAR2],
        [None, None],
        chk.instance("builtins.list", anything),
        chk.instance("builtins.function"),
        is_ellipsis_args=True,
    )
