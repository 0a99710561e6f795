"""`@group`, which marks a classmethod as a group method."""

import sys
from collections.abc import Callable
from functools import cache, partial
from inspect import CO_VARARGS, unwrap
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, cast

from typing_extensions import TypeVar

from . import _dispatch, _lookup, _mypyc
from ._definition import Definition
from ._scope import home_of

E = TypeVar("E")


class Decorator(Protocol):
    def __call__(self, method: E, /) -> E: ...


# `group` has one signature with a default, and no overloads, because mypy drops the errors that a
# plugin reports inside an overload.
M = TypeVar("M", default=Decorator)

# pyright and pyrefly take M from the type of the default.
_NO_METHOD = cast(Decorator, object())


def group(method: M = _NO_METHOD, /, *, name: str | None = None, property: bool = False) -> M:  # type: ignore[assignment]
    """Mark a classmethod as a group method, to be called on collections of its class.

    The parameter after `cls` receives the collection. `name` is what collections call the
    method, if not its own name; with `property`, they read it without parentheses.
    """
    if name is not None:
        check_name(name, "@group")
    if method is _NO_METHOD:
        return cast(M, partial(group, name=name, property=property))
    compiled = _mypyc.as_classmethod(method)
    written = compiled or method
    marked = _with_options(name, property, bool(compiled))(_function_of(written))
    vars(marked).update(vars(written))
    if (spelled := name or str(getattr(marked, "__name__", ""))).isidentifier():
        check_name(spelled, "@group")
        _dispatch.add_name(spelled)
    return cast(M, marked)


def _function_of(method: object) -> Callable[..., Any]:
    if isinstance(method, str):
        raise TypeError(f"@group takes its name by keyword: write @group(name={method!r})")
    if isinstance(method, GroupMethod):
        raise TypeError(f"{method.__func__.__qualname__} has @group twice: remove one")
    if not isinstance(method, classmethod):
        found = getattr(method, "__qualname__", None) or f"a {type(method).__name__} object"
        hint = ", and for a property @group(property=True)" if isinstance(method, property) else ""
        raise TypeError(
            f"@group marks a classmethod, not {found}: write @group, then @classmethod, "
            f"above def method(cls, items, ...){hint}"
        )
    function: Callable[..., Any] = method.__func__
    if not callable(function):
        raise TypeError(
            f"@group marks a method, not a {type(function).__name__} object: "
            "for a property, write @group(property=True), then @classmethod"
        )
    check_parameters(function, "group method", "cls", "items")
    return function


def check_parameters(function: Callable[..., Any], kind: str, *wanted: str) -> None:
    code = getattr(unwrap(function), "__code__", None)
    if code and code.co_argcount < len(wanted) and not code.co_flags & CO_VARARGS:
        raise TypeError(
            f"{kind} {function.__qualname__} has no parameter for its collection: "
            f"write def {function.__name__}({', '.join(wanted)}, ...)"
        )


def check_name(name: str, decorator: str) -> None:
    if not _lookup.is_identifier(name):
        raise TypeError(
            f'a group method cannot be named {name!r}: pass {decorator} a name like name="total"'
        )
    if name.startswith("__"):
        raise TypeError(
            f"a group method cannot be named {name!r}, as Python gives names that start with "
            f'two underscores its own meaning: pass {decorator} one like name="total"'
        )


def renamed(override: str, name: str, overridden: str) -> TypeError:
    return TypeError(f"{override} must keep name={name!r} from {overridden}")


class GroupMethod(classmethod):  # type: ignore[type-arg]
    """What `@group` returns. It must be a classmethod, or pydantic would take it for a field."""

    name: ClassVar[str | None]
    is_property: ClassVar[bool]

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Its class may never call __set_name__, so the next lookup must search for it.
        with _lookup.lock:
            _lookup.unclaimed.add(self)
            _lookup.forget()

    def __set_name__(self, owner: type, attribute: str) -> None:
        name = self.name or attribute
        if any(vars(owner).get(old.attribute) is self for old in _lookup.own(owner, name)):
            _lookup.unclaimed.discard(self)
            return  # Neither `alias = method` nor a class decorator's copy defines anything new.
        label = f"{owner.__name__}.{attribute}"
        for base in owner.__mro__[1:]:
            old = vars(base).get(attribute)
            if isinstance(old, GroupMethod) and (old.name or attribute) != name:
                raise renamed(label, old.name or attribute, f"{base.__name__}.{attribute}")
        _lookup.unclaimed.discard(self)
        module = owner.__module__
        home = home_of(getattr(sys.modules.get(module), "__dict__", {}))
        new = Definition(name, attribute, self.is_property, label, attribute, home, module)
        _lookup.define(owner, new)
        _dispatch.add_name(name)

    def __reduce__(self) -> tuple[Any, ...]:
        # This is for cloudpickle, which sends a class by value if it has no importable name.
        mark = partial(group, name=self.name, property=self.is_property)
        return mark, (classmethod(self.__func__),)


@cache
def _with_options(name: str | None, is_property: bool, is_compiled: bool) -> type[GroupMethod]:
    """Return the class of the group methods that have these options.

    The options live in the class because typeguard and beartype replace a method with
    `type(method)(function)`, which would lose those of an instance. The class poses as
    `builtins.classmethod` because beartype recognises a classmethod by the name and the module of
    its type.
    """
    bases = (GroupMethod, _mypyc.CallsItsFunction) if is_compiled else (GroupMethod,)
    body = {"name": name, "is_property": is_property, "__module__": "builtins"}
    return type("classmethod", bases, body)


if TYPE_CHECKING:
    # Type checkers give `cls` its meaning only under `classmethod` itself, or an alias of it.
    groupmethod = classmethod
    groupproperty = classmethod
else:

    class groupmethod(classmethod):
        """Make a group method, which is called on collections of its class."""

        def __new__(cls, function, /):
            return group(function if _mypyc.as_classmethod(function) else classmethod(function))

    class groupproperty(classmethod):
        """Make a group method that collections read without parentheses."""

        def __new__(cls, function, /):
            method = function if _mypyc.as_classmethod(function) else classmethod(function)
            return group(method, property=True)
