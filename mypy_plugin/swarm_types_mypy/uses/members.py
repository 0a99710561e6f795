"""The attribute hooks: group calls, `each`, and group methods on one element."""

from mypy import nodes, types
from mypy.errorcodes import ErrorCode
from mypy.plugin import AttributeContext, CheckerPluginInterface, MethodSigContext
from mypy.typeops import get_all_type_vars

from .. import codes, fullnames
from ..internals import planting
from ..internals.checker import Checker
from ..model import elements, lookup
from ..model.registry import Registry
from . import calls, each
from .calls import GroupCall
from .hints import Hints
from .listener import Listener

Key = tuple[str, types.Type, types.Type]


class Members:
    def __init__(self, registry: Registry, hints: Hints, listener: Listener) -> None:
        self._registry = registry
        self._hints = hints
        self._listener = listener
        self._chk: Checker | None = None
        self._imported: set[str] = set()
        self._imports_late = False
        self._resolved: dict[Key, GroupCall] = {}
        self._is_projecting = False

    def forget(self) -> None:
        """Drop what was resolved, as definitions may have changed."""
        self._chk = None

    def missing(self, name: str, ctx: AttributeContext) -> types.Type:
        """Answer a lookup of the planted `name` on a class that lacks it."""
        chk, receiver = Checker(ctx.api), planting.receiver_of(ctx)
        # For a union, mypy looks the name up once more for the call, and drops the errors.
        node = ctx.context.callee if isinstance(ctx.context, nodes.CallExpr) else ctx.context
        if not isinstance(node, nodes.MemberExpr) or node.name != name or ctx.is_lvalue:
            return chk.member_without_plugin(name, receiver, ctx)
        if isinstance(receiver, types.Instance) and receiver.type.fullname == fullnames.EACH:
            return self._project(name, receiver, ctx)
        call = self._resolve(chk, (name, receiver, ctx.type), node)
        if call is None or (call.is_plain and self._is_projecting):
            answer = chk.member_without_plugin(name, receiver, ctx)
            self._hints.explain_miss(chk, name, receiver, node, self._imported_at(chk, node))
            return answer
        if call.error:
            self._fail(chk, *call.error, ctx.context)
        elif call.is_plain and node is ctx.context:
            self._listener.plain_call(chk, call, node)
        return call.type

    def _fail(self, chk: Checker, message: str, code: ErrorCode, context: nodes.Context) -> None:
        chk.fail(message, context, code=code)
        self._listener.failed_call(chk, context, code)

    def _resolve(self, chk: Checker, key: Key, node: nodes.MemberExpr) -> GroupCall | None:
        imported = self._imported_at(chk, node)
        call = self._resolved.get(key) if imported is self._imported else None
        if call is None:
            with chk.watching() as has_reported:
                call = calls.Resolver(self._registry, chk, imported, node).resolve(*key)
            if call is None:
                return None
            self._registry.build.depend(chk, call.needs, call.uses)
            is_settled = not (has_reported() or isinstance(call.type, types.AnyType))
            is_general = not get_all_type_vars(key[2])
            # The daemon needs the dependencies of each function anew.
            is_reusable = imported is self._imported and not self._registry.build.tracks_targets
            if is_settled and is_general and is_reusable:
                self._resolved[key] = call
        return call

    def _imported_at(self, chk: Checker, node: nodes.Context) -> set[str]:
        if chk != self._chk:
            self._chk, self._resolved = chk, {}
            self._imported = lookup.imported_modules(chk.tree)
            everywhere = lookup.imported_modules(chk.tree, range(2**62))
            self._imports_late = bool(self._registry.extensions) and everywhere != self._imported
        function = chk.outermost_function() if self._imports_late else None
        if function is None:
            return self._imported
        return lookup.imported_modules(chk.tree, range(function.line, node.line + 1))

    def each(self, name: str, ctx: AttributeContext) -> types.Type:
        """Answer `each(items).name`."""
        return self._project(name, ctx.type, ctx)

    def _project(self, name: str, proxy: types.Type, ctx: AttributeContext) -> types.Type:
        self._is_projecting = True
        try:
            return each.project(self._registry.build, name, proxy, ctx)
        finally:
            self._is_projecting = False

    def on_element(self, attribute: str, ctx: AttributeContext) -> types.Type:
        """Answer `fish.attribute`, where the attribute is a group method of the fish's class."""
        if self._reject_one(attribute, ctx.type, ctx.context, ctx.api) and not ctx.is_lvalue:
            return calls.ERROR
        return ctx.default_attr_type

    def overload_on_element(self, attribute: str, ctx: MethodSigContext) -> types.FunctionLike:
        """Do the same for an overloaded group method, which has no attribute hook."""
        node = ctx.context.callee if isinstance(ctx.context, nodes.CallExpr) else ctx.context
        if not self._reject_one(attribute, ctx.type, node, ctx.api):
            return ctx.default_signature
        return ctx.default_signature.copy_modified(
            arg_types=[calls.ERROR] * 2,
            arg_kinds=[nodes.ARG_STAR, nodes.ARG_STAR2],
            arg_names=[None] * 2,
            ret_type=calls.ERROR,
            variables=[],
        )

    def _reject_one(
        self, attribute: str, receiver: types.Type, node: nodes.Context, api: CheckerPluginInterface
    ) -> bool:
        # mypy also comes here to compare a class with a protocol or with its bases.
        if not (isinstance(node, nodes.MemberExpr) and node.name == attribute):
            return False
        for instance in filter(None, map(elements.instance_of, elements.members_of(receiver))):
            if found := lookup.by_attribute(self._registry, instance.type, attribute):
                message = calls.one_element(found[0].name, instance)
                self._fail(Checker(api), message, codes.INSTANCE, node)
                return True
        return False
