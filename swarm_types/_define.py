"""The decorators that define a group method: `groupmethod`, `groupproperty`, `group`, `extend`."""

import sys
from collections.abc import Callable
from functools import cache, partial
from inspect import CO_VARARGS, unwrap
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, cast

from typing_extensions import TypeVar

from . import _dispatch, _lookup, _unseen
from ._compat import beartype, cloudpickle, mypyc
from ._definition import Definition, renamed
from ._element_type import lineage
from ._rivals import home_of, note_extension
from ._structure import Fit, Shape, shape_of

E = TypeVar("E")
F = TypeVar("F", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, method: E, /) -> E: ...


class Extender(Protocol):
    def __call__(self, function: F, /) -> F: ...


if TYPE_CHECKING:
    # Type checkers give `cls` its meaning only under `classmethod` itself, or an alias of it.
    groupmethod = classmethod
    groupproperty = classmethod
else:
    # They inherit `classmethod` so that linters, such as pylint, expect `cls` too.

    class groupmethod(classmethod):
        """Make a group method: a classmethod that is called on collections of its class.

        The parameter after `cls` receives the collection.
        """

        def __new__(cls, method=None, /, **options):
            return _from_function("@groupmethod", method, options, is_property=False)

    class groupproperty(classmethod):
        """Make a group method that collections read without parentheses."""

        def __new__(cls, method=None, /, **options):
            return _from_function("@groupproperty", method, options, is_property=True)


def _from_function(decorator: str, method: Any, options: object, *, is_property: bool) -> object:
    if options or method is None or isinstance(method, str):
        raise TypeError(
            f"{decorator} takes no arguments: write it without parentheses, or for another name "
            'write @group(name="total"), then @classmethod'
        )
    if isinstance(method, GroupMethod):
        raise _marked_twice(method)
    if isinstance(method, classmethod | staticmethod | property):
        raise TypeError(
            f"{decorator} cannot stand above @{type(method).__name__}: "
            "leave only @groupmethod or @groupproperty"
        )
    if not callable(method):
        raise TypeError(
            f"{decorator} marks a function, not a {type(method).__name__} object: "
            "write it above def method(cls, items, ...)"
        )
    return _marked(method, None, is_property)


# `group` has one signature with a default, and no overloads, because mypy drops the errors that a
# plugin reports inside an overload.
M = TypeVar("M", default=Decorator)

# pyright and pyrefly take M from the type of the default.
_NO_METHOD = cast(Decorator, object())


def group(method: M = _NO_METHOD, /, *, name: str | None = None, property: bool = False) -> M:  # type: ignore[assignment]
    """Mark a classmethod as a group method. This is the form of `groupmethod` that takes options.

    `name` is what collections call the method, if not its own name; with `property`, they read it
    without parentheses.
    """
    if name is not None:
        _check_name(name, "@group")
    if method is _NO_METHOD:
        return cast(M, partial(group, name=name, property=property))
    if mypyc.function_of(method):
        return cast(M, _marked(method, name, property))
    marked = _marked(_function_of(method), name, property)
    vars(marked).update(vars(method))
    return cast(M, marked)


def _function_of(method: object) -> Callable[..., Any]:
    if isinstance(method, str):
        raise TypeError(f"@group takes its name by keyword: write @group(name={method!r})")
    if isinstance(method, GroupMethod):
        raise _marked_twice(method)
    if not isinstance(method, classmethod):
        found = getattr(method, "__qualname__", None) or f"a {type(method).__name__} object"
        single = "@groupproperty" if isinstance(method, property) else "@groupmethod"
        raise TypeError(
            f"@group marks a classmethod, not {found}: write {single} alone "
            "above def method(cls, items, ...)"
        )
    function: Callable[..., Any] = method.__func__
    if not callable(function):
        raise TypeError(
            f"@group marks a method, not a {type(function).__name__} object: "
            "for a property, write @groupproperty alone"
        )
    return function


def _marked_twice(method: "GroupMethod") -> TypeError:
    return TypeError(f"{method.__func__.__qualname__} is marked twice: remove one decorator")


def _marked(function: Any, name: str | None, is_property: bool) -> "GroupMethod":
    compiled = mypyc.function_of(function)
    _check_parameters(compiled or function, "group method", "cls", "items")
    marked: GroupMethod = _with_options(name, is_property, bool(compiled))(compiled or function)
    if (spelled := name or str(getattr(marked, "__name__", ""))).isidentifier():
        _check_name(spelled, "@group")
        _dispatch.add_name(spelled)
    return marked


class GroupMethod(classmethod):  # type: ignore[type-arg]
    """A group method in its class. Were it no classmethod, pydantic would take it for a field."""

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
        _unseen.note_group_method(module)

    def __reduce__(self) -> tuple[Any, ...]:
        decorator = partial(group, name=self.name, property=self.is_property)
        return cloudpickle.as_decorated(decorator, self.__func__)


@cache
def _with_options(name: str | None, is_property: bool, is_compiled: bool) -> type:
    """Return the class of the group methods that have these options.

    The options live in the class because a class decorator may replace a method with
    `type(method)(function)`, which would lose those of an instance.
    """
    bases = (GroupMethod, mypyc.CallsItsFunction) if is_compiled else (GroupMethod,)
    return beartype.classmethod_class(bases, {"name": name, "is_property": is_property})


