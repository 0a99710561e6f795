"""For each name that a swarm may answer to, its signatures, the most specific class first."""

from typing import NamedTuple

from mypy import nodes

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import lookup
from swarm_types_mypy.model.records import Definition
from swarm_types_mypy.model.registry import Registry

from . import signatures
from .imports import Imports
from .program import Program
from .signatures import Signature


class Member(NamedTuple):
    name: str
    methods: list[Signature]
    properties: list[Signature]
    """Unrelated classes may use one name for a method and for a property."""
    is_contested: bool
    """Whether some subclass of `Swarm` has an attribute of this name."""


def collect(program: Program, imports: Imports) -> list[Member]:
    registry, classes = program.registry, program.classes
    swarms = [cls for cls in classes if cls.has_base(fullnames.SWARM)]
    contested = {name for cls in swarms for base in cls.mro for name in base.names}
    if not registry.has_chainables:
        classes = [cls for cls in classes if cls.fullname != fullnames.CHAINABLE]
    found: dict[str, Member] = {}
    for cls in sorted(classes, key=lambda cls: _subclasses_first(cls, imports)):
        for name in lookup.names(registry, cls):
            member = found.setdefault(name, Member(name, [], [], name in contested))
            inherited = {_targets(registry, base.type, name) for base in cls.bases} - {()}
            targets = _targets(registry, cls, name)
            for definition, node in targets:
                if inherited != {targets} or signatures.varies_by_subclass(definition, node):
                    kind = member.properties if definition.is_property else member.methods
                    kind += signatures.for_class(cls, definition, node, imports)
    return [found[name] for name in sorted(found)]


def _subclasses_first(cls: nodes.TypeInfo, imports: Imports) -> tuple[object, ...]:
    # A class that the stub cannot import passes for its base, so it must not come before that.
    if not imports.find(cls):
        return 1, -len(cls.mro), cls.module_name, cls.defn.line
    return 0, -len(cls.mro), cls.fullname


def _targets(
    registry: Registry, cls: nodes.TypeInfo, name: str
) -> tuple[tuple[Definition, nodes.SymbolNode], ...]:
    """Return what `name` runs for `cls`: several only if modules extend a class alike."""
    found = lookup.definitions(registry, cls, name, imported=registry.modules)
    targets = []
    for definition in found:
        # On `cls`, not on the definition's class, as an override may leave @group off.
        scope = registry.modules[definition.module].names if definition.is_extension else cls
        symbol = scope.get(definition.attribute)
        if symbol and symbol.node and definition.owner == found[0].owner:
            targets.append((definition, symbol.node))
    return tuple(targets)
