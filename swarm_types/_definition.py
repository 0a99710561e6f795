"""One definition of a group method: its record, its clashes, its marks, and if it is abstract."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, Never

from ._compat import django
from ._element_type import with_subclasses
from ._structure import Shape


class Definition(NamedTuple):
    """One `@group` or `@extend`. It never refers to its class, so tables keep none alive."""

    name: str
    attribute: str
    is_property: bool
    label: str
    family: object
    """A key that a definition shares with its overrides, and with no other definition."""
    home: str
    """The module that defines it, as `_rivals.home_of` names it."""
    module: str
    """The name of that module."""
    function: Callable[..., Any] | None = None
    """An extension's function. A method is bound anew at each call, so that patches count."""
    module_run: object = None
    """For an extension, its module's `__spec__`, which changes when the module is reloaded."""
    shape: Shape | None = None
    """For a structural extension, which belongs to no class, the elements that it is for."""

    def method(self, element: type) -> Callable[..., Any]:
        """Return what to call with the receiver as its first argument."""
        method = self.function or getattr(element, self.attribute)
        return _refusing(method, self.name, element) if is_abstract(method) else method


def two_overrides(cls: type, old: Definition, new: Definition) -> TypeError:
    return TypeError(
        f"group method {new.name!r} of {cls.__name__} has two overrides, "
        f"{old.label} and {new.label}: remove one"
    )


def check_family(element: type, old: Definition, new: Definition) -> None:
    if old.family != new.family:
        can_override = old.function and new.function and not (old.shape and new.shape)
        fix = "give one overrides= or another name=" if can_override else "give one another name="
        raise TypeError(
            f"group method {new.name!r} of {element.__name__} has two unrelated definitions, "
            f"{old.label} and {new.label}: {fix}"
        )
    if old.is_property != new.is_property:
        has_options = old.function or old.name != old.attribute
        fix = f": mark it @group{'property' if old.is_property else 'method'}"
        raise TypeError(
            f"{new.label} must keep property={old.is_property} from {old.label}"
            + ("" if has_options else fix)
        )


def renamed(override: str, name: str, overridden: str) -> TypeError:
    return TypeError(f"{override} must keep name={name!r} from {overridden}")


def is_abstract(method: object) -> bool:
    # Asking a bound method for what it lacks is much slower than asking its function.
    return getattr(getattr(method, "__func__", method), "__isabstractmethod__", False) is True


def _refusing(method: Callable[..., Any], name: str, element: type) -> Callable[..., Never]:
    """Return a stand-in for `method` that raises when it is called, so that `hasattr` works.

    Python refuses to make an instance of an abstract class, but a group call needs no instance.
    `super()` does not pass through here, and so reaches the body as usual.
    """

    @wraps(getattr(method, "__func__", method))
    def refuse(*args: object, **kwargs: object) -> Never:
        raise TypeError(
            f"group method {name!r} of {element.__name__} is abstract: call it on a collection "
            "whose element type implements it, or split the elements by class"
        )

    return classmethod(refuse).__get__(None, element)


def is_ever_abstract(element: type, attribute: str) -> bool:
    """Tell if `attribute` is abstract in any class that shares it with `element`."""
    sharing = with_subclasses(base for base in element.__mro__ if attribute in vars(base))
    return any(is_abstract(vars(cls).get(attribute)) for cls in sharing)


def share_marks(method: Any = None, /, *overridden: Any) -> None:
    """Put the marks of `method` on its function, with those that it inherits.

    A mark is an attribute that users set on a group method for a library, such as `alters_data`.
    """
    function, own = _function_of(method), _marks_of(method)
    marks: dict[str, Any] = {}
    for old in map(_marks_of, reversed(overridden)):
        marks |= {
            name: old[name] for name in django.INHERITED_MARKS & old.keys() if name not in own
        }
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
