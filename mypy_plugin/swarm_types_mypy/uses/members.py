"""The attribute hooks: group calls, `each`, and group methods on one element."""

from bisect import bisect_right
from dataclasses import replace
from itertools import islice

from mypy import nodes, types
from mypy.plugin import AttributeContext, CheckerPluginInterface, MethodSigContext
from mypy.typeops import get_all_type_vars, make_simplified_union

from .. import codes, fullnames
from ..internals import ending, planting, symbols
from ..internals.checker import Checker
from ..model import elements, lookup, syntax
from ..model.places import Place, Places, place_of
from ..model.registry import Registry
from . import calls, copies, each, mypyc, narrowing, timing, unvisited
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
        self._places: Places
        self._unvisited: set[Place] | None = None
        """While a copy of some code is checked: the attributes that it is checked for."""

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
        whole = narrowing.with_declared_elements(chk, ctx.type, node.expr)
        item: types.Type = receiver
        if whole is not ctx.type:
            item = narrowing.with_declared_elements(chk, receiver, node.expr)
        call = self._resolve(chk, (name, item, whole), node)
        if self._unvisited is not None:
            if call and node is ctx.context and place_of(node) in self._unvisited:
                self._report_unvisited(chk, call, node)
            return call.type if call else calls.ERROR
        place = self._places.of(node) if call and call.is_plain else None
        if call is None or (call.is_plain and (self._is_projecting or not place)):
            if elements.element_of(chk, receiver):
                self._listener.group_call(chk, node)
            answer = chk.member_without_plugin(name, receiver, ctx)
            self._hints.explain_miss(chk, name, receiver, node, self._imported_at(chk, node))
            return answer
        self._report(chk, call, node, ctx.context, place)
        return call.type

    def _report(
        self,
        chk: Checker,
        call: GroupCall,
        node: nodes.MemberExpr,
        context: nodes.Context,
        place: Place | None,
    ) -> None:
        self._listener.group_call(chk, node)
        if not call.error and (why := timing.why_too_early(chk, call, node)):
            call = replace(call, error=(why, codes.ELEMENT))
        if call.error:
            chk.fail(call.error[0], context, code=call.error[1])
        if place and node is context:
            self._listener.plain_call(chk, call, node, place)

    def at_end(self, ctx: AttributeContext) -> types.Type:
        """Once mypy has checked a module, check the group calls that it has passed over."""
        if ending.has_ended(ctx):
            chk = Checker(ctx.api)
            self._enter(chk)
            self._listener.module_checked(chk, self._registry.names)
            for part in unvisited.parts(chk, self._places, self._registry.names):
                for change in copies.Change:
                    if part.places:
                        self._check_copy(chk, part, change)
            if chk.options.mypyc:
                mypyc.keep_subscripts(chk)
        return types.NoneType()

    def _check_copy(self, chk: Checker, part: unvisited.Part, change: copies.Change) -> None:
        """Check a copy of `part`, and take from its places those that mypy has now visited."""
        function = symbols.converted(copies.function_for(chk, part, change), chk.options)
        cls = part.cls if part.is_method else None
        known = len(chk.checked())
        self._unvisited = part.places
        with chk.apart():
            self._registry.build.analyse_apart(chk, function, cls)
            chk.check_function(function, cls)
        self._unvisited = None
        new = islice(reversed(chk.checked()), len(chk.checked()) - known)
        visited = [
            place_of(node)
            for node in new
            if isinstance(node, nodes.MemberExpr) and place_of(node) in part.places
            if unvisited.is_analysed(chk, node)
        ]
        part.places.difference_update(visited)

    def _report_unvisited(self, chk: Checker, call: GroupCall, node: nodes.MemberExpr) -> None:
        if not call.is_plain:
            return
        self._listener.group_call(chk, node)
        if call.error:
            with chk.unwatched():
                chk.fail(call.error[0], node, code=call.error[1])
        self._listener.plain_call(chk, call, node, place_of(node))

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

    def _enter(self, chk: Checker) -> None:
        if chk != self._chk:
            self._chk, self._resolved = chk, {}
            self._places = Places(chk.tree, self._registry.build.read(chk.path))
            self._imported = lookup.imported_modules(chk.tree)
            everywhere = lookup.imported_modules(chk.tree, range(2**62))
            self._imports_late = bool(self._registry.extensions) and everywhere != self._imported

    def _imported_at(self, chk: Checker, node: nodes.Context) -> set[str]:
        self._enter(chk)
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
        node = ctx.context.callee if isinstance(ctx.context, nodes.CallExpr) else ctx.context
        if not ctx.is_lvalue and (call := self._on_collection(attribute, ctx.type, node, ctx.api)):
            return call.type
        if self._reject_one(attribute, ctx.type, ctx.context, ctx.api) and not ctx.is_lvalue:
            return calls.ERROR
        return ctx.default_attr_type

    def _on_collection(
        self, name: str, receiver: types.Type, node: nodes.Context, api: CheckerPluginInterface
    ) -> GroupCall | None:
        """Resolve a group call on an element that is a collection too, as a tree's node is."""
        if not (isinstance(node, nodes.MemberExpr) and node.name == name) or self._is_projecting:
            return None
        chk = Checker(api)
        members = elements.members_of(receiver)
        instances = [(one, elements.instance_of(one)) for one in members]
        found = [
            self._resolve(chk, (name, member, receiver), node)
            for member, instance in instances
            if instance and lookup.by_attribute(self._registry, instance.type, name)
        ]
        resolved = [call for call in found if call and call.definition]
        if not found or len(resolved) < len(found):
            return None
        for call in resolved:
            if self._unvisited is None:
                place = self._places.of(node) if call.is_plain else None
                self._report(chk, call, node, node, place)
            elif place_of(node) in self._unvisited:
                self._report_unvisited(chk, call, node)
        return replace(resolved[0], type=make_simplified_union([call.type for call in resolved]))

    def overload_on_element(
        self, method: nodes.OverloadedFuncDef, ctx: MethodSigContext
    ) -> types.FunctionLike:
        """Do the same for one overload of a group method, which has no attribute hook."""
        node = ctx.context.callee if isinstance(ctx.context, nodes.CallExpr) else ctx.context
        if call := self._on_collection(method.name, ctx.type, node, ctx.api):
            bound = types.get_proper_type(call.type)
            if isinstance(bound, types.FunctionLike):
                # mypy wants one signature for each. Those that the receiver rules out are gone.
                lines = [item.func.line for item in syntax.parts(method)]
                line = ctx.default_signature.line
                index = max(bisect_right(lines, line) - 1, 0)
                return bound.items[min(index, len(bound.items) - 1)]
        elif not self._reject_one(method.name, ctx.type, node, ctx.api):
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
                chk = Checker(api)
                chk.fail(calls.one_element(found[0].name, instance), node, code=codes.INSTANCE)
                self._listener.group_call(chk, node)
                return True
        return False
