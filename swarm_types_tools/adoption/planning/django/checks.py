"""What keeps a method in its query set or manager. Each check raises `Unsafe` if it fails."""

import ast

from ...findings import ClassFinding
from ...judging.django import names
from ...judging.django.families import Kind, Named
from ...judging.django.makers import DEFAULT
from ...judging.facts import Facts
from ...judging.methods import Method
from ...plan import Unsafe
from ...program import Class, Reference, Routine, syntax
from .. import obstacles
from ..planner import Planner
from . import migrations


def check(planner: Planner, finding: ClassFinding, method: Method) -> None:
    facts, cls, routine = planner.facts, finding.cls, method.routine
    _check_models(facts, finding)
    _check_bases(facts, cls)
    _check_combinations(facts, finding)
    migrations.check(planner, cls, routine)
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
    if stray := facts.uses.stray(cls, model):
        raise Unsafe(f'{stray.place} may use "{cls.name}" for a model that cannot be told')
    users = [installation.model.info for installation in facts.wiring.serving(cls)]
    if not users:
        raise Unsafe(f'no model in the given paths uses "{cls.name}"')
    if others := [user for user in users if model not in user.mro]:
        raise Unsafe(f'"{others[0].name}" uses "{cls.name}" too, and is no "{model.name}"')
    for heir in facts.program.heirs[model]:
        if not any(user in heir.mro or heir in user.mro for user in users):
            raise Unsafe(f'"{heir.name}" would inherit it, and does not use "{cls.name}"')


def _check_combinations(facts: Facts, finding: ClassFinding) -> None:
    """For `none() | other`, Django returns `other`, and a swarm returns one of its own class."""
    models = facts.program.relatives(finding.element)
    installed = [one for one in facts.wiring.installations if one.model.info in models]
    made = [one.cls for use in installed for one in facts.wiring.query_sets(use.manager) if one.cls]
    if any(_overrides_a_query(facts, query_set) for query_set in made):
        for use in facts.program.mentions.references("none"):
            if _is_beside_a_union(use):
                raise Unsafe(f"{use.place} may combine query sets, and get other overrides")


def _overrides_a_query(facts: Facts, query_set: Class) -> bool:
    own = {name for cls in facts.families.lineage(query_set) for name in cls.methods}
    return not own.isdisjoint(names.QUERIES | names.WRITING)


def _is_beside_a_union(use: Reference) -> bool:
    """Tell if the function or the module around `use` may join query sets."""
    scope = next(one for one in use.surroundings() if isinstance(one, syntax.Def | ast.Module))
    for node in syntax.evaluated(scope.body):
        match node:
            case ast.BitOr() | ast.BitXor() | ast.Attribute(attr="union" | "or_") | ast.Name("or_"):
                return True
    return False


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
