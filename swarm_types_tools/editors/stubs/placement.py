"""Choose the hosts of each group method: the most general ones that it accepts without a clash."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mypy import nodes
from mypy.lookup import lookup_fully_qualified
from mypy.subtypes import is_subtype

from swarm_types_mypy.model import elements

from ..hosts import HOSTS, LAZY_ITERATOR, Host
from . import clashes
from .members import Member
from .program import Program


class Placement(NamedTuple):
    hosts: list[Host]
    """Those that get the name. Others inherit it from these."""
    lacking: list[Host]
    """The hosts that the method accepts, but that do not get it because of a clash."""
    reasons: list[str]
    """The clashes, with those first that affect the most hosts."""
    is_shared: bool
    """Whether some collection has the name in another meaning, even if no host loses it."""


def place(program: Program, members: list[Member]) -> dict[str, Placement]:
    hosts = _Hosts(program)
    barred: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for clash in clashes.find(program, {member.name: member for member in members}):
        barred[clash.name][clash.reason].update(hosts.showing(clash.name, clash.cls))
    return {member.name: hosts.place(member, barred[member.name]) for member in members}


class _Hosts:
    """The hosts as mypy knows them. Each is named by its base."""

    def __init__(self, program: Program) -> None:
        self._bases = {cls: host.base for host in HOSTS for cls in host.classes}
        self._classes: dict[str, nodes.TypeInfo] = {}
        for host in HOSTS:
            symbol = lookup_fully_qualified(host.classes[0], program.result.trees)
            if symbol and isinstance(symbol.node, nodes.TypeInfo):  # A library may be unused.
                self._classes[host.base] = symbol.node

    def showing(self, name: str, cls: nodes.TypeInfo) -> list[str]:
        """Return the hosts whose group method `name` an editor would find on `cls`."""
        unhidden = takewhile(lambda base: name not in base.names, cls.mro)
        return [self._bases[base.fullname] for base in unhidden if base.fullname in self._bases]

    def place(self, member: Member, barred: dict[str, set[str]]) -> Placement:
        name = member.name
        wanted = {base for base in self._receivers(member) if not self._classes[base].get(name)}
        lacking = wanted & set().union(*barred.values())
        free = wanted - lacking
        topmost = {base for base in free if free.isdisjoint(self._above(name, base))}
        reasons = [reason for reason in barred if barred[reason] & lacking]
        reasons.sort(key=lambda reason: -len(barred[reason] & lacking))
        return Placement(_in_order(topmost), _in_order(lacking), reasons, bool(barred))

    def _above(self, name: str, base: str) -> list[str]:
        """Return the hosts from which the host `base` would inherit `name`."""
        return [] if base == LAZY_ITERATOR.base else self.showing(name, self._classes[base])[1:]

    def _receivers(self, member: Member) -> Iterator[str]:
        """Yield each host that `member` accepts as its receiver, itself or through a subclass."""
        for signature in member.methods + member.properties:
            receiver = signature.receiver or clashes.erased(self._classes["OnCollection"])
            for instance in filter(None, map(elements.instance_of, elements.members_of(receiver))):
                for base, cls in self._classes.items():
                    if is_subtype(clashes.erased(cls), clashes.erased(instance.type)):
                        yield base
                if not elements.is_swarm(instance):
                    yield from self.showing(member.name, instance.type)[:1]


def _in_order(bases: set[str]) -> list[Host]:
    return [host for host in HOSTS if host.base in bases]
