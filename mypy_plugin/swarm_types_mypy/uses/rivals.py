"""Finds rivals, which are unrelated definitions of one name, on subclasses of an element type.

At run time, the imports of the calling module choose between rivals. A swarm's element type may be
any subclass of the declared one, so that choice must be right for each subclass too.
"""

from mypy import nodes
from mypy.typevars import fill_typevars_with_any

from ..internals.checker import Checker
from ..model import lookup, records
from ..model.records import Definition
from ..model.registry import Registry


def clash_below(
    registry: Registry, chk: Checker, resolved: Definition, cls: nodes.TypeInfo, imported: set[str]
) -> str | None:
    """Say for which subclass of `cls` a call would not run `resolved` or an override."""
    extensions = [
        found
        for found in registry.named(resolved.name)
        if found.is_extension and found.module in imported
    ]
    if not extensions:
        return None
    owners = filter(None, (registry.find_class(found.owner) for found in extensions))
    registry.build.depend_on_members(chk, imported)
    for below in dict.fromkeys([*owners, *_classes_in_sight(chk, imported)]):
        if below is cls or not lookup.passes_for(below, cls.fullname):
            continue
        needs = [*lookup.dependencies(below), *(f"{name}.{records.SYMBOL}" for name in imported)]
        registry.build.depend(chk, needs, [fill_typevars_with_any(below)])
        found = lookup.definitions(registry, below, resolved.name, imported)
        rivals = [one for one in found if one.is_extension]
        # An imported extension wins over a method.
        if rivals and (
            why := lookup.clash(registry, below, rivals if resolved.is_extension else found)
        ):
            return f'The element type of this receiver may be "{below.name}". {why}'
    return None


def _classes_in_sight(chk: Checker, imported: set[str]) -> list[nodes.TypeInfo]:
    """Return the classes with several bases that this module names, or its imports define."""
    classes = [
        symbol.node
        for module in sorted(imported & chk.modules.keys())
        for symbol in chk.modules[module].names.values()
        if isinstance(symbol.node, nodes.TypeInfo)
        if module in (symbol.node.module_name, chk.tree.fullname)
    ]
    return [cls for cls in classes if any(len(base.bases) > 1 for base in cls.mro)]
