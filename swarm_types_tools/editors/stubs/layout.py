"""The stub's classes. Swarms inherit `GroupMethods`, and the hosts inherit `OnList` and its like.

The remaining classes are the types of attributes of those classes.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from textwrap import indent

from swarm_types_mypy.model.registry import Registry

from ..hosts import HOSTS, NAMED_TUPLE
from . import definitions, statements
from .annotations import Annotations
from .imports import Imports
from .members import Member
from .names import Names
from .placement import Placement

_OF_SWARMS = "OnCollection", "OnIterable"
_OF_TUPLES = "OnTuple", "OnSequence", *_OF_SWARMS


def source(
    members: list[Member], placements: Mapping[str, Placement], imports: Imports, registry: Registry
) -> str:
    """Return the stub. Without `placements`, it describes only swarms."""
    return _Stub(members, placements, imports).source(registry)


class _Stub:
    def __init__(
        self, members: list[Member], placements: Mapping[str, Placement], imports: Imports
    ) -> None:
        self._members = members
        self._placements = placements
        self._imports = imports
        bases = [host.base for host in [*HOSTS, NAMED_TUPLE]] if placements else []
        # In the body of a class, a group method named `list` would hide the builtin.
        self._names = Names(
            ["GroupMethods", statements.ALIAS, *bases, *(member.name for member in members)]
        )
        self._classes: list[str] = []

    def source(self, registry: Registry) -> str:
        bodies: dict[str, list[str]] = {host.base: [] for host in [*HOSTS, NAMED_TUPLE]}
        own: list[str] = []
        hidden: list[str] = []
        for member in self._members:
            name, placement = member.name, self._placements.get(member.name)
            bases = [host.base for host in placement.hosts] if placement else []
            is_inherited = any(base in _OF_SWARMS for base in bases)
            attribute = self._attribute(member) if bases or not member.is_contested else []
            for base in bases:
                bodies[base] += attribute
                if base in _OF_TUPLES:
                    bodies[NAMED_TUPLE.base].append(f"{name} = {base}.{name}")
            if not is_inherited and member.is_contested:
                # If the name were an attribute here, a container's own attribute of that name would
                # be a faulty override.
                hidden += self._getattr(member)
            elif not is_inherited:
                own += attribute
        for base, body in bodies.items():
            if body:
                self._add_class(base, body)
        inherited = [*filter(bodies.get, _OF_SWARMS), self._generic("E_co")]
        self._add_class(f"GroupMethods({', '.join(inherited)})", own + self._overloads(hidden))
        aliases = statements.alias(registry, self._names)
        head = "\n".join(["", *self._names.declarations(), *aliases])
        return "\n\n".join([head, *self._classes]) + "\n"

    def _attribute(self, member: Member) -> list[str]:
        if member.properties:
            return [self._descriptor(member)]
        methods = list(dict.fromkeys(self._methods(member, member.name, "{}")))
        placement = self._placements.get(member.name)
        if placement and placement.is_shared and len(methods) == 1:
            # When checkers judge an override, they consider the type of `self` only if the method
            # is overloaded. So we add an overload that matches nothing.
            methods.append(f"def {member.name}(self: {self._no_collection}) -> None: ...")
        return self._overloads(methods)

    @cached_property
    def _no_collection(self) -> str:
        self._add_class(name := self._names.fresh("_NoCollection"), [])
        return name

    def _methods(self, member: Member, name: str, self_form: str) -> Iterator[str]:
        for signature in member.methods:
            annotations = Annotations(self._names, self._imports)
            self_type = self_form.format(definitions.receiver(annotations, signature))
            yield definitions.method(annotations, name, self_type, signature)

    def _descriptor(self, member: Member) -> str:
        """Return an attribute whose type depends on the receiver: a property has no overloads."""
        name, top = self._names.fresh(f"_{member.name}"), self._names.imported("builtins", "object")
        getters = [
            f"def __get__(self, swarm: {receiver}, owner: {top} = ..., /) -> {result}: ..."
            for receiver, result in self._values(member)
        ]
        self._add_class(name, self._overloads(getters))
        # The most general class comes last, and its text is the likeliest to hold for all.
        texts = [
            signature.docstring
            for signature in member.methods + member.properties
            if signature.docstring
        ]
        return "\n".join([f"{member.name}: {name}", *map(definitions.docstring, texts[-1:])])

    def _getattr(self, member: Member) -> Iterator[str]:
        name = f'{self._names.imported("typing", "Literal")}["{member.name}"]'
        for receiver, result in self._values(member):
            yield f"def __getattr__(self: {receiver}, name: {name}) -> {result}: ..."

    def _values(self, member: Member) -> Iterator[tuple[str, str]]:
        """Yield each type of receiver, with the type that `receiver.name` then has."""
        for signature in member.properties:
            annotations = Annotations(self._names, self._imports)
            receiver = definitions.receiver(annotations, signature)
            yield receiver, annotations.text(signature.call.ret_type)
        if member.methods:
            name = self._names.fresh(f"_{member.name}_method")
            calls = self._overloads(list(self._methods(member, "__call__", f"{name}[{{}}]")))
            self._add_class(f"{name}({self._generic('Receiver_co')})", calls)
            receiver = self._variable("Receiver", "")
            yield receiver, f"{name}[{receiver}]"

    def _overloads(self, functions: list[str]) -> list[str]:
        distinct = list(dict.fromkeys(functions))
        if len(distinct) < 2:
            return distinct
        return [
            f"@{self._names.imported('typing', 'overload')}\n{function}" for function in distinct
        ]

    def _variable(self, name: str, arguments: str) -> str:
        kind = self._names.imported("typing_extensions", "TypeVar")
        return self._names.variable(kind, name, arguments, unlike=())

    def _generic(self, name: str) -> str:
        variable = self._variable(name, ", covariant=True")
        return f"{self._names.imported('typing', 'Generic')}[{variable}]"

    def _add_class(self, head: str, body: list[str]) -> None:
        self._classes.append(f"class {head}:\n" + indent("\n".join(body or ["..."]), "    "))
