"""SQLAlchemy's own `Select` as a receiver. It knows its model, but needs compiling."""

from mypy import types
from mypy.maptype import map_instance_to_supertype

from .. import fullnames


def is_statement(instance: types.Instance) -> bool:
    return instance.type.has_base(fullnames.SELECT)


def model_of(instance: types.Instance) -> types.Type | None:
    """Return what `instance` selects, if it is a statement that selects one thing."""
    select = next((cls for cls in instance.type.mro if cls.fullname == fullnames.SELECT), None)
    if select is None or instance.type.fullname == fullnames.SELECT_OF_ALIAS:
        return None
    row = list(map_instance_to_supertype(instance, select).args)
    # SQLAlchemy 2.1 has `Select[Order]`, and 2.0 `Select[tuple[Order]]`.
    if len(row) == 1 and isinstance(wrapped := types.get_proper_type(row[0]), types.TupleType):
        row = wrapped.items
    return row[0] if len(row) == 1 and not isinstance(row[0], types.UnpackType) else None
