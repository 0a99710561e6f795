"""Resolves a group call on a Django manager, or on a query set whose rows may not be models."""

from mypy import nodes, types
from mypy.subtypes import is_subtype

from .. import codes, fullnames
from ..internals.checker import Checker
from ..model import elements, lookup, managers
from ..model.registry import Registry
from .calls import GroupCall, Resolver, subject


class DjangoResolver:
    """Finds the receiver that a call really has, and leaves the rest to `resolver`."""

    def __init__(
        self, registry: Registry, chk: Checker, imported: set[str], resolver: Resolver
    ) -> None:
        self._registry = registry
        self._chk = chk
        self._imported = imported
        self._resolver = resolver

    def resolve(self, name: str, receiver: types.Type, whole: types.Type) -> GroupCall | None:
        if not managers.are_typed(self._registry):
            return self._resolver.resolve(name, receiver, whole)
        if query_set := managers.query_set_of(self._chk, receiver):
            return self._through_manager(name, query_set)
        members = elements.members_of(whole)
        whole = types.UnionType.make_union([self._serving(name, one) for one in members])
        receiver = self._serving(name, receiver)
        call = self._resolver.resolve(name, receiver, whole)
        if call and call.error and call.error[1] is codes.CONTAINER and _of_values(receiver):
            fix = 'if it does not read the rows as models, let it take a "SwarmQuerySet[Self, Any]"'
            call.error = f"{call.error[0]}; {fix}", codes.CONTAINER
        return call

    def _through_manager(self, name: str, query_set: types.Instance) -> GroupCall | None:
        if query_set.type.get(name):
            return None
        call = self._resolver.resolve(name, query_set, query_set)
        if call and call.cls and call.definition and not call.error:
            call.uses.append(query_set)
            found = lookup.definitions(self._registry, call.cls, name, self._imported)
            if why := managers.why_withheld(self._registry, call.cls, found or [call.definition]):
                message = f"{subject(call)} is {why}, so a manager lacks it; write .all().{name}"
                call.error = message, codes.CONTAINER
        return call

    def _serving(self, name: str, receiver: types.Type) -> types.Type:
        """Return `receiver`, or the plain collection of its values if its model lacks `name`."""
        plain = _of_values(receiver)
        if plain is None:
            return receiver
        models = elements.element_classes(self._chk, plain.args[0])
        found = (
            lookup.definitions(self._registry, one.type, name, self._imported) for one in models
        )
        return receiver if any(found) else plain


def _of_values(receiver: types.Type) -> types.Instance | None:
    """Return `receiver` as a plain `QuerySet`, if it is a swarm whose rows are not its models."""
    rows = elements.instance_of(receiver)
    if rows is None or not rows.type.has_base(fullnames.QUERY_SET):
        return None
    plain = managers.as_base(rows, fullnames.PLAIN_QUERY_SET)
    model, row = plain.args
    return None if is_subtype(row, model) else plain


def member_for_super(node: nodes.Context, receiver: types.Type) -> nodes.Context:
    """Return `self.name` in place of `super().name`, in a manager or a `SwarmQuerySet`.

    mypy asks only if no base has the name. At run time, the last base then has the group method.
    """
    instance = elements.instance_of(receiver)
    bases = fullnames.BASE_MANAGER, fullnames.QUERY_SET
    if not (
        isinstance(node, nodes.SuperExpr) and instance and any(map(instance.type.has_base, bases))
    ):
        return node
    member = nodes.MemberExpr(nodes.TempNode(receiver), node.name)
    member.set_line(node)
    return member
