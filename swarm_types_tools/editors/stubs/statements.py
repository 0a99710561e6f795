"""What the stub says of SQLAlchemy's `Select`, whose type arguments differ between 2.1 and 2.0."""

from collections.abc import Iterator

from mypy import types
from mypy.maptype import map_instance_to_supertype

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import elements
from swarm_types_mypy.model.registry import Registry

from .names import Names
from .signatures import Signature

ALIAS = "SelectOf"
"""`swarm_types.sqlalchemy` imports this name from the stub."""


def alias(registry: Registry, names: Names) -> list[str]:
    """Return the definition of `SelectOf`, if the program uses our statements."""
    select = registry.find_class(fullnames.SELECT)
    if not (select and registry.find_class(fullnames.SWARM_SELECT)):
        return []
    row = names.variable(names.imported("typing", "TypeVarTuple"), "Row", "", unlike=())
    is_variadic = select.has_type_var_tuple_type
    arguments = f"*{row}" if is_variadic else f"{names.imported('builtins', 'tuple')}[*{row}]"
    kind = names.imported("typing", "TypeAlias")
    return [f"{ALIAS}: {kind} = {names.imported(select.module_name, select.name)}[{arguments}]"]


def with_plain_statements(registry: Registry, signature: Signature) -> Signature:
    """Let a method that takes a `SwarmSelect` take a `Select`, of which compiled code makes one."""
    if signature.receiver is None:
        return signature
    members = elements.members_of(signature.receiver)
    plain = [select for member in members for select in _plain(registry, member)]
    return signature._replace(receiver=types.UnionType.make_union([*members, *plain]))


def _plain(registry: Registry, receiver: types.ProperType) -> Iterator[types.Type]:
    """Yield `Select[Order]` for `SwarmSelect[Order]` or `LazySwarm[Order]`."""
    swarm = registry.find_class(fullnames.SWARM_SELECT)
    select = registry.find_class(fullnames.SELECT)
    if not (swarm and select and isinstance(receiver, types.Instance)):
        return
    model = elements.argument_for(receiver, fullnames.LAZY_SWARM)
    if model and swarm.has_base(receiver.type.fullname):
        yield map_instance_to_supertype(types.Instance(swarm, [model]), select)
