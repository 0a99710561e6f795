"""Lets a plain list or set be assigned to a `Mapped[RelatedList[...]]` or `RelatedSet`.

SQLAlchemy copies the elements into a collection of its own, so what is read back is a swarm. Each
such attribute gets a subclass of `Mapped` that says so. A hook on `__set__` would not do, as mypy
runs none when it writes the `__init__` of a dataclass.
"""

from mypy import nodes, types
from mypy.maptype import map_instance_to_supertype

from .. import fullnames
from ..model import syntax
from ..model.registry import Registry


def widen_attributes(registry: Registry, tree: nodes.MypyFile) -> None:
    descriptor = registry.find_class(fullnames.ASSIGNABLE)
    if descriptor is None:
        return
    for statement, _ in syntax.statements(tree):
        if isinstance(statement, nodes.ClassDef) and statement.info:
            for symbol in statement.info.names.values():
                if isinstance(symbol.node, nodes.Var) and (swarm := _related(symbol.node.type)):
                    symbol.node.type = types.Instance(descriptor, [swarm, _plain(swarm)])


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
