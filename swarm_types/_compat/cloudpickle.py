"""cloudpickle sends a class or function by value if it has no importable name, as in a script.

It then pickles the attributes of the class, but knows only Python's own kind of classmethod.
"""

from collections.abc import Callable
from operator import getitem
from typing import Any


def as_decorated(decorator: Callable[..., Any], function: Callable[..., Any]) -> tuple[Any, ...]:
    """Return the `__reduce__` value of a method that `decorator` makes of a classmethod."""
    return decorator, (classmethod(function),)


def as_original(method: object) -> tuple[Any, ...]:
    """Return the `__reduce__` value of a stand-in for `method`, which the new class makes anew."""
    return getitem, ([method], 0)


def needed_globals(module: object, qualname: str) -> dict[str, Any]:
    """Return the one global that leads to a class. A function's other globals stay behind too."""
    outermost = qualname.partition(".")[0]
    return {outermost: getattr(module, outermost)}
