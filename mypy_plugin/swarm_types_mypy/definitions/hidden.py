"""Refuses a group method whose name a container has too.

The container's attribute wins, so a call would run another method: `list.clear` would empty the
list, and Django's `delete` would delete the rows.
"""

from collections.abc import Iterator

from mypy import nodes, types
from mypy.subtypes import is_subtype
from mypy.typevars import fill_typevars_with_any

from swarm_types._compat.django import RELATED_MANAGER_NAMES

from .. import codes, fullnames
from ..internals.checker import Checker
from ..model import binding, elements, lookup, managers, syntax
from ..model.records import Definition
from ..model.registry import Registry
from ..model.scope import imports_of

_BUILTINS = {"list": fullnames.SWARM_LIST, "set": fullnames.SWARM_SET}


def by_container(registry: Registry, name: str, parameter: types.Type) -> nodes.TypeInfo | None:
    """Return a container that has `name`, and that the collection `parameter` is meant to take."""
    parameter = binding.to_bounds(parameter)
    for builtin, fullname in _BUILTINS.items():
        # The swarm fits wherever its builtin does, and also where a swarm is asked for.
        cls, swarm = registry.builtin(builtin), registry.find_class(fullname)
        if cls.get(name) and swarm and is_subtype(fill_typevars_with_any(swarm), parameter):
            return cls
    taken = [elements.instance_of(member) for member in elements.members_of(parameter)]
    if taken and taken[0] and all(one and _hides(registry, one.type, name) for one in taken):
        return taken[0].type
    return None


def _hides(registry: Registry, cls: nodes.TypeInfo, name: str) -> bool:
    # The names of a mapping are free to use, and a query set has a rule of its own.
    is_exempt = cls.has_base("typing.Mapping") or cls.has_base(fullnames.QUERY_SET)
    return bool(cls.get(name)) and not (is_exempt or lookup.by_attribute(registry, cls, name))


def has_models(registry: Registry, tree: nodes.MypyFile) -> bool:
    """Tell if `tree` defines or extends a Django model, and so needs `check_models`."""
    return fullnames.DJANGO in registry.modules and any(_models(registry, tree))


def check_models(registry: Registry, chk: Checker) -> None:
    """Report the group methods that Django hides. The types of managers are known only now."""
    imported = imports_of(registry, chk.tree).at_top_level.imported
    for model, context in _models(registry, chk.tree):
        names = [name for name in lookup.names(registry, model) if _is_djangos(registry, name)]
        registry.build.depend(chk, lookup.dependencies(model), [])
        if not (names and _has_swarms(registry, chk, model)):
            continue
        for name in names:
            found = _for_this_model(registry, model, name, imported)
            hidden = next((one for one in found if _is_new(registry, chk, one, model)), None)
            if hidden:
                chk.fail(
                    f'Group method "{name}" of "{model.name}" is hidden by the "{name}" of '
                    "Django's query sets or managers; give it another name, or override "
                    f'"{name}" in a subclass of "SwarmQuerySet"',
                    _place_of(chk, hidden, model) or context,
                    code=codes.DEFINITION,
                )


def _models(
    registry: Registry, tree: nodes.MypyFile
) -> Iterator[tuple[nodes.TypeInfo, nodes.Context]]:
    """Yield each model that `tree` defines or extends, with the place where it does."""
    defined = {
        statement.info: statement
        for statement, _ in syntax.statements(tree)
        if isinstance(statement, nodes.ClassDef) and statement.info
    }
    extended = [
        registry.find_class(one.owner)
        for one in registry.record(tree.fullname).definitions
        if one.is_extension
    ]
    for cls in dict.fromkeys([*defined, *extended]):
        if cls and cls.has_base(fullnames.MODEL):
            yield cls, defined.get(cls, tree)


def _is_djangos(registry: Registry, name: str) -> bool:
    classes = map(registry.find_class, (fullnames.QUERY_SET, fullnames.MANAGER))
    return name in RELATED_MANAGER_NAMES or any(cls and cls.get(name) for cls in classes)


def _has_swarms(registry: Registry, chk: Checker, model: nodes.TypeInfo) -> bool:
    """Tell if a manager of `model` makes query sets that are swarms."""
    for name in {name for base in model.mro for name in base.names}:
        symbol = model.get(name)
        declared = symbol.type if symbol and isinstance(symbol.node, nodes.Var) else None
        manager = elements.instance_of(declared) if declared else None
        if manager and manager.type.has_base(fullnames.BASE_MANAGER):
            registry.build.depend(chk, [f"{base.fullname}.{name}" for base in model.mro], [manager])
            if managers.query_set_of(chk, manager):
                return True
    return False


def _for_this_model(
    registry: Registry, model: nodes.TypeInfo, name: str, imported: set[str]
) -> list[Definition]:
    """Return the definitions of `name`, less the extensions of every object or of every model."""
    found = lookup.definitions(registry, model, name, imported)
    root = next(base for base in model.mro if base.fullname == fullnames.MODEL)
    return [one for one in found if not root.has_base(one.owner)]


def _is_new(registry: Registry, chk: Checker, hidden: Definition, model: nodes.TypeInfo) -> bool:
    """Tell if `hidden` and a swarm's manager first meet here, and so have had no error yet."""
    if chk.tree.fullname not in (hidden.module, model.module_name):
        return False
    heirs = [base for base in model.mro[1:] if base.has_base(hidden.owner)]
    return not any(_has_swarms(registry, chk, base) for base in heirs)


def _place_of(chk: Checker, hidden: Definition, model: nodes.TypeInfo) -> nodes.Context | None:
    """Return the `def` of `hidden`, unless `model` only inherits it or another module has it."""
    if hidden.module != chk.tree.fullname or not (
        hidden.is_extension or hidden.owner == model.fullname
    ):
        return None
    node = (chk.tree if hidden.is_extension else model).names[hidden.attribute].node
    return syntax.parts(node)[-1].func if isinstance(node, syntax.Function) else None
