"""A method in a class that mypyc has compiled.

mypyc applies `@classmethod` last, wherever it is written. So `@group` gets a bare function there,
and what it returns ends up inside a plain classmethod.
"""

from collections.abc import Callable
from functools import wraps
from inspect import unwrap
from types import BuiltinMethodType, ClassMethodDescriptorType
from typing import Any


def as_classmethod(method: Any) -> "classmethod[Any, ..., Any] | None":
    """Return the classmethod that the source has, if `method` comes from mypyc."""
    compiled = unwrap(method) if callable(method) else None
    owner = compiled.__self__ if isinstance(compiled, BuiltinMethodType) else None
    if hasattr(owner, "__mypyc_attrs__"):  # An old mypyc has already bound it to its class.
        name = method.__name__
        if compiled is not method:
            raise TypeError(
                f"this mypyc binds {method.__qualname__} before its decorators run: "
                "upgrade mypy, or leave only @group and @classmethod on it"
            )
        return classmethod(_function(vars(owner)[name], name))
    if isinstance(compiled, ClassMethodDescriptorType):
        return classmethod(_function(method, compiled.__name__))
    if hasattr(compiled, "__internal_mypyc_setup"):  # Its class is named like attack_Fish_obj.
        return classmethod(_function(method, type(compiled).__name__.rsplit("_", 2)[0]))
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
