"""The types to write for query sets, so that mypy still knows their model, and so their methods."""

import ast

from swarm_types_mypy import fullnames

from ...judging.django.makers import model_given_to
from ...program import Class, Routine, annotations, syntax
from .. import signatures
from ..planner import Planner
from .leftovers import Leftovers


def of_receiver(
    planner: Planner, leftovers: Leftovers, method: Routine, cls: Class, model: Class
) -> str:
    """Return the annotation for the rows that `method` gets once it has left `cls`."""
    own = planner.facts.wiring.sole_query_set(cls)
    # A chain must keep the methods that stay in the project's own class.
    if own and own not in leftovers.gone and _can_hold(planner, own, model):
        planner.importer.bring(own.name, own.source, model)
        return f"{own.name}[{_self(planner, model)}]" if _is_generic(planner, own) else own.name
    # django-stubs checks the names of fields only for a named model. `Self` serves its heirs.
    written = [*cls.written.bases, *annotations.of(method.written).values()]
    is_named = model.name in syntax.words(*written) or not planner.program.heirs[model.info]
    argument = model.name if is_named else _self(planner, model)
    return f"{planner.importer.spell(fullnames.QUERY_SET, model)}[{argument}]"


def subscript(planner: Planner, cls: Class) -> str:
    """Return `["Order"]` for the new base of `cls`, if mypy needs that."""
    if declared := _declared_model(cls):
        return f"[{declared}]" if declared in cls.info.type_vars else f'["{declared}"]'
    model = _gets_a_model(planner, cls)
    if model is None:
        return ""
    planner.importer.name_for_typing(model, cls)
    return f'["{model.name}"]'


def result_of_get_queryset(planner: Planner, manager: Class, old: ast.expr) -> str:
    """Return the annotation that takes the place of `old`, for the same model."""
    swarm = planner.importer.spell(fullnames.QUERY_SET, manager)
    model = _gets_a_model(planner, manager)
    argument = _argument(old) or _declared_model(manager) or (model and model.name)
    return signatures.fitted(planner, f"{swarm}[{argument}]" if argument else swarm, manager)


def of_manager(planner: Planner, model: Class) -> str:
    """Return the annotation for `objects = SwarmManager()`."""
    class_var = planner.importer.spell("typing.ClassVar", model)
    swarm = planner.importer.spell(fullnames.MANAGER, model)
    return f"{class_var}[{swarm}[{_self(planner, model)}]]"


def _is_generic(planner: Planner, query_set: Class) -> bool:
    """Tell if the class still takes a model as its type argument, once it has its new base."""
    if declared := _declared_model(query_set):
        return declared in query_set.info.type_vars
    return bool(query_set.info.type_vars) and not _gets_a_model(planner, query_set)


def _gets_a_model(planner: Planner, cls: Class) -> Class | None:
    """Return the model to name in the base of a class that names none."""
    if _declared_model(cls) or not _mypy_needs_a_model(planner, cls):
        return None
    model = planner.facts.wiring.shared_model(cls)
    # django-stubs makes such a class generic, which serves the heirs of the model better.
    if model is None or (cls.info.type_vars and planner.program.heirs[model.info]):
        return None
    return model


def _mypy_needs_a_model(planner: Planner, cls: Class) -> bool:
    """Without django-stubs, it asks for one only where code makes a query set of the class."""
    if fullnames.PLAIN_QUERY_SET.rpartition(".")[0] in planner.program.modules:
        return True
    return any(model_given_to(use.parent) for use in planner.facts.uses.of(cls))


def _can_hold(planner: Planner, query_set: Class, model: Class) -> bool:
    """A group method of an abstract model cannot ask for the rows of one of its heirs."""
    heirs = [heir.name for heir in planner.program.heirs[model.info]]
    return _declared_model(query_set) not in heirs


def _self(planner: Planner, model: Class) -> str:
    return planner.importer.spell("typing.Self", model)


def _declared_model(cls: Class) -> str | None:
    return next(filter(None, map(_argument, cls.written.bases)), None)


def _argument(generic: ast.expr) -> str | None:
    """Return `Order` for `QuerySet["Order"]`."""
    match annotations.unquoted(generic):
        case ast.Subscript(slice=ast.Name(name) | ast.Tuple([ast.Name(name), *_])):
            return name
    return None
