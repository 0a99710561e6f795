"""Lets a plain list or set be assigned to a `Mapped[RelatedList[...]]` or `RelatedSet`.

SQLAlchemy copies the elements into a collection of its own, so what is read back is a swarm.
"""

from mypy import nodes, types
from mypy.maptype import map_instance_to_supertype
from mypy.plugin import MethodSigContext

from .. import fullnames
from ..model import elements, syntax
from ..model.registry import Registry


def is_descriptor(registry: Registry, owner: str) -> bool:
    """Tell if an instance of the class `owner` may stand for a relationship with a swarm."""
    return owner.startswith("sqlalchemy.orm.") and bool(registry.find_class(fullnames.RELATED))


def widen_assignment(ctx: MethodSigContext) -> types.FunctionLike:
    """Return the signature of `__set__`, with the builtin in place of our class."""
    instance, value = ctx.default_signature.arg_types
    members = elements.members_of(value)
    if not any(map(_plain, members)):
        return ctx.default_signature
    widened = types.UnionType.make_union([_plain(member) or member for member in members])
    return ctx.default_signature.copy_modified(arg_types=[instance, widened])


def widen_fields(registry: Registry, tree: nodes.MypyFile) -> None:
    """Give each such field of a dataclass a descriptor type that takes the builtin.

    mypy is about to write `__init__` from the `__set__` of those types, and runs no hook for that.
    """
    descriptor = registry.find_class(fullnames.RELATED_FIELD)
    if descriptor is None:
        return
    for statement, _ in syntax.statements(tree):
        cls = statement.info if isinstance(statement, nodes.ClassDef) else None
        if cls and "dataclass_tag" in cls.metadata:
            for symbol in cls.names.values():
                if isinstance(symbol.node, nodes.Var):
                    _widen_field(symbol.node, descriptor)


def _widen_field(field: nodes.Var, descriptor: nodes.TypeInfo) -> None:
    declared = types.get_proper_type(field.type)
    is_mapped = isinstance(declared, types.Instance) and declared.type.fullname == fullnames.MAPPED
    if isinstance(declared, types.Instance) and is_mapped and (plain := _plain(declared.args[0])):
        field.type = types.Instance(descriptor, [declared.args[0], plain])


def _plain(typ: types.Type) -> types.Instance | None:
    """Return `list[Line]` for `RelatedList[Line]` or a subclass, and likewise for a set."""
    typ = types.get_proper_type(typ)
    if not (isinstance(typ, types.Instance) and typ.type.has_base(fullnames.RELATED)):
        return None
    builtin = next(base for base in typ.type.mro if base.module_name == "builtins")
    return map_instance_to_supertype(typ, builtin)
