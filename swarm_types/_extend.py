"""`@extend`: group methods for a class, written outside it."""

import sys
from collections.abc import Callable
from inspect import unwrap
from typing import Any, Never, Protocol, TypeVar

from . import _dispatch, _lookup
from ._element import lineage
from ._group import check_name, check_parameters, renamed
from ._lookup import Definition
from ._scope import home_of

F = TypeVar("F", bound=Callable[..., Any])


class Extender(Protocol):
    def __call__(self, function: F, /) -> F: ...


# As a union, `cls` escapes mypy's rule that a `type[...]` argument is concrete.
def extend(
    cls: type[Any] | type[Never],
    /,
    *,
    name: str | None = None,
    property: bool | None = None,
    overrides: Callable[..., Any] | None = None,
) -> Extender:
    """Make a function a group method of `cls`. Its first parameter receives the collection.

    `name` and `property` are those of `@group`. `overrides` is the extension of a base class
    that this one replaces for `cls`, and gives both their defaults.
    """
    if not isinstance(cls, type):
        raise TypeError(
            f"@extend takes the class of the elements, not {cls!r}: write it as in @extend(Decimal)"
        )
    overridden = None if overrides is None else _overridden(cls, overrides)
    is_property = overridden.is_property if overridden and property is None else bool(property)

    def register(function: F) -> F:
        _check_function(function)
        caller = sys._getframe(1)
        is_at_top_level = caller.f_code.co_name == "<module>"
        # A decorator below this one may have replaced the function with one from its own module.
        namespace = caller.f_globals if is_at_top_level else _namespace_of(function)
        home = home_of(namespace)
        if is_at_top_level and "<locals>" in function.__qualname__ and not (name or overridden):
            raise TypeError(
                f"@extend got {function.__qualname__}, which has lost the extension's name: "
                "use functools.wraps in the decorator below it, or pass name="
            )
        new = Definition(
            name=name or (overridden.name if overridden else function.__name__),
            attribute=function.__name__,
            is_property=is_property,
            label=f"{function.__module__}.{function.__qualname__}",
            family=overridden.family if overridden else (home, function.__qualname__),
            home=home,
            function=function,
            module_run=namespace.get("__spec__"),
        )
        check_name(new.name if name is None else name, "@extend")
        if overridden and new.name != overridden.name:
            raise renamed(new.label, overridden.name, overridden.label)
        with _lookup.lock:
            outdated = [old for old in _lookup.own(cls, new.name) if _is_outdated(old, new)]
            _lookup.define(cls, new, replaces=outdated)
            _dispatch.renew_name(cls, new.name)
        return function

    return register


def _check_function(function: Callable[..., Any]) -> None:
    if isinstance(function, type | staticmethod) or not (
        callable(function) and hasattr(function, "__qualname__")
    ):
        raise TypeError(
            f"@extend marks a plain function, not {function!r}: "
            "write it above a def, or use @group in the class"
        )
    check_parameters(function, "extension", "items")


def _overridden(cls: type, overrides: Callable[..., Any]) -> Definition:
    wanted = _identity(overrides) if hasattr(overrides, "__qualname__") else None
    candidates = [
        old
        for base in lineage(cls)[1:]
        for found in _lookup.definitions(base).values()
        for old in found
        if old.function and _identity(old.function) == wanted
    ]
    if candidates:
        # Wrappers from one decorator share an identity.
        return next((old for old in candidates if old.function is overrides), candidates[0])
    raise TypeError(
        f"overrides= takes a function that extends a base class of {cls.__name__}, "
        f"not {overrides!r}: write it as in overrides=total"
    )


def _namespace_of(function: Callable[..., Any]) -> dict[str, Any]:
    return getattr(unwrap(function), "__globals__", {"__name__": function.__module__})


def _identity(function: Callable[..., Any]) -> tuple[str, str]:
    return home_of(_namespace_of(function)), function.__qualname__


def _is_outdated(old: Definition, new: Definition) -> bool:
    """Tell if `old` is `new` as an earlier run of its module defined it, under any name."""
    if not (old.function and new.function and old.home == new.home):
        return False
    is_same = old.function.__qualname__ == new.function.__qualname__
    return is_same or old.module_run is not new.module_run
