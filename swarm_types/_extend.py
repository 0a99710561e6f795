"""`@extend`: group methods for a class, written outside it."""

import dis
import sys
from collections.abc import Callable
from inspect import unwrap
from types import CodeType, FrameType
from typing import Any, Never, Protocol, TypeVar

from . import _dispatch, _lookup
from ._define import check_name, check_parameters, renamed
from ._definition import Definition
from ._element import lineage
from ._scope import home_of, note_extension

F = TypeVar("F", bound=Callable[..., Any])


class Extender(Protocol):
    def __call__(self, function: F, /) -> F: ...


# mypy refuses an abstract class for a plain `type[...]` parameter, but not for a union.
def extend(
    cls: type[Any] | type[Never],
    /,
    *,
    name: str | None = None,
    property: bool | None = None,
    overrides: Callable[..., Any] | None = None,
) -> Extender:
    """Make a function a group method of `cls`. Its first parameter receives the collection.

    `name` and `property` mean the same as for `@group`. `overrides` is the extension of a base
    class that this one replaces for `cls`. If it is given, `name` and `property` default to those
    of that extension.
    """
    if not isinstance(cls, type):
        raise TypeError(
            f"@extend takes the class of the elements, not {cls!r}: write it as in @extend(Decimal)"
        )
    overridden = None if overrides is None else _overridden(cls, overrides)
    is_property = overridden.is_property if overridden and property is None else bool(property)

    def register(function: F) -> F:
        caller = sys._getframe(1)
        is_at_top_level = caller.f_code.co_name == "<module>"
        # A decorator below this one may have replaced the function with one from its own module.
        written = _name_after_def(function, caller) if is_at_top_level else None
        _check_function(function, written)
        namespace = caller.f_globals if is_at_top_level else _namespace_of(function)
        home, qualname = home_of(namespace), written or function.__qualname__
        attribute = written or function.__name__
        new = Definition(
            name=name or (overridden.name if overridden else attribute),
            attribute=attribute,
            is_property=is_property,
            label=f"{namespace.get('__name__') if written else function.__module__}.{qualname}",
            family=overridden.family if overridden else (home, qualname),
            home=home,
            module=str(namespace.get("__name__")),
            function=function,
            module_run=namespace.get("__spec__"),
        )
        check_name(new.name if name is None else name, "@extend")
        if overridden and new.name != overridden.name:
            raise renamed(new.label, overridden.name, overridden.label)
        with _lookup.lock:
            outdated = [old for old in _lookup.own(cls, new.name) if _is_outdated(old, new)]
            _lookup.define(cls, new, replaces=outdated)
            note_extension(function, home)
            _dispatch.add_extension(cls, new.name)
        return function

    return register


def _name_after_def(function: object, module: FrameType) -> str | None:
    """Return the name of the `def` being decorated, if a decorator without `wraps` has lost it."""
    code, kept = module.f_code, getattr(function, "__qualname__", None)
    bodies = [one for one in code.co_consts if isinstance(one, CodeType)]
    begun = [one for one in bodies if one.co_firstlineno <= module.f_lineno]
    if not begun or begun[-1].co_qualname == kept:
        return None
    # Python applies the decorators, and then stores the result under the name of the function.
    steps = (step for step in dis.get_instructions(code) if step.offset > module.f_lasti)
    last = next(step for step in steps if step.opname not in ("PRECALL", "CALL", "EXTENDED_ARG"))
    is_stored = last.opname in ("STORE_NAME", "STORE_GLOBAL")
    # A generic function's code stands inside that of `<generic parameters of name>`.
    names = {one.co_name.rpartition(" ")[2].removesuffix(">") for one in begun}
    return last.argval if is_stored and last.argval in names else None


def _check_function(function: Callable[..., Any], written: str | None) -> None:
    has_name = written or hasattr(function, "__qualname__")
    if isinstance(function, type | staticmethod) or not (callable(function) and has_name):
        raise TypeError(
            f"@extend marks a plain function, not {function!r}: "
            "write it above a def, or use @group in the class"
        )
    check_parameters(function, "extension", "items")


def _overridden(cls: type, overrides: Callable[..., Any]) -> Definition:
    extensions = [
        (old, old.function)
        for base in lineage(cls)[1:]
        for found in _lookup.definitions(base).values()
        for old in found
        if old.function
    ]
    # After a reload, `overrides` may be an earlier function of the same name.
    same = [old for old, function in extensions if function is overrides]
    alike = [old for old, function in extensions if _identity(function) == _identity(overrides)]
    if same or alike:
        return (same or alike)[0]
    raise TypeError(
        f"overrides= takes a function that extends a base class of {cls.__name__}, "
        f"not {overrides!r}: write it as in overrides=total"
    )


def _namespace_of(function: Callable[..., Any]) -> dict[str, Any]:
    return getattr(unwrap(function), "__globals__", {"__name__": function.__module__})


def _identity(function: Callable[..., Any]) -> object:
    if not hasattr(function, "__qualname__"):
        return id(function)
    return home_of(_namespace_of(function)), function.__qualname__


def _is_outdated(old: Definition, new: Definition) -> bool:
    """Tell if `new` replaces `old`, because their module has run again.

    After a reload, that holds even if the function has been renamed.
    """
    if not (old.function and new.function and old.home == new.home):
        return False
    is_same = old.attribute == new.attribute
    return is_same or old.module_run is not new.module_run
