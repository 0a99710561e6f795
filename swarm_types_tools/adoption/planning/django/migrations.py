"""The models in a migration have no group methods, though they may have the real manager."""

import ast
from pathlib import PurePath

from ...judging.django.forwarders import is_forwarder
from ...judging.facts import Facts
from ...plan import Unsafe
from ...program import Class, Reference, Routine
from ..planner import Planner


def check(planner: Planner, cls: Class, routine: Routine) -> None:
    """Raise `Unsafe` if a migration may need `routine` on a manager of such a model."""
    facts = planner.facts
    involved = facts.wiring.partners(cls)
    if not any(_is_used_in_migrations(facts, one) for one in involved):
        return
    for use in facts.program.mentions.references(routine.name):
        if isinstance(use.node, ast.Attribute) and _may_run_in_a_migration(planner, use, involved):
            raise Unsafe(f"a migration may call it at {use.place}, on a model without it")


def _is_used_in_migrations(facts: Facts, cls: Class) -> bool:
    is_marked = "use_in_migrations" in cls.info.names
    return is_marked or any(use.file.is_django_migration for use in facts.uses.of(cls))


def _may_run_in_a_migration(planner: Planner, use: Reference, involved: list[Class]) -> bool:
    # The migration's manager has the methods that stay, and whatever those call.
    for cls in involved:
        for method in cls.methods.values():
            if use.is_in(method.written):
                return not (planner.will_move(method) or is_forwarder(method))
    if use.file.is_django_migration or "get_model" in use.file.words:
        return True
    # A migration may import the function that it runs.
    module = PurePath(use.file.path).stem
    migrations = [file for file in planner.program.mentions.files if file.is_django_migration]
    return any({"RunPython", module} <= migration.words for migration in migrations)