def extend(
    cls: object,
    /,
    *,
    name: str | None = None,
    property: bool | None = None,
    overrides: Callable[..., Any] | None = None,
) -> Extender:
    """Make a function a group method of `cls`. Its first parameter receives the collection.

    `cls` is a class, or else a protocol, a TypedDict or a union, which the elements must fit.
    `name` and `property` mean the same as for `@group`. `overrides` is the extension of a base
    class that this one replaces for `cls`. If it is given, `name` and `property` default to those
    of that extension.
    """
    shape = shape_of(cls)
    overridden = None if overrides is None else _overridden(shape, overrides)
    is_property = overridden.is_property if overridden and property is None else bool(property)
    given_name = overridden.name if overridden and name is None else name

    def register(function: F) -> F:
        # A decorator below this one may have replaced the function with one from its own module.
        caller = sys._getframe(1)
        is_at_top_level = caller.f_code.co_name == "<module>"
        namespace = caller.f_globals if is_at_top_level else _namespace_of(function)
        home, module = home_of(namespace), str(namespace.get("__name__"))
        qualname = _qualname_of(function, given_name, is_at_top_level)
        if qualname:
            attribute = getattr(function, "__name__", qualname)
        else:  # Only its line tells it from another extension that is given the same name.
            attribute = qualname = f"{given_name} (line {caller.f_lineno})"
        new = Definition(
            name=attribute if given_name is None else given_name,
            attribute=attribute,
            is_property=is_property,
            label=f"{module}.{qualname}",
            family=overridden.family if overridden else (home, qualname),
            home=home,
            module=module,
            function=function,
            module_run=namespace.get("__spec__"),
            shape=shape if shape.is_structural else None,
        )
        _check_name(new.name, "@extend")
        if overridden and new.name != overridden.name:
            raise renamed(new.label, overridden.name, overridden.label)
        with _lookup.lock:
            _add_extension(shape, new)
            note_extension(function, home)
            _dispatch.add_extension(shape, new.name)
        _unseen.note_group_method(module)
        return function

    return register


def _add_extension(shape: Shape, new: Definition) -> None:
    def is_replaced(old: Definition) -> bool:
        # A structural extension is replaced even if what it extends has changed.
        is_another = old.function is not new.function
        return bool(old.shape or new.shape) and is_another and _is_outdated(old, new)

    if new.shape or _lookup.structural(new.name):
        _lookup.drop(new.name, is_replaced)
    if new.shape:
        _lookup.define_structural(new)
    else:
        (cls,) = shape.members
        outdated = [old for old in _lookup.own(cls, new.name) if _is_outdated(old, new)]
        _lookup.define(cls, new, replaces=outdated)


def _qualname_of(
    function: Callable[..., Any], name: str | None, is_at_top_level: bool
) -> str | None:
    """Check the function of an extension. Return its name in its module, unless that is lost."""
    if isinstance(function, type | staticmethod) or not callable(function):
        raise TypeError(
            f"@extend marks a plain function, not {function!r}: "
            "write it above a def, or use @groupmethod in the class"
        )
    _check_parameters(function, "extension", "items")
    qualname: str | None = getattr(function, "__qualname__", None)
    # No def at the top level is local. So this is a wrapper, which mypy knows by another name.
    if qualname and not (is_at_top_level and "<locals>" in qualname):
        return qualname
    if name is None:
        raise TypeError(
            f"@extend cannot tell the name of this extension, as it got "
            f"{qualname or f'a {type(function).__name__} object'}: use functools.wraps in the "
            'decorator below it, or pass the name, as in name="total"'
        )
    return None


def _overridden(shape: Shape, overrides: Callable[..., Any]) -> Definition:
    if shape.is_structural:
        raise TypeError(
            f"an extension of {shape.label} cannot have overrides=, which is for a class: "
            "write one @extend for each class, or give it a name of its own"
        )
    (cls,) = shape.members
    tables = [_lookup.definitions(base) for base in lineage(cls)[1:]]
    above = [old for table in tables for found in table.values() for old in found]
    for name in _lookup.structural_names():
        above += _lookup.fitting(cls, name, Fit.DECLARED) + _lookup.fitting(cls, name, Fit.OPEN)
    extensions = [(old, old.function) for old in above if old.function]
    # After a reload, `overrides` may be an earlier function of the same name.
    same = [old for old, function in extensions if function is overrides]
    alike = [old for old, function in extensions if _identity(function) == _identity(overrides)]
    if same or alike:
        return (same or alike)[0]
    raise TypeError(
        f"overrides= takes a function that extends a base class of {cls.__name__}, or what that "
        f"fits, not {overrides!r}: write it as in overrides=total"
    )


def _namespace_of(function: Callable[..., Any]) -> dict[str, Any]:
    module = getattr(function, "__module__", None)
    return getattr(unwrap(function), "__globals__", {"__name__": module})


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


def _check_parameters(function: Callable[..., Any], kind: str, *wanted: str) -> None:
    code = getattr(unwrap(function), "__code__", None)
    if code and code.co_argcount < len(wanted) and not code.co_flags & CO_VARARGS:
        raise TypeError(
            f"{kind} {function.__qualname__} has no parameter for its collection: "
            f"write def {function.__name__}({', '.join(wanted)}, ...)"
        )


def _check_name(name: str, decorator: str) -> None:
    if not _lookup.is_identifier(name):
        raise TypeError(
            f'a group method cannot be named {name!r}: pass {decorator} a name like name="total"'
        )
    if name.startswith("__"):
        raise TypeError(
            f"a group method cannot be named {name!r}, as Python gives names that start with "
            f'two underscores its own meaning: pass {decorator} one like name="total"'
        )
