"""Group methods of a Django model, on its query sets and on the managers that make them."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Final, Generic, Literal, Self

from django.db.models import Manager, Model, QuerySet
from django.db.models.signals import class_prepared
from typing_extensions import TypeVar

from .._swarm import Swarm
from . import _managers, _refusals
from ._conversion import converted

if TYPE_CHECKING:
    from datetime import date, datetime, tzinfo

    from django.db.models.expressions import Combinable

__all__ = ["SwarmManager", "SwarmQuerySet"]

# Other checkers cannot tell the model of `objects = SwarmManager()`, and take the default.
M_co = TypeVar("M_co", bound=Model, covariant=True, default=Any)
Row_co = TypeVar("Row_co", covariant=True, default=M_co)
T = TypeVar("T")

MYPY: Final = False


def _keeping_class(name: str) -> Callable[..., Any]:
    """Return an override of Django's method `name`, whose result has the class of its receiver.

    Django returns the other operand if one is empty, and starts anew if one is sliced.
    """

    @wraps(getattr(QuerySet, name))
    def combine(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = getattr(super(SwarmQuerySet, self), name)(*args, **kwargs)
        return converted(result, type(self)) if isinstance(result, QuerySet) else result

    return combine


if TYPE_CHECKING:

    class _Values(Generic[M_co]):
        """The methods that change the rows. In django-stubs they return a plain `QuerySet`."""

        def values(
            self, *fields: str | Combinable, **expressions: object
        ) -> "SwarmQuerySet[M_co, dict[str, Any]]": ...
        def values_list(
            self, *fields: str | Combinable, flat: bool = False, named: bool = False
        ) -> "SwarmQuerySet[M_co, Any]": ...
        def dates(
            self,
            field_name: str,
            kind: Literal["year", "month", "week", "day"],
            order: Literal["ASC", "DESC"] = "ASC",
        ) -> "SwarmQuerySet[M_co, date]": ...
        def datetimes(
            self,
            field_name: str,
            kind: Literal["year", "month", "week", "day", "hour", "minute", "second"],
            order: Literal["ASC", "DESC"] = "ASC",
            tzinfo: tzinfo | None = None,
        ) -> "SwarmQuerySet[M_co, datetime]": ...

else:

    class _Values:
        def __class_getitem__(cls, arguments: object) -> type:
            return cls


class SwarmQuerySet(_Values[M_co], QuerySet[M_co, Row_co], Swarm[Row_co]):
    """A `QuerySet` that is a swarm of its model. Finding a group method runs no query.

    As for `QuerySet`, the second type argument is that of the rows, which `values()` changes.
    """

    def __element_type__(self) -> type[M_co]:
        return self.model

    if TYPE_CHECKING:
        # In django-stubs, `model` may be any model, whatever the type argument.
        def __init__(
            self,
            model: type[M_co] | None = None,
            query: Any = None,
            using: str | None = None,
            hints: dict[str, Model] | None = None,
        ) -> None: ...

        if not MYPY:  # Under mypy, django-stubs makes a class for the manager.

            @classmethod
            def as_manager(cls) -> "_AnyManager[M_co]": ...

    else:

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            # An extension may come after its model was checked, and any manager may make this.
            if self.model is not None:
                _refusals.refuse_hidden_names(self.model)

        def __class_getitem__(cls, arguments: object) -> type[Self]:
            """Ignore a subscript, as Django does.

            The rows may be of a proxy or a child model, which only `self.model` can tell.
            """
            return cls

        def __init_subclass__(cls, /, **kwargs: Any) -> None:
            cls.__class_getitem__ = vars(SwarmQuerySet)["__class_getitem__"]
            super().__init_subclass__(**kwargs)

        @classmethod
        def as_manager(cls) -> Manager[M_co]:
            """Return the manager that the next base makes, which may be a library's."""
            manager = super().as_manager()
            made = type(manager)
            if vars(made).get("_queryset_class") is cls:
                # The class is new. django-stubs knows it by this name, whatever its base is.
                made.__module__ = cls.__module__
                made.__name__ = made.__qualname__ = f"ManagerFrom{cls.__name__}"
            _managers.equip(made)  # The model may be complete already, as with `add_to_class()`.
            return manager

        def __getitem__(self, index: int | slice) -> Any:
            found = super().__getitem__(index)
            if not (isinstance(index, slice) and not index.step and isinstance(found, list)):
                return found
            # Django slices the list of the rows once they are fetched, which no type can show.
            rows = self.all()[index]
            rows._result_cache, rows._prefetch_done = found, self._prefetch_done
            return rows

        __and__ = _keeping_class("__and__")
        __or__ = _keeping_class("__or__")
        __xor__ = _keeping_class("__xor__")
        union = _keeping_class("union")
        intersection = _keeping_class("intersection")


class SwarmManager(_Values[M_co], Manager[M_co, SwarmQuerySet[M_co]], _managers.GroupCalls):  # type: ignore[type-arg, unused-ignore]
    """A manager that makes `SwarmQuerySet`s, for a model that has no query set of its own."""

    _queryset_class: Any = SwarmQuerySet

    @classmethod
    def from_queryset(
        cls, queryset_class: type[QuerySet[M_co]], class_name: str | None = None
    ) -> type[Self]:
        if not issubclass(queryset_class, SwarmQuerySet):
            name = queryset_class.__name__
            raise TypeError(
                f"{cls.__name__} needs a SwarmQuerySet, and {name} is not one: "
                f"write class {name}(SwarmQuerySet)"
            )
        return super().from_queryset(queryset_class, class_name)

    if TYPE_CHECKING:
        # django-stubs returns `Self` here, for which ty would take the bound of `M_co`, and not its
        # default.
        def __new__(cls: type[T], *args: Any, **kwargs: Any) -> T: ...

        if not MYPY:  # The plugin knows which names there are. Other checkers must accept any.

            def __getattr__(self, name: str) -> Any: ...


if TYPE_CHECKING and not MYPY:

    class _AnyManager(SwarmManager[M_co], Any):
        """What `as_manager()` returns. It may be the manager of any library."""


def _prepare(sender: type[Model], **_: object) -> None:
    """Refuse a new model on which a swarm would not do as it says, and equip its managers."""
    # django-stubs imports the models inside mypy, which would show an error here as its own crash.
    # Our plugin reports a hidden name there, and a query set still refuses the model.
    is_in_mypy = "mypy_django_plugin.main" in sys.modules
    for manager in sender._meta.managers:
        made = _managers.declared_class(manager)
        if (made or isinstance(manager, SwarmManager)) and not is_in_mypy:
            _refusals.refuse_hidden_names(sender)
        if made is SwarmQuerySet:
            _refusals.refuse_dropped_query_set(type(manager), made)
    _managers.watch(sender)


class_prepared.connect(_prepare)
