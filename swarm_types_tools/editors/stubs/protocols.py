"""The protocols that a collection would come to match, if it had the group methods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mypy import nodes, types
from mypy.erasetype import erase_typevars
from mypy.lookup import lookup_fully_qualified
from mypy.subtypes import find_member, is_subtype
from mypy.typevars import fill_typevars_with_any

from swarm_types_mypy.internals.symbols import expressions_in

from .members import Member
from .program import Program


def met_by(program: Program) -> list[nodes.TypeInfo]:
    """Return the protocols that the project names, or that occur in the types of its code.

    Others do not count, or the standard library would take `close` and `write` from everyone.
    """
    met: set[object] = {cls for cls in program.classes if cls.module_name in program.own}
    pending: list[types.Type | None] = []
    for tree in program.own.values():
        met.update(symbol.node for symbol in tree.names.values())
        pending += map(program.result.types.get, expressions_in(tree))
    seen: dict[int, types.Type] = {}  # It keeps each type alive, and so its `id` unique.
    while pending:
        if (typ := pending.pop()) and id(typ) not in seen:
            seen[id(typ)] = typ
            pending += _parts(typ, program.result.trees)
    met.update(typ.type for typ in seen.values() if isinstance(typ, types.Instance))
    return [cls for cls in program.classes if cls.is_protocol and cls in met]


def _parts(typ: types.Type, trees: dict[str, nodes.MypyFile]) -> Sequence[types.Type | None]:
    match typ:
        case types.TypeAliasType() if typ.alias:
            return [typ.alias.target, *typ.args]
        case types.Instance():
            return typ.args
        case types.UnionType() | types.TupleType() | types.Overloaded():
            return typ.items
        case types.TypeVarType():
            return [typ.upper_bound]
        case types.CallableType():
            # Of an overloaded function, a call records only the overload that it has matched.
            whole = typ.definition and lookup_fully_qualified(typ.definition.fullname, trees)
            return [*typ.arg_types, typ.ret_type, whole.type if whole else None]
    return []


def new_matches(
    protocol: nodes.TypeInfo, collections: Iterable[nodes.TypeInfo], members: Mapping[str, Member]
) -> Iterator[tuple[str, nodes.TypeInfo]]:
    """Yield each class that lacks only group methods to match `protocol`, with their names."""
    wanted = protocol.protocol_members
    offered = {name for name in wanted if name in members and _fits(members[name], protocol)}
    for cls in collections if offered else ():
        lacking = [name for name in wanted if not cls.get(name)]
        if offered.issuperset(lacking):
            yield from ((name, cls) for name in lacking)


def _fits(member: Member, protocol: nodes.TypeInfo) -> bool:
    instance = fill_typevars_with_any(protocol)
    assert isinstance(instance, types.Instance)
    wanted = find_member(member.name, instance, instance)
    if wanted is None or protocol.runtime_protocol:  # `isinstance` goes by the name alone.
        return True
    offered = [
        *(signature.call for signature in member.methods),
        *(signature.call.ret_type for signature in member.properties),
    ]
    return any(
        is_subtype(erase_typevars(typ), erase_typevars(wanted), ignore_pos_arg_names=True)
        for typ in offered
    )
