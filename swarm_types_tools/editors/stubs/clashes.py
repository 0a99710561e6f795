"""Where a group method's name already has a meaning for some collection.

To the plugin, a group method is no attribute of a list. To an editor it is an ordinary one, which
subclasses override, `hasattr` finds and protocols match. A name must therefore stay off each class
for which that would change what the editor says of other code.
"""

from collections.abc import Iterable, Iterator, Mapping

from mypy import nodes, types
from mypy.erasetype import erase_type, erase_typevars
from mypy.subtypes import find_member, is_subtype

from swarm_types_mypy.model import elements

from ..hosts import HOSTS
from .members import Member
from .program import Program
from .survey import Clash, has_elements

Members = Mapping[str, Member]

# These classes count even if the project does not use them yet. Otherwise, on a project's first
# enum of strings, group methods would hide `name` and `value` until `stubs` ran again.
_ALWAYS_MET = {"enum.StrEnum", *(cls for host in HOSTS for cls in host.classes)}


def find(program: Program, members: Members) -> Iterator[Clash]:
    met = _met(program)
    collections = [cls for cls in met if has_elements(cls)]
    for cls in collections:
        yield from _attributes(cls, members, is_own=cls.module_name in program.own)
    yield from (clash for clash in program.survey.clashes if clash.name in members)
    for protocol in met:
        if protocol.is_protocol:
            yield from _new_matches(protocol, collections, members)


def _met(program: Program) -> list[nodes.TypeInfo]:
    """Return the classes that the project defines, then those that it imports or otherwise uses.

    Other classes do not count, or some library would clash with `close`, `render` and most other
    names.
    """
    named = {symbol.node for tree in program.own.values() for symbol in tree.names.values()}
    own = [cls for cls in program.classes if cls.module_name in program.own]
    others = [
        cls
        for cls in program.classes
        if cls in named or cls in program.survey.classes or cls.fullname in _ALWAYS_MET
    ]
    return list(dict.fromkeys(own + others))


def _attributes(cls: nodes.TypeInfo, members: Members, *, is_own: bool) -> Iterator[Clash]:
    """Find the attributes of `cls` that a group method would hide, or that would override one."""
    fields = cls.metadata.get("namedtuple", {}).get("fields", ())  # See hosts.NAMED_TUPLE.
    for name in [name for base in cls.mro for name in base.names if name in members]:
        reason = f"{cls.fullname.partition('@')[0]} has an attribute of that name"
        yield Clash(name, cls, reason)
        if is_own and name not in fields and not _is_unrelated_method(cls, members[name]):
            yield from (Clash(name, base.type, reason) for base in cls.bases)


def _is_unrelated_method(cls: nodes.TypeInfo, member: Member) -> bool:
    """Tell if `cls` defines the name as a method, and holds other elements than `member` takes.

    Checkers compare such a method only with the overloads whose `self` fits the class. None does,
    so they report no faulty override.
    """
    if member.properties or any(base.type.get(member.name) for base in cls.bases):
        return False
    node = cls.names[member.name].node
    function = node.func if isinstance(node, nodes.Decorator) else node
    held = elements.argument_for(erased(cls), "typing.Iterable")
    if not (held and isinstance(function, nodes.FuncBase)) or function.is_property:
        return False
    taken = [elements.instance_of(signature.element) for signature in member.methods]
    return all(element and not is_subtype(held, erase_type(element)) for element in taken)


def _new_matches(
    protocol: nodes.TypeInfo, collections: Iterable[nodes.TypeInfo], members: Members
) -> Iterator[Clash]:
    """Find the classes that lack only group methods to match `protocol`."""
    wanted = protocol.protocol_members
    offered = {name for name in wanted if name in members and _fits(members[name], protocol)}
    reason = f"they would then match the protocol {protocol.fullname.partition('@')[0]}"
    for cls in collections if offered else ():
        lacking = [name for name in wanted if not cls.get(name)]
        if offered.issuperset(lacking):
            yield from (Clash(name, cls, reason) for name in lacking)


def _fits(member: Member, protocol: nodes.TypeInfo) -> bool:
    wanted = find_member(member.name, erased(protocol), erased(protocol))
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


def erased(cls: nodes.TypeInfo) -> types.Instance:
    """Return `cls[Any]`, with as many arguments as it takes."""
    instance = erase_type(types.Instance(cls, []))
    assert isinstance(instance, types.Instance)
    return instance
