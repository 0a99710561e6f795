"""What a Django manager offers: it passes a group call on to its query set, if that is a swarm."""

from mypy import nodes, types
from mypy.maptype import map_instance_to_supertype
from mypy.subtypes import is_subtype

from .. import fullnames
from ..internals.checker import Checker
from . import binding, elements
from .records import Definition, Record
from .registry import Registry

_MARK = "queryset_only"


def are_typed(registry: Registry) -> bool:
    """Tell if the program uses our classes for Django, and mypy reads Django from django-stubs."""
    if fullnames.DJANGO not in registry.modules:
        return False
    plain = registry.find_class(fullnames.PLAIN_QUERY_SET)
    return plain is not None and plain.is_generic()


def query_set_of(chk: Checker, manager: types.Type) -> types.Instance | None:
    """Return the type of the query sets that `manager` makes, if it is a manager of swarms."""
    instance = elements.instance_of(manager)
    if instance is None or not instance.type.has_base(fullnames.BASE_MANAGER):
        return None
    candidates = list(as_base(instance, fullnames.BASE_MANAGER).args[1:])
    # A method may have a more exact type: django-stubs narrows `all` for `from_queryset()`, and
    # users override `get_queryset`.
    for name in "all", "get_queryset":
        node = nodes.MemberExpr(nodes.TempNode(manager), name)
        method = types.get_proper_type(chk.member(name, manager, node))
        candidates += [signature.ret_type for signature in binding.signatures(chk, method, node)]
    found: types.Instance | None = None
    for made in filter(None, map(elements.instance_of, candidates)):
        if elements.is_swarm(made) and (found is None or is_subtype(made, found)):
            found = made
    return found


def as_base(instance: types.Instance, fullname: str) -> types.Instance:
    base = next(cls for cls in instance.type.mro if cls.fullname == fullname)
    return map_instance_to_supertype(instance, base)


def note_mark(statement: nodes.AssignmentStmt, scope: str, record: Record) -> None:
    """Record `method.queryset_only = True`, in the class or module with the full name `scope`."""
    match statement.lvalues, statement.rvalue:
        case [nodes.MemberExpr(expr=nodes.NameExpr(name=function), name=mark)], nodes.NameExpr(
            fullname="builtins.True" | "builtins.False" as value
        ) if mark == _MARK:
            record.queryset_only[f"{scope}.{function}"] = value == "builtins.True"


def why_withheld(registry: Registry, cls: nodes.TypeInfo, found: list[Definition]) -> str | None:
    """Say why a manager of `cls` lacks the group method whose definitions are `found`."""
    places = [(one.module, one.fullname) for one in found]
    if not found[0].is_extension:  # An override need not have a mark.
        places = [(base.module_name, f"{base.fullname}.{found[0].attribute}") for base in cls.mro]
    marks = (registry.record(module).queryset_only.get(function) for module, function in places)
    queryset_only = next((mark for mark in marks if mark is not None), None)
    if queryset_only is None and found[0].name.startswith("_"):
        return "private"
    return _MARK if queryset_only else None
