"""`SwarmSelect`: a statement that is a lazy swarm of the model that it selects.

A statement of one model has a typed class, so that a scope costs no more than any group call. Any
other statement has the bare class, and `__element_type__` says why it has no scopes.
"""

from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Select, inspect
from sqlalchemy.orm import Mapper

from .._classes import is_typed, retype, untype
from .._element_type import ElementTypeError, container_of, element_or_none
from .._swarm import LazySwarm
from ._typing import SelectOf

M_co = TypeVar("M_co", covariant=True)


class SwarmSelect(SelectOf[M_co], LazySwarm[M_co]):
    """A `Select` that answers to the group methods of its model. `select(Order)` makes one."""

    inherit_cache = True

    def __element_type__(self) -> type[M_co]:
        selected = self.column_descriptions
        if len(selected) != 1:
            raise _no_scopes(f"{len(selected)} models or columns", "choose the columns last")
        model: type[M_co] | None = _model_of(selected[0]["expr"])
        if model:
            return model
        if selected[0].get("aliased") and selected[0]["expr"] is selected[0]["entity"]:
            # A scope names the model's own table, which would be added to the FROM clause.
            raise _no_scopes("an alias", "make the alias from its subquery()")
        raise _no_scopes("columns", "choose the columns last")

    @classmethod
    def _swarm_prepare(cls) -> None:
        super()._swarm_prepare()
        if is_typed(cls):  # SQLAlchemy reads this from each class's own namespace.
            cls.inherit_cache = _is_cached(container_of(cls))

    if not TYPE_CHECKING:  # The signatures stay those of the installed SQLAlchemy.

        def __init__(self, *entities: Any, **options: Any) -> None:
            super().__init__(*entities, **options)
            model = _model_of(entities[0]) if len(entities) == 1 else None
            if model:
                retype(self, model)
            else:
                untype(self)

        def __class_getitem__(cls, arguments: object) -> type:
            """Ignore a subscript, as `Select` does. Only the statement can tell its model."""
            return cls

        def add_columns(self, *entities: Any) -> Any:
            statement = super().add_columns(*entities)
            untype(statement)
            return statement

        def with_only_columns(self, *entities: Any, **options: Any) -> Any:
            statement = super().with_only_columns(*entities, **options)
            untype(statement)
            return statement


def _model_of(entity: object) -> type | None:
    found = inspect(entity, raiseerr=False)
    return found.class_ if isinstance(found, Mapper) else None


def _no_scopes(selected: str, then: str) -> ElementTypeError:
    return ElementTypeError(
        f"only a statement of one model has scopes, and this one selects {selected}: "
        f"call the scope on select(Model), and {then}"
    )


def _is_cached(cls: type) -> bool:
    return bool(vars(cls).get("inherit_cache"))


def as_swarm(statement: Any) -> object:
    """Return a copy of one of SQLAlchemy's own statements that has scopes, for compiled code."""
    if isinstance(statement, SwarmSelect):
        return statement
    cls: type = type(statement)
    swarm = statement.where()  # Each step makes a copy, even if it adds nothing.
    swarm.__class__ = _with_scopes(cls)
    if model := element_or_none(swarm):
        retype(swarm, model)
    return swarm


@cache
def _with_scopes(cls: type) -> Any:
    """Return a class of swarms that keeps what `cls` adds to `Select`, as SQLModel's does."""
    if cls is Select:
        return SwarmSelect
    body = {"inherit_cache": _is_cached(cls), "__module__": cls.__module__}
    return type(cls.__name__, (cls, SwarmSelect), body)
