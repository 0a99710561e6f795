"""Refuses a model whose swarms would run Django's method, or would drop a library's."""

from django.db.models import Manager, Model, QuerySet

from .. import _lookup
from .._compat.django import QUERY_SET_ATTRIBUTES, RELATED_MANAGER_NAMES

_DJANGO_NAMES = RELATED_MANAGER_NAMES.union(dir(QuerySet()), dir(Manager()))


def refuse_hidden_names(model: type[Model]) -> None:
    for name in sorted(_DJANGO_NAMES.intersection(_lookup.definitions(model))):
        # An extension of every object, or of every model, is not meant for this one's query sets.
        owners = [base for base in model.__mro__ if base not in Model.__mro__]
        for hidden in (one for base in owners for one in _lookup.own(base, name)):
            raise TypeError(
                f"group method {name!r} of {model.__name__} ({hidden.label}) is hidden by the "
                f"{name!r} of Django's query sets or managers: give it another name, or override "
                f"{name!r} in a subclass of SwarmQuerySet"
            )


def refuse_dropped_query_set(manager: type, made: type) -> None:
    """Refuse a manager that inherits a library's, and makes a bare `SwarmQuerySet` for it."""
    for base in manager.__mro__:
        for attribute in QUERY_SET_ATTRIBUTES:
            dropped = vars(base).get(attribute)
            if isinstance(dropped, type) and not issubclass(made, dropped):
                raise TypeError(
                    f"{manager.__name__} makes a SwarmQuerySet in place of the {dropped.__name__} "
                    f"of {base.__name__}: write class Rows(SwarmQuerySet, {dropped.__name__}), and "
                    f"use {manager.__name__}.from_queryset(Rows)()"
                )
