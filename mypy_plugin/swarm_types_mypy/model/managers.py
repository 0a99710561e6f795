"""Group calls on a Django `SwarmManager`, which passes each of them on to a new query set."""

from mypy import nodes, types
from mypy.subtypes import is_subtype

from .. import fullnames
from ..internals.checker import Checker
from . import binding, elements
from .records import Definition, Record
from .registry import Registry

_MARK = "queryset_only"


def query_set_of(chk: Checker, manager: types.Type) -> types.Instance | None:
    """Return the type of the query sets that `manager` makes."""
    found: types.Instance | None = None
    # Either method may have the more exact type: django-stubs narrows `all` for `from_queryset()`,
    # and users override `get_queryset`.
    for name in "all", "get_queryset":
        node = nodes.MemberExpr(nodes.TempNode(manager), name)
        method = types.get_proper_type(chk.member(name, manager, node))
        for signature in binding.signatures(chk, method, node):
            made = elements.instance_of(signature.ret_type)
            if made and elements.is_swarm(made) and (found is None or is_subtype(made, found)):
                found = made
    return found


def note_mark(statement: nodes.AssignmentStmt, scope: str, record: Record) -> None:
    """Record `method.queryset_only = True`, in the class or module with the full name `scope`."""
    match statement.lvalues, statement.rvalue:
        case [nodes.MemberExpr(expr=nodes.NameExpr(name=function), name=mark)], nodes.NameExpr(
            fullname="builtins.True" | "builtins.False" as value
        ) if mark == _MARK:
            record.queryset_only[f"{scope}.{function}"] = value == "builtins.True"


def excuse_as_manager(cls: nodes.ClassDef) -> None:
    """Keep mypy from checking the `as_manager` that django-stubs adds to a `SwarmQuerySet`.

    mypy would report that the manager lacks a type argument for its query set. `SwarmManager`
    cannot pass that argument to `Manager`, which takes none before django-stubs 6.1.3.
    """
    symbol = cls.info.names.get("as_manager") if cls.info.has_base(fullnames.QUERY_SET) else None
    if symbol and symbol.plugin_generated and isinstance(symbol.node, nodes.FuncDef):
        cls.defs.body = [statement for statement in cls.defs.body if statement is not symbol.node]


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
