"""Group methods of a Django model, on its query sets and managers: `objects = SwarmManager()`."""

from collections.abc import Callable, Sequence
from functools import wraps
from types import MethodType
from typing import TYPE_CHECKING, Any, Final, Self

from django.db.models import Manager, Model, QuerySet
from django.db.models.query import ModelIterable
from typing_extensions import TypeVar

from . import _lookup
from ._collections import SwarmList
from ._element import ElementTypeError
from ._forwarder import skipped
from ._swarm import Swarm

__all__ = ["SwarmManager", "SwarmQuerySet"]

# Other checkers cannot tell the model of `objects = SwarmManager()`, and take the default.
M_co = TypeVar("M_co", bound=Model, covariant=True, default=Any)
T = TypeVar("T")

MYPY: Final = False


class SwarmQuerySet(QuerySet[M_co], Swarm[M_co]):
    """A `QuerySet` that is a swarm of its model. Finding a group method runs no query."""

    def __element_type__(self) -> type[M_co]:
        if not issubclass(self._iterable_class, ModelIterable):
            raise ElementTypeError(
                "after values() or values_list() the rows are not models, so they have no group "
                "methods: call the group method first"
            )
        return self.model

    @classmethod
    def as_manager(cls) -> "SwarmManager[M_co]":  # type: ignore[override, unused-ignore]
        """Return a manager with the methods of this class, and the model's group methods."""
        manager: Any = SwarmManager.from_queryset(cls)()
        manager._built_with_as_manager = True  # So that a migration writes `as_manager()`.
        return manager  # type: ignore[no-any-return]

    if TYPE_CHECKING:
        # In django-stubs, `model` may be any model, whatever the type argument.
        def __init__(
            self,
            model: type[M_co] | None = None,
            query: Any = None,
            using: str | None = None,
            hints: dict[str, Model] | None = None,
        ) -> None: ...

    else:

        def __class_getitem__(cls, arguments: object) -> type[Self]:
            """Ignore a subscript, as Django does.

            The rows may be of a proxy or a child model, which only `self.model` can tell.
            """
            return cls

        def __init_subclass__(cls, /, **kwargs: Any) -> None:
            cls.__class_getitem__ = vars(SwarmQuerySet)["__class_getitem__"]
            super().__init_subclass__(**kwargs)

        def __getitem__(self, index: int | slice) -> Any:
            found = super().__getitem__(index)
            # Once the rows are fetched or prefetched, Django's slice is a list.
            is_rows = isinstance(index, slice) and type(found) is list
            has_models = is_rows and issubclass(self._iterable_class, ModelIterable)
            return SwarmList(found, of=self.model) if has_models else found


class SwarmManager(Manager[M_co]):
    """A manager that makes `SwarmQuerySet`s, and passes the model's group methods on to one."""

    _queryset_class = SwarmQuerySet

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

    def __dir__(self) -> list[str]:
        model = vars(self).get("model")
        names = _lookup.definitions(model) if model else ()
        offered = [name for name in names if _is_offered(self, name)]
        return [*{*super().__dir__(), *offered}]

    if not MYPY:  # The plugin knows which names there are. Other checkers must accept any.

        @skipped
        def __getattr__(self, name: str) -> Any:
            model = vars(self).get("model")  # While a manager is being copied, it has no model yet.
            if not (model and name in _lookup.definitions(model)):
                return object.__getattribute__(self, name)  # Raises Python's own error.
            definition = _lookup.lookup(model, name, self)
            if why := _why_withheld(self, definition):
                raise AttributeError(
                    f"{type(self).__name__!r} object has no attribute {name!r}, as {why}: "
                    f"call it on a query set, as in .all().{name}",
                    name=name,
                    obj=self,
                )
            if definition.is_property:
                return definition.method(model)(self.get_queryset())
            return MethodType(_on_new_query_set(model, definition), self)

    if TYPE_CHECKING:
        # django-stubs returns `Self` here, for which ty would take the bound of `M_co`, and not its
        # default.
        def __new__(cls: type[T], *args: Any, **kwargs: Any) -> T: ...

        # Related managers, and older django-stubs, take no type argument for the query set.
        def get_queryset(self) -> SwarmQuerySet[M_co]: ...
        def all(self) -> SwarmQuerySet[M_co]: ...
        def none(self) -> SwarmQuerySet[M_co]: ...
        def reverse(self) -> SwarmQuerySet[M_co]: ...
        def filter(self, *args: Any, **kwargs: Any) -> SwarmQuerySet[M_co]: ...
        def exclude(self, *args: Any, **kwargs: Any) -> SwarmQuerySet[M_co]: ...
        def complex_filter(self, filter_obj: Any) -> SwarmQuerySet[M_co]: ...
        def annotate(self, *args: Any, **kwargs: Any) -> SwarmQuerySet[M_co]: ...
        def alias(self, *args: Any, **kwargs: Any) -> SwarmQuerySet[M_co]: ...
        def order_by(self, *field_names: Any) -> SwarmQuerySet[M_co]: ...
        def distinct(self, *field_names: str) -> SwarmQuerySet[M_co]: ...
        def select_related(self, *fields: str | None) -> SwarmQuerySet[M_co]: ...
        def prefetch_related(self, *lookups: Any) -> SwarmQuerySet[M_co]: ...
        def defer(self, *fields: str | None) -> SwarmQuerySet[M_co]: ...
        def only(self, *fields: str) -> SwarmQuerySet[M_co]: ...
        def using(self, alias: str | None) -> SwarmQuerySet[M_co]: ...
        def fetch_mode(self, fetch_mode: Any) -> SwarmQuerySet[M_co]: ...
        def union(self, *other_qs: Any, all: bool = ...) -> SwarmQuerySet[M_co]: ...
        def intersection(self, *other_qs: Any) -> SwarmQuerySet[M_co]: ...
        def difference(self, *other_qs: Any) -> SwarmQuerySet[M_co]: ...
        def select_for_update(
            self,
            nowait: bool = ...,
            skip_locked: bool = ...,
            of: Sequence[str] = ...,
            no_key: bool = ...,
        ) -> SwarmQuerySet[M_co]: ...


def _is_offered(manager: SwarmManager[Any], name: str) -> bool:
    return not _why_withheld(manager, _lookup.definitions(manager.model)[name][0])


def _why_withheld(manager: SwarmManager[Any], definition: _lookup.Definition) -> str | None:
    """Apply the rules by which Django copies the methods of a query set to a manager."""
    if hasattr(manager._queryset_class, definition.name):  # Such as `delete`.
        return "the query set has its own attribute of that name"
    queryset_only = getattr(definition.method(manager.model), "queryset_only", None)
    if queryset_only is True:
        return "the group method is queryset_only"
    is_private = queryset_only is not False and definition.name.startswith("_")
    return "the group method is private" if is_private else None


def _on_new_query_set(model: type, definition: _lookup.Definition) -> Callable[..., Any]:
    """Return a manager method that runs the group method on a new query set at each call.

    A caller may store the bound method, and must not then see the rows of an earlier call.
    """

    @wraps(definition.method(model))
    @skipped
    def call(manager: SwarmManager[Any], /, *args: Any, **kwargs: Any) -> Any:
        return definition.method(model)(manager.get_queryset(), *args, **kwargs)

    call.__name__ = definition.name  # A bound method is pickled by this name.
    return call
