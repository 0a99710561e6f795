"""Has the managers of a model make swarms: by a new base, or in place of a class that goes."""

import ast

from ...judging.django.families import Kind
from ...judging.django.wiring import DEFAULT, Installation, is_made_for_own_model
from ...plan import NewBase, Replacement
from ...program import Class, Source, annotations, syntax
from .. import signatures
from ..planner import Planner
from .leftovers import Leftovers

_MANAGER = "swarm_types.django.SwarmManager"
_QUERY_SET = "swarm_types.django.SwarmQuerySet"


def rewire(planner: Planner, leftovers: Leftovers, losing: Class) -> None:
    """Plan the changes around a class that loses methods."""
    wiring = planner.facts.wiring
    is_manager = planner.facts.families.kind(losing) is Kind.MANAGER
    made = [one.cls for one in wiring.made_by(losing)] if is_manager else []
    for cls in wiring.partners(losing):
        if cls in leftovers.gone:
            _remove(planner, cls)
        elif planner.facts.families.kind(cls) is Kind.MANAGER:
            _change_manager(planner, leftovers, cls)
        elif cls is losing or cls in made:
            _make_a_swarm(planner, cls, _QUERY_SET)
        for installation in wiring.serving(cls):
            _change_installation(planner, leftovers, installation)


def _remove(planner: Planner, cls: Class) -> None:
    planner.plan.removed[cls] = "it has nothing left"
    # The names of its moved methods are released as they land.
    staying = [one for one in cls.methods.values() if not planner.will_move(one)]
    for part in [*cls.written.bases, *(method.written for method in staying)]:
        planner.importer.release(cls.source, *annotations.read_by(part))
    for reference in planner.facts.wiring.references(cls):
        if isinstance(reference.node, ast.alias) and isinstance(reference.file, Source):
            planner.plan.spare_imports.add((reference.file, cls.name))


def _make_a_swarm(planner: Planner, cls: Class, swarm: str) -> None:
    families = planner.facts.families
    if families.is_swarm(cls):
        return
    text = planner.importer.spell(swarm, cls)
    for written, base in families.bases(cls).items():
        old = syntax.without_subscript(written)
        if base.is_plain and cls.source.variables.origin(old) == base.origin:
            planner.plan.bases[cls] = NewBase(text, replaces=old)
            planner.importer.release(cls.source, *syntax.identifiers(old))
            return
    # Its bases may serve other models, so they stay as they are.
    planner.plan.bases[cls] = NewBase(text)


def _change_manager(planner: Planner, leftovers: Leftovers, manager: Class) -> None:
    needless = [method for method in manager.methods.values() if method in leftovers.methods]
    for method in needless:
        planner.plan.removed[method] = leftovers.methods[method]
        planner.importer.release(manager.source, *annotations.read_by(method.written))
    for base in manager.written.bases:
        _change_base(planner, leftovers, manager, base)
    calls_super = _change_get_queryset(planner, leftovers, manager)

    wiring = planner.facts.wiring
    declared = [wiring.declared_query_set(one.manager) for one in wiring.serving(manager)]
    loses_methods = needless or any(map(planner.will_move, manager.methods.values()))
    if DEFAULT in declared and (loses_methods or calls_super):
        _make_a_swarm(planner, manager, _MANAGER)


def _change_base(planner: Planner, leftovers: Leftovers, manager: Class, base: ast.expr) -> None:
    """Change a base such as `Manager.from_queryset(Sales)`, if that query set goes."""
    named = planner.facts.families.bases(manager)[base]
    if not (named.query_set and named.query_set.cls in leftovers.gone):
        return
    if named.cls:
        _rename_query_sets(planner, leftovers, manager, base)
    else:
        _replace(planner, manager, base, planner.importer.spell(_MANAGER, manager))


def _change_get_queryset(planner: Planner, leftovers: Leftovers, manager: Class) -> bool:
    """Have it do without the query sets that go. Tell if it then needs a `SwarmManager` as base."""
    method = manager.methods.get("get_queryset")
    if method is None or method in leftovers.methods:
        return False
    calls_super = False
    for call in filter(is_made_for_own_model, ast.walk(method.written)):
        if leftovers.is_default(manager, call):
            _replace(planner, manager, call, "super().get_queryset()")
            calls_super = True
        else:
            _rename_query_sets(planner, leftovers, manager, call.func)
    result = method.written.returns
    gone = syntax.words(result) & {cls.name for cls in leftovers.gone} if result else set()
    if result and gone:
        swarm = planner.importer.spell(_QUERY_SET, manager)
        model = signatures.declared_model(manager) or planner.importer.spell("typing.Any", manager)
        text = signatures.fitted(planner, f"{swarm}[{model}]", manager)
        _replace(planner, manager, result, text)
    return calls_super


def _change_installation(
    planner: Planner, leftovers: Leftovers, installation: Installation
) -> None:
    model, call, manager = installation
    named = {planner.facts.families.named(model.source, one).cls for one in _names_in(call)}
    if named.isdisjoint(leftovers.gone):
        return
    if manager.cls and manager.cls not in leftovers.gone:
        _rename_query_sets(planner, leftovers, model, call)
        return
    match call.func:
        case ast.Call(args=[given, *_]) if (
            manager.query_set and manager.query_set.cls not in leftovers.gone
        ):
            _replace(planner, model, call, f"{ast.unparse(given)}.as_manager()")
        case _:
            _replace(planner, model, call, f"{planner.importer.spell(_MANAGER, model)}()")


def _rename_query_sets(planner: Planner, leftovers: Leftovers, cls: Class, code: ast.expr) -> None:
    for name in _names_in(code):
        if planner.facts.families.named(cls.source, name).cls in leftovers.gone:
            _replace(planner, cls, name, planner.importer.spell(_QUERY_SET, cls))


def _names_in(code: ast.expr) -> list[ast.expr]:
    return [node for node in ast.walk(code) if isinstance(node, ast.Name | ast.Attribute)]


def _replace(planner: Planner, cls: Class, old: ast.expr, new: str) -> None:
    planner.plan.replacements.append(Replacement(cls, old, new))
    planner.importer.release(cls.source, *annotations.read_by(old))
