"""Finds clashes: definitions of one name that apply to one class, but are not one family.

A family is a definition and its overrides. A clash can arise at a new definition, in a class with
several bases, or in a module that imports both definitions. Those of structural extensions need
types, and are found in `overlaps`.
"""

from collections.abc import Iterator

from mypy import nodes

from ..model import lookup
from ..model.records import Definition
from ..model.registry import Registry
from ..model.scope import Imports


def clash_at_definition(
    registry: Registry, new: Definition, owner: nodes.TypeInfo, imported: set[str]
) -> str | None:
    """Say how `new` clashes with a definition that its module can see, if it does."""
    if new.shape:
        return None
    for old in [] if new.is_extension else lookup.by_attribute(registry, owner, new.attribute):
        if old.name != new.name:
            return f'"{new.label}" must keep name="{old.name}" from "{old.label}"'
    found = lookup.definitions(registry, owner, new.name, imported)
    # If one module defines a name twice for one class, only the second definition gets the error,
    # as at run time.
    twins = [old for old in found if (old.owner, old.module) == (new.owner, new.module)]
    if len(twins) > 1:
        twins.sort(key=registry.record(new.module).definitions.index)
    skipped = twins[twins.index(new) :] if new in twins else []
    above = lookup.clash(registry, owner, [new, *(old for old in found if old not in skipped)])
    return above or _clash_below(registry, new, imported - {new.module})


def _clash_below(registry: Registry, new: Definition, modules: set[str]) -> str | None:
    """Say how the extension `new` clashes with what `modules` define for a subclass, if it does."""
    for old in registry.named(new.name) if new.is_extension and not new.shape else ():
        cls = registry.find_class(old.owner) if old.module in modules and not old.shape else None
        is_below = cls and lookup.passes_for(cls, new.owner)
        if cls and is_below and (why := lookup.clash(registry, cls, [old, new])):
            return why
    return None


def clashes_between_imports(
    registry: Registry, tree: nodes.MypyFile, imports: Imports
) -> Iterator[tuple[str, nodes.Context]]:
    """Yield each clash between two modules that `tree` imports, with the later of the imports."""
    before: set[str] = set()
    earlier: list[Definition] = []
    for statement, scope in imports.by_statement() if registry.extensions else ():
        for module in sorted(scope.imported - before - {tree.fullname}):
            defined = registry.record(module).definitions
            names = {new.name for new in defined}
            added = [new for new in defined if new.is_extension]
            found = [_clash_below(registry, new, before) for new in added]
            found += [_clash_below(registry, old, {module}) for old in earlier if old.name in names]
            if why := next(filter(None, found), None):
                yield why, statement
            before.add(module)
            earlier += added


def clashes_between_bases(
    registry: Registry, cls: nodes.TypeInfo, imported: set[str]
) -> Iterator[str]:
    if len(cls.bases) < 2:
        return
    for name in lookup.names(registry, cls):
        found = lookup.definitions(registry, cls, name, imported)
        if found and not registry.own(cls).get(name):
            why = lookup.clash(registry, cls, found) or _shadowed(cls, found[0])
            yield from [why] if why else ()


def _shadowed(cls: nodes.TypeInfo, method: Definition) -> str | None:
    """Say which mixin of `cls` hides `method`, other than with a classmethod or staticmethod."""
    mixin = None if method.is_extension else cls.get_containing_type_info(method.attribute)
    if mixin is None or mixin.has_base(method.owner):  # mypy itself checks an override.
        return None
    node = mixin.names[method.attribute].node
    function = node.func if isinstance(node, nodes.Decorator) else node
    if isinstance(function, nodes.FuncBase) and (function.is_class or function.is_static):
        return None
    return (
        f'"{mixin.name}.{method.attribute}" hides the group method "{method.label}" in '
        f'"{cls.name}"; make it a classmethod, or rename one'
    )
