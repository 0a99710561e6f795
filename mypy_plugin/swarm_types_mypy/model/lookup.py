"""Which group method a name means for an element type.

`swarm_types._lookup` is the same lookup over classes.
"""

from collections.abc import Container
from itertools import pairwise

from mypy import nodes

from . import elements, records
from .records import Definition
from .registry import Registry


def lineage(registry: Registry, cls: nodes.TypeInfo) -> list[nodes.TypeInfo]:
    """Return the MRO of `cls`. For a number, the classes it is promoted to precede `object`."""
    promoted = [registry.builtin(name) for name in elements.promotions(cls)]
    return [*cls.mro[:-1], *promoted, cls.mro[-1]] if promoted else cls.mro


def passes_for(cls: nodes.TypeInfo, base: str) -> bool:
    """Tell if the class with the full name `base` is in the lineage of `cls`."""
    return cls.has_base(base) or base in (f"builtins.{name}" for name in elements.promotions(cls))


def definitions(
    registry: Registry, element: nodes.TypeInfo, name: str, imported: Container[str]
) -> list[Definition]:
    """Return the definitions of `name` along the lineage of `element`, the nearest first.

    An extension counts if its module is `imported`.
    """
    return [
        found
        for base in lineage(registry, element)
        for found in registry.own(base).get(name, ())
        if not found.is_extension or (found.module in imported and found.module in registry.modules)
    ]


def names(registry: Registry, element: nodes.TypeInfo) -> list[str]:
    """Return, sorted, the names that have a definition along the lineage of `element`."""
    return sorted({name for base in lineage(registry, element) for name in registry.own(base)})


def clash(registry: Registry, element: nodes.TypeInfo, found: list[Definition]) -> str | None:
    """Say why `found`, the definitions of one name for `element`, are not one family."""
    for new, old in pairwise(found):
        both_extend = old.is_extension and new.is_extension
        if family(registry, old) != family(registry, new):
            fix = "overrides= or another name=" if both_extend else "another name="
            return (
                f'Group method "{new.name}" of "{element.name}" has two unrelated definitions, '
                f'"{old.label}" and "{new.label}"; give one {fix}'
            )
        if both_extend and old.owner == new.owner:
            return (
                f'Group method "{new.name}" of "{records.short(new.owner)}" has two overrides, '
                f'"{old.label}" and "{new.label}"; remove one'
            )
        if old.is_property != new.is_property:
            return _changes_kind(new, old)
    return None


def _changes_kind(new: Definition, old: Definition) -> str:
    if new.takes_options:
        return f'"{new.label}" must keep property={old.is_property} from "{old.label}"'
    kind = "property" if old.is_property else "method"
    return f'"{new.label}" overrides the group {kind} "{old.label}"; mark it @group{kind}'


def family(registry: Registry, definition: Definition) -> str:
    """Return a key that a definition shares with its overrides, and with no rival definition."""
    if not definition.is_extension:
        return definition.attribute
    return overridden(registry, definition)[-1].fullname


def overridden(registry: Registry, definition: Definition) -> list[Definition]:
    """Return `definition`, then the extension that it overrides, and so on."""
    chain = [definition]
    while (above := registry.extensions.get(chain[-1].overrides or "")) and above not in chain:
        chain.append(above)
    return chain


def by_attribute(registry: Registry, cls: nodes.TypeInfo, attribute: str) -> list[Definition]:
    """Return the group methods along the MRO of `cls` that are written `def attribute`."""
    return [found for base in cls.mro if (found := registry.method(base, attribute)) is not None]


def overloaded(registry: Registry, cls: nodes.TypeInfo) -> set[str]:
    """Return the attributes of `cls` that are or override a group method, and are overloaded."""
    attributes = {
        found.attribute
        for base in cls.mro
        for definitions in registry.own(base).values()
        for found in definitions
        if not found.is_extension
    }
    return {name for name in attributes if is_overloaded(cls, name)}


def is_overloaded(cls: nodes.TypeInfo, attribute: str) -> bool:
    symbol = cls.get(attribute)
    return symbol is not None and isinstance(symbol.node, nodes.OverloadedFuncDef)


def dependencies(element: nodes.TypeInfo) -> list[str]:
    """Return the names on which every lookup for `element` depends."""
    return [
        name
        for base in element.mro
        for name in (base.fullname, f"{base.module_name}.{records.SYMBOL}")
    ]
