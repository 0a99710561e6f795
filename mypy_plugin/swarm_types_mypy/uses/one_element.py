"""A group method's name on an instance of its own class, where Python finds the classmethod.

That is an error, unless the instance is a collection of such elements too, as a tree's node is.
"""

from collections import defaultdict

from mypy import nodes, types
from mypy.plugin import AttributeContext, CheckerPluginInterface, MethodSigContext
from mypy.typeops import make_simplified_union

from .. import codes
from ..internals.checker import Checker
from ..model import elements, lookup, syntax
from ..model.registry import Registry
from . import calls
from .listener import Listener
from .members import Members


class OneElement:
    def __init__(self, registry: Registry, members: Members, listener: Listener) -> None:
        self._registry = registry
        self._members = members
        self._listener = listener
        self._called: dict[str, set[nodes.Context]] = defaultdict(set)
        """For each module that is being checked, where it calls an overloaded group method."""

    def attribute(self, name: str, ctx: AttributeContext) -> types.Type:
        """Answer `fish.name`."""
        if not ctx.is_lvalue and (found := self._group_call(name, ctx.type, ctx.context, ctx.api)):
            return found
        if self._reject(name, ctx.type, ctx.context, ctx.api) and not ctx.is_lvalue:
            return calls.ERROR
        return ctx.default_attr_type

    def overload(
        self, method: nodes.OverloadedFuncDef, ctx: MethodSigContext
    ) -> types.FunctionLike:
        """Answer `fish.name(...)` for one overload: mypy runs no attribute hook for overloads."""
        node = _member(ctx.context)
        self._called[Checker(ctx.api).tree.fullname].add(node)
        if found := self._group_call(method.name, ctx.type, node, ctx.api):
            bound = types.get_proper_type(found)
            if isinstance(bound, types.FunctionLike):
                # mypy calls this hook once for each overload, and wants one signature back. `bound`
                # lacks the overloads that do not fit the receiver, so it may be shorter; then its
                # last one is repeated.
                written = ctx.default_signature.definition
                is_this = [written in (part, part.func) for part in syntax.parts(method)]
                return bound.items[min([*is_this, True].index(True), len(bound.items) - 1)]
        elif not self._reject(method.name, ctx.type, node, ctx.api):
            return ctx.default_signature
        return ctx.default_signature.copy_modified(
            arg_types=[calls.ERROR] * 2,
            arg_kinds=[nodes.ARG_STAR, nodes.ARG_STAR2],
            arg_names=[None] * 2,
            ret_type=calls.ERROR,
            variables=[],
        )

    def may_have_references(self, tree: nodes.MypyFile) -> bool:
        """Tell if `check_references` may find anything in `tree`."""
        registry = self._registry
        # An edit may overload any method, and the daemon checks no function that is added later.
        names = registry.attributes if registry.build.is_daemon else registry.overloaded
        source = registry.build.read(tree.path) if names else b""
        return any(not name.isascii() or name.encode() in source for name in names)

    def check_references(self, chk: Checker) -> None:
        """Reject the uses of an overloaded group method that `overload` could not correct.

        mypy runs no hook if the method is not called, or if the receiver is a type variable. It
        then takes the attribute for the classmethod, although at run time it is a group call.
        """
        checked, names = chk.checked(), self._registry.overloaded
        called = self._called.pop(chk.tree.fullname, ())
        named = (one for one in checked if type(one) is nodes.MemberExpr and one.name in names)
        for node in [one for one in named if one not in called and one.expr in checked]:
            for member, cls in self._elements(node.name, checked[node.expr]):
                is_overloaded = lookup.is_overloaded(cls, node.name)
                if is_overloaded and self._members.is_group_call(chk, member, node):
                    message = (
                        f'Group method "{node.name}" is overloaded and "{cls.name}" is both an '
                        "element and a collection, so mypy can check only a direct call on a "
                        f'receiver declared as "{cls.name}"; write such a call, or wrap the '
                        "receiver in a Swarm"
                    )
                    chk.fail(message, node, code=codes.INSTANCE)

    def _elements(self, name: str, receiver: types.Type) -> list[tuple[types.Type, nodes.TypeInfo]]:
        """Return the members of `receiver` whose class has a group method written `def name`."""
        whole = types.get_proper_type(receiver)
        if isinstance(whole, types.TypeVarType) and not elements.instance_of(whole):
            receiver = whole.upper_bound
        return [
            (member, instance.type)
            for member in elements.members_of(receiver)
            if (instance := elements.instance_of(member))
            and lookup.by_attribute(self._registry, instance.type, name)
        ]

    def _group_call(
        self, name: str, receiver: types.Type, context: nodes.Context, api: CheckerPluginInterface
    ) -> types.Type | None:
        chk, node = Checker(api), _member(context)
        if not (isinstance(node, nodes.MemberExpr) and node.name == name):
            return None
        found = [member for member, _ in self._elements(name, receiver)]
        if not (found and all(self._members.is_group_call(chk, one, node) for one in found)):
            return None
        return make_simplified_union(
            [self._members.answer(chk, one, receiver, node) for one in found]
        )

    def _reject(
        self, name: str, receiver: types.Type, node: nodes.Context, api: CheckerPluginInterface
    ) -> bool:
        # mypy also comes here to compare a class with a protocol or with its bases.
        if not (isinstance(node, nodes.MemberExpr) and node.name == name):
            return False
        for _, cls in self._elements(name, receiver):
            chk, found = Checker(api), lookup.by_attribute(self._registry, cls, name)[0]
            chk.fail(calls.one_element(found.name, cls), node, code=codes.INSTANCE)
            self._listener.group_call(chk, node)
            return True
        return False


def _member(context: nodes.Context) -> nodes.Context:
    return context.callee if isinstance(context, nodes.CallExpr) else context
