"""SQLAlchemy's own `Select` as the receiver of a compiled call."""

from importlib import import_module


def is_statement(cls: type) -> bool:
    """Tell if `cls` is or inherits `Select`, without importing SQLAlchemy."""
    return any(
        base.__name__ == "Select" and base.__module__ == "sqlalchemy.sql.selectable"
        for base in cls.__mro__
    )


def as_swarm(statement: object) -> object:
    """Return the statement as a swarm of the model that it selects, whatever mypy took it for."""
    return import_module("swarm_types.sqlalchemy._statements").as_swarm(statement)
