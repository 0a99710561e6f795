"""Marks: attributes that users set on a group method for a library, such as `alters_data`."""

from typing import Any

inherited: set[str] = set()
"""The marks that an override takes from what it overrides. An integration adds to it."""


def share(method: Any = None, /, *overridden: Any) -> None:
    """Put the marks of `method` on its function, with those that it inherits."""
    function, own = _function_of(method), _marks_of(method)
    marks: dict[str, Any] = {}
    for old in map(_marks_of, reversed(overridden)):
        marks |= {name: old[name] for name in inherited & old.keys() if name not in own}
    if function is not method:
        # In a class body, `purge.alters_data = True` sets the mark on the classmethod object. But a
        # library reads it from the bound method, which shows only the function's attributes.
        marks |= own
    if marks and hasattr(function, "__dict__"):
        vars(function).update(marks)


def _function_of(method: Any) -> Any:
    return method.__func__ if issubclass(type(method), classmethod) else method


def _marks_of(method: Any) -> dict[str, Any]:
    found = {**getattr(_function_of(method), "__dict__", {}), **getattr(method, "__dict__", {})}
    return {name: value for name, value in found.items() if not name.startswith("__")}
