"""Where a group method's name already has a meaning for some collection.

To the plugin, a group method is no attribute of a list. To an editor it is an ordinary one, which
subclasses override, `hasattr` finds and protocols match. A name must therefore stay off each class
for which that would change what the editor says of other code.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from mypy import nodes, types

from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model import elements
from swarm_types_mypy.uses.calls import is_opaque

from . import protocols
from .members import Member
from .program import Program


class Clash(NamedTuple):
    name: str
    cls: nodes.TypeInfo
    """The class that must not gain the name."""
    reason: str


def find(program: Program, members: Iterable[Member]) -> Iterator[Clash]:
    by_name = {member.name: member for member in members}
    collections = [cls for cls in program.classes if cls.get("__iter__")]
    for cls in collections:
        yield from _attributes(cls, by_name, is_own=cls.module_name in program.own)
    for tree in program.own.values():
        yield from _tests(program, tree, by_name)
        yield from _dynamic_attributes(program, tree, by_name)
    for protocol in protocols.met_by(program):
        for name, cls in protocols.new_matches(protocol, collections, by_name):
            yield Clash(name, cls, f"that would match the protocol {protocol.fullname}")


def _attributes(cls: nodes.TypeInfo, names: Container[str], *, is_own: bool) -> Iterator[Clash]:
    """Find the attributes of `cls` that a group method would hide, or that would override one."""
    fields = cls.metadata.get("namedtuple", {}).get("fields", ())  # See hosts.NAMED_TUPLE.
    for name in [name for base in cls.mro for name in base.names if name in names]:
        reason = f"{cls.fullname.partition('@')[0]} has an attribute of that name"
        yield Clash(name, cls, reason)
        if is_own and name not in fields:
            yield from (Clash(name, base.type, reason) for base in cls.bases)


def _tests(program: Program, tree: nodes.MypyFile, names: Container[str]) -> Iterator[Clash]:
    """Find each `hasattr(value, name)` whose answer an editor would think that it knows."""
    uses: dict[object, list[nodes.Expression]] = defaultdict(list)
    tests = []
    for expression in expressions_in(tree):
        uses[_variable(expression)].append(expression)
        match expression:
            case nodes.CallExpr(
                callee=nodes.RefExpr(fullname="builtins.hasattr" | "builtins.getattr"),
                args=[value, nodes.StrExpr(value=name), *_],
            ) if name in names:
                tests.append((name, value))
    for name, value in tests:
        # Another test may narrow the variable to a collection, before this one or after it.
        for use in uses[_variable(value)]:
            for instance in _plain_instances(program, use):
                yield Clash(name, instance.type, f"{tree.path}:{value.line} tests for that name")


def _variable(expression: nodes.Expression) -> object:
    return expression.node if isinstance(expression, nodes.NameExpr) else expression


def _dynamic_attributes(
    program: Program, tree: nodes.MypyFile, names: Container[str]
) -> Iterator[Clash]:
    """Find each `value.name` that `__getattr__` or an unknown base class answers."""
    for node in expressions_in(tree):
        if isinstance(node, nodes.MemberExpr) and node.name in names:
            for instance in _plain_instances(program, node.expr):
                if is_opaque(instance, node.name):
                    reason = f"{tree.path}:{node.line} uses another attribute of that name"
                    yield Clash(node.name, instance.type, reason)


def _plain_instances(program: Program, expression: nodes.Expression) -> Iterator[types.Instance]:
    typ = program.result.types.get(expression)
    for instance in map(elements.instance_of, elements.members_of(typ) if typ else ()):
        if instance and not elements.is_swarm(instance):
            yield instance
