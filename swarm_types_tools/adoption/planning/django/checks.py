"""What keeps a method in its query set or manager. Each check raises `Unsafe` if it fails."""

import ast

from ...findings import ClassFinding
from ...judging.django.families import Kind, Named
from ...judging.django.forwarders import is_forwarder
from ...judging.django.wiring import DEFAULT
from ...judging.facts import Facts
from ...judging.methods import Method
from ...plan import Unsafe
from ...program import Class, Reference, Routine, syntax
from .. import obstacles
from ..planner import Planner


def check(planner: Planner, finding: ClassFinding, method: Method) -> None:
    facts, cls, routine = planner.facts, finding.cls, method.routine
    _check_models(facts, finding)
    _check_bases(facts, cls)
    _check_migrations(planner, cls, routine)
    if facts.families.kind(cls) is Kind.MANAGER:
        for query_set in facts.wiring.made_by(cls):
            _check_query_set(facts, cls, query_set)
        _check_callees(planner, method)
        _check_private(planner, cls, routine)
        if place := facts.program.mentions.questions.asked.get(routine.name):
            raise Unsafe(f'query sets would gain "{routine.name}", which {place} may ask for')


def _check_models(facts: Facts, finding: ClassFinding) -> None:
    """Check that the methods reach every model that had them, and are at home in the new class."""
    cls, model = finding.cls, finding.element
    if stray := facts.wiring.stray_use(cls, model):
        raise Unsafe(f'{stray.place} may use "{cls.name}" for a model that cannot be told')
    users = [installation.model.info for installation in facts.wiring.serving(cls)]
    if not users:
        raise Unsafe(f'no model in the given paths uses "{cls.name}"')
    if others := [user for user in users if model not in user.mro]:
        raise Unsafe(f'"{others[0].name}" uses "{cls.name}" too, and is no "{model.name}"')
    if model not in users:
        for heir in facts.program.heirs[model]:
            if not any(user in heir.mro or heir in user.mro for user in users):
                raise Unsafe(f'"{heir.name}" would inherit it, and does not use "{cls.name}"')


def _check_bases(facts: Facts, cls: Class) -> None:
    if base := facts.families.library_base(cls):
        name = base.name or "a computed class"
        raise Unsafe(f'"{cls.name}" shares its instances with {name}, whose methods are not known')


def _check_query_set(facts: Facts, manager: Class, query_set: Named) -> None:
    """A manager offers group methods only if its query sets are swarms."""
    if query_set.cls and facts.families.kind(query_set.cls) is Kind.QUERY_SET:
        _check_bases(facts, query_set.cls)
        obstacles.editable(facts.program, query_set.cls.info)
    elif query_set is not DEFAULT and not query_set.is_swarm:
        raise Unsafe(f'the query sets of "{manager.name}" are not of a class that can be changed')


def _check_callees(planner: Planner, method: Method) -> None:
    """A group method gets a query set, which lacks what stays in the manager."""
    if staying := [callee.name for callee in method.calls if not planner.will_move(callee)]:
        raise Unsafe(f'it needs "{min(staying)}", which stays')


def _check_private(planner: Planner, manager: Class, routine: Routine) -> None:
    """A manager withholds a private group method, so only other group methods can call it."""
    if not routine.name.startswith("_"):
        return
    moving = [method.written for method in manager.methods.values() if planner.will_move(method)]
    for reference in planner.program.mentions.references(routine.name):
        if not (reference.is_in(*moving) and _is_on_self(reference)):
            raise Unsafe(f"{reference.place} needs it, and a manager has no private group methods")


def _is_on_self(reference: Reference) -> bool:
    return syntax.dotted_name(reference.node)[:-1] == ["self"]


def _check_migrations(planner: Planner, cls: Class, routine: Routine) -> None:
    """The models in a migration have no group methods, though they may have the real manager."""
    facts = planner.facts
    involved = facts.wiring.partners(cls)
    if not any(_is_used_in_migrations(facts, one) for one in involved):
        return
    methods = [method for one in involved for method in one.methods.values()]
    staying = [m.written for m in methods if not (planner.will_move(m) or is_forwarder(m))]
    for reference in facts.program.mentions.references(routine.name):
        may_run = reference.file.is_django_migration or reference.is_in(*staying)
        if may_run and isinstance(reference.node, ast.Attribute):
            raise Unsafe(f"a migration may call it at {reference.place}, on a model without it")


def _is_used_in_migrations(facts: Facts, cls: Class) -> bool:
    is_marked = "use_in_migrations" in cls.info.names
    return is_marked or any(one.file.is_django_migration for one in facts.wiring.references(cls))
