"""A group call refuses an abstract method.

Python refuses to make an instance of an abstract class, so an ordinary call never reaches an
abstract body. A group call needs no instance. `super()` does not pass through here, and so reaches
the body as usual.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Never


def is_abstract(method: object) -> bool:
    # Asking a bound method for what it lacks is much slower than asking its function.
    return getattr(getattr(method, "__func__", method), "__isabstractmethod__", False) is True


def refusing(method: Callable[..., Any], name: str, element: type) -> Callable[..., Never]:
    """Return a stand-in for `method` that raises when it is called, so that `hasattr` works."""

    @wraps(getattr(method, "__func__", method))
    def refuse(*args: object, **kwargs: object) -> Never:
        raise TypeError(
            f"group method {name!r} of {element.__name__} is abstract: call it on a collection "
            "whose element type implements it, or split the elements by class"
        )

    return classmethod(refuse).__get__(None, element)


def is_ever_abstract(element: type, attribute: str) -> bool:
    """Tell if `attribute` is abstract in any class that shares it with `element`."""
    pending = [base for base in element.__mro__ if attribute in vars(base)]
    seen: set[type] = set()
    while pending:
        cls = pending.pop()
        if is_abstract(vars(cls).get(attribute)):
            return True
        seen.add(cls)
        pending += set(type.__subclasses__(cls)) - seen
    return False
