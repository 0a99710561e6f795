"""Has the managers of a model make swarms: by a new base, or in place of a class that goes."""

import ast

from swarm_types_mypy.fullnames import MANAGER, QUERY_SET

from ...judging.django.families import Kind
from ...judging.django.makers import is_made_for_own_model
from ...judging.django.uses import manager_variable_around
from ...judging.django.wiring import Installation
from ...plan import NewBase, Replacement, Variable
from ...program import Class, Reference, Routine, Source, annotations, syntax
from ..planner import Planner
from . import row_types
from .leftovers import Leftovers


def rewire(planner: Planner, leftovers: Leftovers, losing: Class) -> None:
    """Plan the changes around a class that loses methods."""
    wiring = planner.facts.wiring
    for cls in wiring.partners(losing):
        if cls in leftovers.gone:
            _remove(planner, cls)
        elif planner.facts.families.kind(cls) is Kind.MANAGER:
            _change_manager(planner, leftovers, cls)
        if cls in leftovers.new_swarms:
            _give_base(planner, cls)
        for installation in wiring.serving(cls):
            _change_installation(planner, leftovers, installation)


def _remove(planner: Planner, cls: Class) -> None:
    planner.plan.removed[cls] = "it has nothing left"
    # The names that its moved methods read are released as those land.
    needless = [one.written for one in cls.methods.values() if not planner.will_move(one)]
    for part in *cls.written.bases, *needless:
        planner.importer.release(cls.source, *annotations.read_by(part))
    uses = planner.facts.uses.of(cls)
    _drop_imports(planner, uses)
    for use in uses:
        if (line := manager_variable_around(use)) and isinstance(use.file, Source):
            variable = Variable(use.file, syntax.last_name(line.targets[0]), line.lineno)
            planner.plan.removed[variable] = "a SwarmManager does the same"
            planner.importer.release(use.file, *annotations.read_by(line.value))
            _drop_imports(planner, planner.facts.uses.of_variable(line))


def _drop_imports(planner: Planner, uses: list[Reference]) -> None:
    for file, node in uses:
        if isinstance(node, ast.alias) and isinstance(file, Source):
            planner.plan.spare_imports.add((file, node.name))


def _give_base(planner: Planner, cls: Class) -> None:
    families = planner.facts.families
    is_manager = families.kind(cls) is Kind.MANAGER
    swarm = planner.importer.spell(MANAGER if is_manager else QUERY_SET, cls)
    for written, base in families.bases(cls).items():
        old = syntax.without_subscript(written)
        if base.is_plain and cls.source.variables.origin(old) == base.origin:
            subscript = row_types.subscript(planner, cls) if old is written else ""
            planner.plan.bases[cls] = NewBase(swarm + subscript, replaces=old)
            planner.importer.release(cls.source, *syntax.identifiers(old))
            return
    # Its bases may serve other models, so they stay as they are. mypy needs ours to be the first.
    planner.plan.bases[cls] = NewBase(swarm + row_types.subscript(planner, cls))


def _change_manager(planner: Planner, leftovers: Leftovers, manager: Class) -> None:
    for method in manager.methods.values():
        if method in leftovers.methods:
            planner.plan.removed[method] = leftovers.methods[method]
            planner.importer.release(manager.source, *annotations.read_by(method.written))
    for base, named in planner.facts.families.bases(manager).items():
        # A base such as `Manager.from_queryset(Sales)`.
        if named.query_set and named.query_set.cls in leftovers.gone:
            if named.cls:
                _rename_query_sets(planner, leftovers, manager, base)
            else:
                swarm = planner.importer.spell(MANAGER, manager)
                _replace(planner, manager, base, swarm + row_types.subscript(planner, manager))
    maker = manager.methods.get("get_queryset")
    if maker and maker not in leftovers.methods:
        _change_query_sets_made(planner, leftovers, manager, maker)
        _change_result(planner, leftovers, manager, maker)


def _change_query_sets_made(
    planner: Planner, leftovers: Leftovers, manager: Class, maker: Routine
) -> None:
    for call in filter(is_made_for_own_model, ast.walk(maker.written)):
        if leftovers.is_default(manager, call):
            _replace(planner, manager, call, "super().get_queryset()")
        else:
            _rename_query_sets(planner, leftovers, manager, call.func)


def _change_result(planner: Planner, leftovers: Leftovers, manager: Class, maker: Routine) -> None:
    """The `get_queryset` of a `SwarmManager` must declare a swarm, and no class that goes."""
    result = maker.written.returns
    if result is None:
        return
    declared = planner.facts.families.named(manager.source, annotations.unquoted(result))
    names_a_gone_class = _names_a_gone_class(planner, leftovers, manager, result)
    is_swarm = any(cls in leftovers.new_swarms for cls in planner.facts.families.lineage(manager))
    if names_a_gone_class or (declared.is_plain and is_swarm):
        text = row_types.result_of_get_queryset(planner, manager, result)
        planner.plan.replacements.append(Replacement(manager, result, text, maker))
        planner.importer.release(manager.source, *annotations.read_by(result))


def _change_installation(
    planner: Planner, leftovers: Leftovers, installation: Installation
) -> None:
    model, call, manager, annotation = installation
    if annotation and _names_a_gone_class(planner, leftovers, model, annotation):
        _replace(planner, model, annotation, row_types.of_manager(planner, model))
    if not _names_a_gone_class(planner, leftovers, model, call):
        return
    if manager.cls and manager.cls not in leftovers.gone:
        _rename_query_sets(planner, leftovers, model, call)
        return
    keeps_its_query_set = manager.query_set and manager.query_set.cls not in leftovers.gone
    match call.func:
        case ast.Call(args=[query_set, *_]) if keeps_its_query_set:
            _replace(planner, model, call, f"{ast.unparse(query_set)}.as_manager()")
        case _:
            _replace(planner, model, call, f"{planner.importer.spell(MANAGER, model)}()")


def _names_a_gone_class(planner: Planner, leftovers: Leftovers, cls: Class, code: ast.expr) -> bool:
    """Tell if `code` names one, also in quotes or through a variable."""
    for name in _names_in(annotations.unquoted(code)):
        named = planner.facts.families.named(cls.source, name)
        given = named.query_set.cls if named.query_set else None
        if named.cls in leftovers.gone or given in leftovers.gone:
            return True
    return False


def _rename_query_sets(planner: Planner, leftovers: Leftovers, cls: Class, code: ast.expr) -> None:
    for name in _names_in(code):
        if planner.facts.families.named(cls.source, name).cls in leftovers.gone:
            _replace(planner, cls, name, planner.importer.spell(QUERY_SET, cls))


def _names_in(code: ast.expr) -> list[ast.expr]:
    return [node for node in ast.walk(code) if isinstance(node, ast.Name | ast.Attribute)]


def _replace(planner: Planner, cls: Class, old: ast.expr, new: str) -> None:
    planner.plan.replacements.append(Replacement(cls, old, new))
    planner.importer.release(cls.source, *annotations.read_by(old))
