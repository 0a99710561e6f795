"""For each name that a swarm may answer to, its signatures, the most specific class first."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from mypy import nodes

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import lookup, structure
from swarm_types_mypy.model.records import Definition
from swarm_types_mypy.model.registry import Registry
from swarm_types_mypy.model.structure import Shape

from . import signatures, statements
from .imports import Imports
from .program import Program
from .signatures import Signature

_Target = tuple[Shape, Definition, nodes.SymbolNode]


class Member(NamedTuple):
    name: str
    methods: list[Signature]
    properties: list[Signature]
    """Unrelated classes may use one name for a method and for a property."""
    is_contested: bool
    """Whether some class of swarms has an attribute of this name."""


def collect(program: Program, imports: Imports) -> list[Member]:
    registry, classes = program.registry, program.classes
    swarms = [cls for cls in classes if cls.has_base(fullnames.LAZY_SWARM)]
    contested = {name for cls in swarms for base in cls.mro for name in base.names}
    if not registry.has_chainables:
        classes = [cls for cls in classes if cls.fullname != fullnames.CHAINABLE]
    classes = sorted(classes, key=lambda cls: _subclasses_first(registry, cls, imports))
    found: dict[str, Member] = {}
    # Structural extensions come last, as an extension of a class may override one.
    for shape, definition, node in [*_of_classes(registry, classes), *_structural(registry)]:
        name = definition.name
        member = found.setdefault(name, Member(name, [], [], name in contested))
        kind = member.properties if definition.is_property else member.methods
        for signature in signatures.for_shape(shape, definition, node, imports):
            kind.append(statements.with_plain_statements(registry, signature))
    return [found[name] for name in sorted(found)]


def _of_classes(registry: Registry, classes: list[nodes.TypeInfo]) -> Iterator[_Target]:
    """Yield what each class runs, unless the signatures for its bases say that already."""
    for cls in classes:
        for name in lookup.names(registry, cls):
            inherited = {_targets(registry, base, name) for base in _bases(registry, cls)} - {()}
            targets = _targets(registry, cls, name)
            for definition, node in targets:
                if inherited != {targets} or signatures.varies_by_subclass(definition, node):
                    yield Shape((cls,)), definition, node


def _structural(registry: Registry) -> Iterator[_Target]:
    for extension in chain.from_iterable(registry.structural.values()):
        if node := registry.modules[extension.module].names[extension.attribute].node:
            yield structure.shape_of(registry, extension), extension, node


def _bases(registry: Registry, cls: nodes.TypeInfo) -> list[nodes.TypeInfo]:
    """Return the direct bases of `cls`. The base of `int` is `float`, as checkers promote it."""
    if cls.fullname in ("builtins.int", "builtins.float"):
        return lookup.lineage(registry, cls)[1:2]
    return [base.type for base in cls.bases]


def _subclasses_first(
    registry: Registry, cls: nodes.TypeInfo, imports: Imports
) -> tuple[object, ...]:
    depth = len(lookup.lineage(registry, cls))
    # A class that the stub cannot import is written as its base. It must not come before that base,
    # whose overloads it would hide.
    if not imports.find(cls):
        return 1, -depth, cls.module_name, cls.defn.line
    return 0, -depth, cls.fullname


def _targets(
    registry: Registry, cls: nodes.TypeInfo, name: str
) -> tuple[tuple[Definition, nodes.SymbolNode], ...]:
    """Return what `name` runs for `cls`. There are several if modules have rival extensions."""
    found = lookup.definitions(registry, cls, name, imported=registry.modules)
    targets = []
    for definition in found:
        # A method is looked up on `cls`, not on the definition's class, as an override may leave
        # the mark off.
        scope = registry.modules[definition.module].names if definition.is_extension else cls
        symbol = scope.get(definition.attribute)
        if symbol and symbol.node and definition.owner == found[0].owner:
            targets.append((definition, symbol.node))
    return tuple(targets)
