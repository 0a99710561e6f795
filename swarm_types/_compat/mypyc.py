"""A method in a class that mypyc has compiled.

mypyc applies `@classmethod` last, wherever it is written. So our decorators get a bare function
there, and what they return ends up inside a plain classmethod.
"""

from collections.abc import Callable
from functools import wraps
from inspect import unwrap
from types import BuiltinMethodType, ClassMethodDescriptorType
from typing import Any


def function_of(method: Any) -> Callable[..., Any] | None:
    """Return a Python function for what a decorator was given, if that comes from mypyc."""
    compiled = unwrap(method) if callable(method) else None
    owner = compiled.__self__ if isinstance(compiled, BuiltinMethodType) else None
    if hasattr(owner, "__mypyc_attrs__"):  # An old mypyc has already bound it to its class.
        name = method.__name__
        if compiled is not method:
            raise TypeError(
                f"this mypyc binds {method.__qualname__} before its decorators run: "
                "upgrade mypy, or leave only @groupmethod on it"
            )
        return _function(vars(owner)[name], name)
    if isinstance(compiled, ClassMethodDescriptorType):
        return _function(method, compiled.__name__)
    if hasattr(compiled, "__internal_mypyc_setup"):  # Its class is named like attack_Fish_obj.
        return _function(method, type(compiled).__name__.rsplit("_", 2)[0])
    return None


def _function(compiled: Callable[..., Any], name: str) -> Callable[..., Any]:
    @wraps(compiled)
    def function(cls: type, /, *args: Any, **kwargs: Any) -> Any:
        return compiled(cls, *args, **kwargs)

    function.__name__ = name
    return function


class CallsItsFunction:
    """Makes a classmethod callable, as it must be when mypyc wraps it in another classmethod."""

    __func__: Any

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__func__(*args, **kwargs)


def unwrapped(attribute: Any) -> Any:
    """Return the attribute of a class without the classmethod that mypyc has put around ours."""
    is_wrapped = type(attribute) is classmethod and isinstance(attribute.__func__, CallsItsFunction)
    return attribute.__func__ if is_wrapped else attribute
