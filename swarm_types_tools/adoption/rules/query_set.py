"""A Django `QuerySet` or `Manager` of one model, whose methods could stand in that model."""

import ast
import re

from ..findings import Finding
from ..judging.methods import Holder, sort_out
from ..planning.context import Context
from ..planning.relocation import suggest
from ..program import Class, Code, Program, Use
from . import class_finding

_QUERIES = {"aggregate", "all", "annotate", "count", "delete", "distinct", "exclude", "exists"}
_QUERIES |= {"filter", "get_queryset", "order_by", "select_related", "update", "values_list"}
"""A method that calls none of these, and has no loop, makes or fetches one row."""


def kind(program: Program, cls: Class) -> str | None:
    """Say what `cls` is, by the names of its bases: mypy knows Django's only with django-stubs."""
    own = [one for base in cls.info.mro if (one := program.classes.get(base))]
    bases = " ".join(ast.unparse(base) for one in own for base in one.written.bases)
    is_django = cls.info.fallback_to_any or any("django." in base.fullname for base in cls.info.mro)
    found = re.search("(?i)(queryset)|manager", bases)
    if found and is_django and "django" in program.mentions.words:
        return "is a query set" if found[1] else "is a manager"
    return None


def find(context: Context, cls: Class) -> Finding | None:
    own = filter(context.program.is_own, cls.info.mro)
    names = {name for base in own for name in base.names} - _QUERIES
    holder = Holder(cls, inherits=lambda name: name not in names, is_manager=True)
    methods, staying = sort_out(holder, context.constraints)
    texts = {name: method.text for name, method in cls.methods.items()}
    direct = {name for name, text in texts.items() if any(f".{q}(" in text for q in _QUERIES)}
    direct -= {name for name, text in texts.items() if f"super().{name}(" in text}  # Overrides.
    methods = [m for m in methods if Use.LOOPS in m.uses or direct & {m.routine.name, *m.calls}]
    if not (methods and (model := context.inference.model(cls))):
        return None
    rows = re.compile(rf"super\(|\b{model.name}\.")  # Not another model's.
    methods = [m for m in methods if m.uses or m.calls or rows.search(texts[m.routine.name])]
    if not methods:
        return None
    moves = [suggest(context, method, model, "SwarmQuerySet") for method in methods]
    for move in moves:
        move.obstacle = "a model's manager is changed by hand; see docs/django.md of swarm-types"
    what = str(kind(context.program, cls))
    return class_finding(Code.QUERY_SET, cls, what, moves, ", and use a SwarmManager", staying)
