"""The type of `each(items).name`: that of the element's method, but returning a list."""

from mypy import errorcodes, nodes, types
from mypy.plugin import AttributeContext
from mypy.typeops import make_simplified_union

from .. import fullnames
from ..internals.build import Build
from ..internals.checker import Checker
from ..model import binding, elements

Signatures = list[types.CallableType]


def project(build: Build, name: str, proxy: types.Type, ctx: AttributeContext) -> types.Type:
    chk = Checker(ctx.api)
    element = _element_type(proxy)
    member = chk.member(name, element, ctx.context)
    needs = [f"{base.fullname}.{name}" for owner in _instances(element) for base in owner.type.mro]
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
    shared = _shared_result(overloads)
    return make_simplified_union([_projected(chk, signatures, shared) for signatures in overloads])


def _instances(typ: types.Type) -> list[types.Instance]:
    """Return the instance type of each member of `typ` that has one."""
    found = map(elements.instance_of, elements.members_of(typ))
    return [instance for instance in found if instance]


def _element_type(proxy: types.Type) -> types.Type:
    """Return the element type of what `each(items)` gives, which may be a union of proxies."""
    declared = [elements.argument_for(instance, fullnames.EACH) for instance in _instances(proxy)]
    return make_simplified_union([element for element in declared if element])


def _shared_result(overloads: list[Signatures]) -> types.Type | None:
    """Return the union of the results of some methods, given the signatures of each.

    If the element type is a union, the one list holds results of each member's method. There is no
    answer if a method is overloaded or generic, as its result then depends on the arguments.
    """
    results = []
    for first, *others in overloads:
        if others or first.variables:
            return None
        results.append(first.ret_type)
    return make_simplified_union(results)


def _projected(chk: Checker, signatures: Signatures, shared: types.Type | None) -> types.Type:
    """Return a method that gives a list of `shared`, or else of its own results."""
    listing = [_listing(chk, method, shared or method.ret_type) for method in signatures]
    return listing[0] if len(listing) == 1 else types.Overloaded(listing)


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
