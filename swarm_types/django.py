"""Group methods of a Django model, on its query sets and managers: `objects = SwarmManager()`."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from types import MethodType
from typing import TYPE_CHECKING, Any, Final, Self

from django.db.models import Manager, Model, QuerySet
from django.db.models.query import ModelIterable
from django.db.models.signals import class_prepared
from typing_extensions import TypeVar

from . import _lookup
from ._collections import SwarmList
from ._compat.django import RELATED_MANAGER_NAMES
from ._definition import Definition, check_family
from ._element_type import ElementTypeError
from ._forwarder import Reference, skipped
from ._rivals import run_lazy_imports
from ._swarm import Swarm

__all__ = ["SwarmManager", "SwarmQuerySet"]

# Other checkers cannot tell the model of `objects = SwarmManager()`, and take the default.
M_co = TypeVar("M_co", bound=Model, covariant=True, default=Any)
T = TypeVar("T")

MYPY: Final = False

_DJANGO_NAMES = RELATED_MANAGER_NAMES.union(dir(QuerySet()), dir(Manager()))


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
        """Return the manager that the next base makes, with the model's group methods added.

        That base may be a library's, whose own manager hides some rows.
        """
        manager: Any = super().as_manager()
        made = type(manager)
        if not issubclass(made, SwarmManager):
            # django-stubs finds the class by this name and by its first base. But `Manager` must
            # not come before a manager that does not inherit it.
            name = f"SwarmManagerFrom{cls.__name__}"
            bases = (SwarmManager, made) if issubclass(made, Manager) else (made, SwarmManager)
            body = {"__module__": made.__module__, "_queryset_class": made._queryset_class}
            manager.__class__ = type(name, bases, body)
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

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            # An extension may come after its model was checked, and any manager may make this.
            if self.model is not None:
                _refuse_hidden_names(self.model)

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
            run_lazy_imports(name)
            if not (model and name in _lookup.definitions(model)):
                # Without a `__getattr__` of another base, this raises Python's own error.
                return getattr(super(), "__getattr__", super().__getattribute__)(name)
            definition = _lookup.lookup(model, name, self)
            if why := _why_withheld(self, definition):
                raise AttributeError(
                    f"{type(self).__name__!r} object has no attribute {name!r}, as {why}: "
                    f"call it on a query set, as in .all().{name}",
                    name=name,
                    obj=self,
                )
            call = _on_new_query_set(model, definition)
            if definition.is_property:
                return call(self)
            return (Reference if _lookup.has_rivals(model, name) else MethodType)(call, self)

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


def _why_withheld(manager: SwarmManager[Any], definition: Definition) -> str | None:
    """Apply the rules by which Django copies the methods of a query set to a manager."""
    if hasattr(manager._queryset_class, definition.name):
        return "the query set has its own attribute of that name"
    queryset_only = getattr(definition.method(manager.model), "queryset_only", None)
    if queryset_only is True:
        return "the group method is queryset_only"
    is_private = queryset_only is not False and definition.name.startswith("_")
    return "the group method is private" if is_private else None


def _on_new_query_set(model: type, definition: Definition) -> Callable[..., Any]:
    """Return a manager method that runs the group method on a new query set at each call.

    A caller may store the bound method, and must not then see the rows of an earlier call.
    """

    @wraps(definition.method(model))
    @skipped
    def call(manager: SwarmManager[Any], /, *args: Any, **kwargs: Any) -> Any:
        rows, found = manager.get_queryset(), definition
        if rows.model is not model:  # The rows were prefetched as those of a proxy.
            found = _lookup.lookup(rows.model, definition.name, rows)
            check_family(rows.model, definition, found)
        return found.method(rows.model)(rows, *args, **kwargs)

    call.__name__ = definition.name  # A bound method is pickled by this name.
    return call


def _check_model(sender: type[Model], **_: object) -> None:
    """Refuse a new model on which a swarm's manager would do something else than it says."""
    # django-stubs imports the models inside mypy, which would show an error here as its own crash.
    # Our plugin reports a hidden name there, and a query set still refuses the model.
    is_in_mypy = "mypy_django_plugin.main" in sys.modules
    for manager in sender._meta.managers:
        made = getattr(manager, "_queryset_class", QuerySet)
        has_swarms = isinstance(manager, SwarmManager) or issubclass(made, SwarmQuerySet)
        if has_swarms and not is_in_mypy:
            _refuse_hidden_names(sender)
        if made is SwarmQuerySet:
            _refuse_dropped_query_set(type(manager))


def _refuse_hidden_names(model: type[Model]) -> None:
    for name in sorted(_DJANGO_NAMES.intersection(_lookup.definitions(model))):
        # An extension of every object, or of every model, is not meant for this one's query sets.
        owners = [base for base in model.__mro__ if base not in Model.__mro__]
        for hidden in (one for base in owners for one in _lookup.own(base, name)):
            raise TypeError(
                f"group method {name!r} of {model.__name__} ({hidden.label}) is hidden by the "
                f"{name!r} of Django's query sets or managers: give it another name, or override "
                f"{name!r} in a subclass of SwarmQuerySet"
            )


def _refuse_dropped_query_set(manager: type) -> None:
    """Refuse a manager that inherits a library's too, and would not make that one's query sets."""
    for base in manager.__mro__:
        dropped = vars(base).get("_queryset_class", QuerySet)
        if dropped not in SwarmQuerySet.__mro__:
            raise TypeError(
                f"{manager.__name__} makes a SwarmQuerySet in place of the {dropped.__name__} of "
                f"{base.__name__}: write class Rows(SwarmQuerySet, {dropped.__name__}), and use "
                f"{manager.__name__}.from_queryset(Rows)()"
            )


class_prepared.connect(_check_model)
