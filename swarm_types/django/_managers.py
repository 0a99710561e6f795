"""Lets a manager pass a group call on to its query set, if that is a swarm.

Django copies the methods of a query set to the manager's class, but group methods belong to the
model, and may come later. So the class gets `GroupCalls` as its last base, as a class of swarms
gets one. It stays the same class, which migrations, django-stubs and related managers rely on.
"""

from collections.abc import Callable
from functools import cache, wraps
from inspect import getattr_static
from types import MethodType
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from django.db.models import Manager, Model, QuerySet

from .. import _dispatch, _lookup
from .._compat import lazy_imports
from .._definition import Definition, check_family
from .._forwarder import Reference, skipped
from .._rivals import run_lazy_imports
from .._structure import Fit
from .._swarm import Swarm
from ._conversion import converted

_waiting: WeakSet[type[Model]] = WeakSet()
"""The models that have no group method yet."""
_Names: Any = type(_dispatch.Fallback)("Names", (), {"__slots__": ()})
"""Has an attribute for the name of every group method, which `dir` and `help` do not list."""


class _Placeholder:
    __slots__ = ()


class GroupCalls(_Placeholder):
    """The last base of a manager."""

    __slots__ = ()

    def __init_subclass__(cls, /, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # Django makes a subclass of the default manager for each relation.
        if {"get_prefetch_querysets", "get_queryset"} <= vars(cls).keys():
            cls.get_queryset = _like_default(vars(cls)["get_queryset"])  # type: ignore[attr-defined]

    def __dir__(self) -> list[str]:
        found = _definitions(self)
        offered = [name for name in found if not _why_withheld(self, found[name][0])]
        return [*{*super().__dir__(), *offered}]

    if not TYPE_CHECKING and lazy_imports.are_the_default():

        @skipped
        def __getattr__(self, name: str) -> Any:
            """Look once more, as an import that Python has put off may define `name`."""
            # Python also asks here when a property has raised. It must not run twice.
            own = getattr_static(self, name, None)
            is_group_property = any(one.is_property for one in _definitions(self).get(name, ()))
            if is_group_property or isinstance(own, property):
                message = f"the property {name!r} of {type(self).__name__} raised an AttributeError"
                raise AttributeError(message, name=name, obj=self)
            run_lazy_imports(name)
            return object.__getattribute__(self, name)


# Named in the class statement, this base would pass its metaclass on. And Python cannot swap a base
# in for `object`.
GroupCalls.__bases__ = (_Names,)


def equip(manager: type) -> None:
    # Django's own class makes no swarms.
    if manager is not Manager and not issubclass(manager, GroupCalls):
        bases = [base for base in manager.__bases__ if base is not object]
        manager.__bases__ = (*bases, GroupCalls)


def watch(model: type[Model]) -> None:
    """Equip the managers of `model` that may make swarms.

    Unless a manager declares them, only a call of `get_queryset()` can tell, and it is too early
    for one. Such a manager is left as it is until the model has a group method.
    """
    has_methods = bool(_lookup.definitions(model)) or lazy_imports.are_the_default()
    for manager in model._meta.managers:
        if has_methods or declared_class(manager):
            equip(type(manager))
    if has_methods:
        _waiting.discard(model)
    else:
        _waiting.add(model)


def declared_class(manager: object) -> type | None:
    """Return the class that `manager` names for its query sets, if those are swarms."""
    declared = getattr(manager, "_queryset_class", QuerySet)
    return declared if issubclass(declared, Swarm) else None


def _add_name(name: str) -> None:
    setattr(_Names, name, _Name(name))
    owners = set(_lookup.owners(name))
    for model in list(_waiting):
        if _lookup.structural(name) or not owners.isdisjoint(model.__mro__):
            watch(model)


class _Name:
    """The attribute of managers for one name. Unlike `__getattr__`, it also serves `super()`."""

    def __init__(self, name: str) -> None:
        self._name = name

    @skipped
    def __get__(self, manager: Any, cls: type) -> Any:
        name, owner = self._name, cls if manager is None else manager
        # A subclass may list a mixin after the manager that has this base.
        if any(name in vars(base) for base in cls.__mro__[cls.__mro__.index(_Names) + 1 :]):
            return getattr(super(_Names, owner), name)
        run_lazy_imports(name)
        missing = f"{cls.__name__!r} object has no attribute {name!r}"
        if name not in _definitions(manager) and not _leaves_open(manager, name):
            raise AttributeError(missing, name=name, obj=owner)
        definition = _lookup.lookup(manager.model, name, manager)
        if why := _why_withheld(manager, definition):
            raise AttributeError(f"{missing}, as {why}", name=name, obj=manager)
        call = _on_new_query_set(manager.model, definition)
        if definition.is_property:
            return call(manager)
        return (Reference if _lookup.has_rivals(manager.model, name) else MethodType)(call, manager)


def _model_of(manager: object) -> type | None:
    # A manager has no model before its model is defined, nor while it is being copied.
    return getattr(manager, "__dict__", {}).get("model")


def _definitions(manager: object) -> _lookup.Table:
    model = _model_of(manager)
    return _lookup.definitions(model) if model else {}


def _leaves_open(manager: object, name: str) -> bool:
    """Tell if the model may fit a structural extension by attributes that it does not declare."""
    model = _model_of(manager)
    return bool(model and _lookup.fitting(model, name, Fit.OPEN))


def _query_set_class(manager: Any) -> type:
    return declared_class(manager) or type(manager.get_queryset())


def _why_withheld(manager: Any, definition: Definition) -> str | None:
    """Apply the rules by which Django copies the methods of a query set to a manager."""
    made = _query_set_class(manager)
    if not issubclass(made, Swarm):
        bases = "SwarmQuerySet" if made is QuerySet else f"SwarmQuerySet, {made.__name__}"
        return (
            f"its {made.__name__} is no swarm: write class Rows({bases}), and make the manager "
            "with from_queryset(Rows)"
        )
    fix = f"call it on a query set, as in .all().{definition.name}"
    if hasattr(made, definition.name):
        return f"the query set has its own attribute of that name: {fix}"
    queryset_only = getattr(definition.method(manager.model), "queryset_only", None)
    if queryset_only is True:
        return f"the group method is queryset_only: {fix}"
    is_private = queryset_only is not False and definition.name.startswith("_")
    return f"the group method is private: {fix}" if is_private else None


def _on_new_query_set(model: type, definition: Definition) -> Callable[..., Any]:
    """Return a manager method that runs the group method on a new query set at each call.

    A caller may store the bound method, and must not then see the rows of an earlier call.
    """

    @wraps(definition.method(model))
    @skipped
    def call(manager: Any, /, *args: Any, **kwargs: Any) -> Any:
        rows, found = manager.get_queryset(), definition
        if rows.model is not model:  # The rows were prefetched as those of a proxy.
            found = _lookup.lookup(rows.model, definition.name, rows)
            check_family(rows.model, definition, found)
        return found.method(rows.model)(rows, *args, **kwargs)

    call.__name__ = definition.name  # A bound method is pickled by this name.
    return call


def _like_default(get_queryset: Callable[..., Any]) -> Callable[..., Any]:
    """Have a related manager make swarms if the default manager of its model does.

    Django returns whatever query set a `Prefetch` was given. And it drops the arguments of the
    default manager, which may have named the class.
    """
    default_class = cache(lambda model: _query_set_class(model._default_manager))

    @wraps(get_queryset)
    def get_swarm(manager: Any, /, *args: Any, **kwargs: Any) -> Any:
        rows = get_queryset(manager, *args, **kwargs)
        if isinstance(rows, Swarm):
            return rows
        kind = default_class(manager.model)
        return converted(rows, kind) if issubclass(kind, Swarm) else rows

    return get_swarm


_dispatch.listen(_add_name)
