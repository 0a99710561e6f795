"""Lets a plain list or set be assigned to a `Mapped[RelatedList[...]]` or `RelatedSet`.

SQLAlchemy copies the elements into a collection of its own, so what is read back is a swarm. Each
such attribute gets a subclass of `Mapped` that says so. A hook on `__set__` would not do, as mypy
runs none when it writes the `__init__` of a dataclass.
"""

from mypy import nodes, types
from mypy.maptype import map_instance_to_supertype

from .. import codes, fullnames
from ..internals.build import Report
from ..model import syntax
from ..model.registry import Registry


def widen_attributes(registry: Registry, tree: nodes.MypyFile, report: Report) -> None:
    descriptor = registry.find_class(fullnames.ASSIGNABLE)
    if descriptor is None:
        return
    for statement, _ in syntax.statements(tree):
        match statement:
            case nodes.AssignmentStmt(lvalues=[nodes.NameExpr(node=nodes.Var() as attribute)]):
                if swarm := _related(statement.type):
                    attribute.type = types.Instance(descriptor, [swarm, _plain(swarm)])
                    _check_collection_class(statement.rvalue, swarm.type, report)


def _check_collection_class(
    value: nodes.Expression, related: nodes.TypeInfo, report: Report
) -> None:
    """Refuse a `collection_class` that plainly makes no swarm, as it wins over the annotation."""
    given = syntax.keyword(value, "collection_class")
    if given is None:
        return
    cls = syntax.named_class(given)
    is_plain_class = cls and not (cls.has_base(fullnames.SWARM) or cls.fallback_to_any)
    if is_plain_class or syntax.decorator_name(given) == fullnames.ORDERING_LIST:
        message = f'This collection_class makes no "{related.name}"; pass a subclass, or none'
        report(message, given, codes.DEFINITION)


def _related(declared: types.Type | None) -> types.Instance | None:
    """Return `RelatedList[Line]` for `Mapped[RelatedList[Line]]`, or for a set or subclass."""
    mapped = types.get_proper_type(declared)
    if not (isinstance(mapped, types.Instance) and mapped.type.fullname == fullnames.MAPPED):
        return None
    held = types.get_proper_type(mapped.args[0])
    if isinstance(held, types.Instance) and held.type.has_base(fullnames.RELATED):
        return held
    return None


def _plain(swarm: types.Instance) -> types.Instance:
    builtin = next(base for base in swarm.type.mro if base.module_name == "builtins")
    return map_instance_to_supertype(swarm, builtin)
