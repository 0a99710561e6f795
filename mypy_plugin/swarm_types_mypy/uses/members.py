"""The attribute hooks for group calls and for `each`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from mypy import nodes, types
from mypy.plugin import AttributeContext
from mypy.typeops import get_all_type_vars

from .. import codes, fullnames
from ..definitions.written import Index
from ..internals import planting
from ..internals.checker import Checker
from ..model import elements
from ..model.places import Place, Places
from ..model.registry import Registry
from ..model.scope import Scope, imports_of
from . import calls, django_calls, each, hints, narrowing, timing
from .calls import GroupCall
from .listener import Listener

Key = tuple[str, types.Type, types.Type]
Hear = Callable[[GroupCall, nodes.MemberExpr], None]


class Members:
    def __init__(self, registry: Registry, index: Index, listener: Listener) -> None:
        self._registry = registry
        self._index = index
        self._listener = listener
        self._chk: Checker | None = None
        self._resolved: dict[Key, GroupCall] = {}
        self._is_projecting = False
        self._places: Places
        self._hear: Hear | None = None

    def forget(self) -> None:
        """Drop what was resolved, as definitions may have changed."""
        self._chk = None

    def missing(self, name: str, ctx: AttributeContext) -> types.Type:
        """Answer a lookup of the planted `name` on a class that lacks it."""
        chk, receiver = Checker(ctx.api), planting.receiver_of(ctx)
        node = _attribute_read(name, receiver, ctx)
        if node is None:
            return chk.member_without_plugin(name, receiver, ctx)
        if isinstance(receiver, types.Instance) and receiver.type.fullname == fullnames.EACH:
            return self._project(name, receiver, ctx)
        call = self._resolve(chk, _key(chk, node, receiver, ctx.type), node)
        if call is None:
            return calls.ERROR if self._hear else self._miss(chk, node, receiver, ctx)
        if self._hear:
            if node is ctx.context:
                self._hear(call, node)
            return call.type
        place = None
        if call.is_plain:
            place = self._places.of(node)
            # The compiler must rewrite a call on a plain collection. It cannot if the attribute is
            # not in the source, or if it is `each` that will look the name up.
            if place is None or self._is_projecting:
                return self._miss(chk, node, receiver, ctx)
        self._report(chk, call, node, ctx.context, place)
        return call.type

    def _miss(
        self,
        chk: Checker,
        node: nodes.MemberExpr,
        receiver: types.ProperType,
        ctx: AttributeContext,
    ) -> types.Type:
        """Give mypy's own answer for an attribute that is no group call, with a hint if any."""
        element = elements.element_of(chk, receiver)
        if element and elements.element_classes(chk, element):
            self._listener.group_call(chk, node)
        answer = chk.member_without_plugin(node.name, receiver, ctx)
        imported = self._scope_at(chk, node).imported
        hints.explain_miss(self._registry, self._index, chk, receiver, node, imported)
        return answer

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

    @contextmanager
    def diverted(self, hear: Hear) -> Iterator[None]:
        """Pass the block's group calls to `hear` and report nothing, as its code is only a copy."""
        self._hear = hear
        try:
            yield
        finally:
            self._hear = None

    def _resolve(self, chk: Checker, key: Key, node: nodes.MemberExpr) -> GroupCall | None:
        scope = self._scope_at(chk, node)
        is_top_level = scope is imports_of(self._registry, chk.tree).at_top_level
        call = self._resolved.get(key) if is_top_level else None
        if call is None:
            with chk.watching() as has_reported:
                resolver = calls.Resolver(self._registry, self._index, chk, scope, node)
                django = django_calls.DjangoResolver(self._registry, chk, scope.imported, resolver)
                call = django.resolve(*key)
            if call is None:
                return None
            self._registry.build.depend(chk, call.needs, call.uses)
            is_settled = not (has_reported() or isinstance(call.type, types.AnyType))
            is_general = not get_all_type_vars(key[2])
            # The daemon records dependencies for each function, so it must resolve every call.
            is_reusable = is_top_level and not self._registry.build.tracks_targets
            if is_settled and is_general and is_reusable:
                self._resolved[key] = call
        return call

    def _enter(self, chk: Checker) -> None:
        if chk != self._chk:
            self._chk, self._resolved = chk, {}
            self._places = Places(chk.tree, self._registry.build.read(chk.path))
            # A module may hold another that it does not import, through a name that is passed on.
            scope = imports_of(self._registry, chk.tree).at_top_level
            chk.depend_on([], (scope.imported | scope.doubtful) & chk.modules.keys())

    def _scope_at(self, chk: Checker, node: nodes.Expression) -> Scope:
        self._enter(chk)
        return imports_of(self._registry, chk.tree).at(node, chk.scopes())

    def each(self, name: str, ctx: AttributeContext) -> types.Type:
        """Answer `each(items).name`."""
        return self._project(name, ctx.type, ctx)

    def _project(self, name: str, proxy: types.Type, ctx: AttributeContext) -> types.Type:
        self._is_projecting = True
        try:
            return each.project(self._registry.build, name, proxy, ctx)
        finally:
            self._is_projecting = False

    def is_group_call(self, chk: Checker, element: types.Type, node: nodes.MemberExpr) -> bool:
        """Tell if `node` is a group call on `element`, whose own class has that group method.

        It is one only if `element` is also a collection of elements that have the method.
        """
        call = self._resolve(chk, (node.name, element, element), node)
        is_one = call is None or (call.error and call.error[1] is codes.INSTANCE)
        return not (is_one or self._is_projecting)

    def answer(
        self, chk: Checker, element: types.Type, whole: types.Type, node: nodes.MemberExpr
    ) -> types.Type:
        """Check a call that `is_group_call` has accepted, and return its type.

        `whole` is the type of the receiver: `element` itself, or a union that has it as a member.
        """
        call = self._resolve(chk, (node.name, element, whole), node)
        assert call
        if self._hear:
            self._hear(call, node)
        else:
            self._report(chk, call, node, node, self._places.of(node) if call.is_plain else None)
        return call.type


def _attribute_read(
    name: str, receiver: types.ProperType, ctx: AttributeContext
) -> nodes.MemberExpr | None:
    """Return the expression `receiver.name`, if mypy looks the name up in order to read that.

    An assignment is no group call, and nor is a lookup that mypy makes for some other syntax.
    """
    if ctx.is_lvalue:
        return None
    # For a union, mypy looks the name up once more for the call, and drops the errors.
    node = ctx.context.callee if isinstance(ctx.context, nodes.CallExpr) else ctx.context
    node = django_calls.member_for_super(node, receiver)
    return node if isinstance(node, nodes.MemberExpr) and node.name == name else None


def _key(chk: Checker, node: nodes.MemberExpr, receiver: types.Type, whole: types.Type) -> Key:
    """Return what to resolve for `receiver`, which is the type `whole` or an item of that union.

    Both get back an element type that they have lost to an `isinstance` test.
    """
    restored = narrowing.with_declared_elements(chk, whole, node.expr)
    if restored is whole:
        return node.name, receiver, whole
    return node.name, narrowing.with_declared_elements(chk, receiver, node.expr), restored
