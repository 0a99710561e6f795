"""The record of one group method, and the errors for two that do not go together."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ._abstract import is_abstract, refusing


class Definition(NamedTuple):
    """One `@group` or `@extend`. It never refers to its class, so tables keep none alive."""

    name: str
    attribute: str
    is_property: bool
    label: str
    family: object
    """A key that a definition shares with its overrides, and with no other definition."""
    home: str
    """The module that defines it, as `_scope.home_of` names it."""
    module: str
    """The name of that module."""
    function: Callable[..., Any] | None = None
    """An extension's function. A method is bound anew at each call, so that patches count."""
    module_run: object = None
    """For an extension, its module's `__spec__`, which changes when the module is reloaded."""

    def method(self, element: type) -> Callable[..., Any]:
        """Return what to call with the receiver as its first argument."""
        method = self.function or getattr(element, self.attribute)
        return refusing(method, self.name, element) if is_abstract(method) else method


def two_overrides(cls: type, old: Definition, new: Definition) -> TypeError:
    return TypeError(
        f"group method {new.name!r} of {cls.__name__} has two overrides, "
        f"{old.label} and {new.label}: remove one"
    )


def check_family(element: type, old: Definition, new: Definition) -> None:
    if old.family != new.family:
        both_extend = old.function and new.function
        fix = "give one overrides= or another name=" if both_extend else "give one another name="
        raise TypeError(
            f"group method {new.name!r} of {element.__name__} has two unrelated definitions, "
            f"{old.label} and {new.label}: {fix}"
        )
    if old.is_property != new.is_property:
        raise TypeError(f"{new.label} must keep property={old.is_property} from {old.label}")
