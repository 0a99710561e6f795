"""The element type that a swarm declares: through its alias, its bases, or `__element_type__`."""

from inspect import getattr_static
from types import FunctionType, GenericAlias
from typing import Annotated, Any, Generic, Protocol, TypeVar, TypeVarTuple, get_args, get_origin

from ._element import PLACEHOLDER, ElementTypeError, element_class, has_default, substituted


def alias_of(swarm: object) -> Any:
    """Return the alias that `swarm` was made with, such as `SwarmList[Fish]`, or `None`."""
    alias: Any = getattr(swarm, "__orig_class__", None)
    # Calling `Annotated[...]` overwrites our `__orig_class__` with the `Annotated` alias.
    if get_origin(alias) is Annotated:
        return alias.__origin__ if get_origin(alias.__origin__) else None
    return alias


def element_or_none(swarm: Any) -> type[Any] | None:
    alias: Any = getattr(swarm, "__orig_class__", None)
    if alias is not None and (known := getattr(alias, "_swarm_element", None)):
        return known  # type: ignore[no-any-return]
    try:
        declared = written_element(swarm, alias_of(swarm) or type(swarm))
    except ElementTypeError:
        return None
    return None if declared is None else element_class(declared)


def element_or_error(swarm: object) -> type[Any]:
    element = element_or_none(swarm)
    if element is None:
        written_element(swarm, type(swarm))  # `__element_type__` may raise a better reason.
        name = type(swarm).__name__
        raise ElementTypeError(
            f"this {name} was made without an element type, so it has no group methods: "
            f"write {name}[{PLACEHOLDER}](...) where it is made, "
            f"or view it with Swarm[{PLACEHOLDER}](items)"
        )
    return element


def written_element(owner: Any, source: Any) -> Any:
    """Return the element type in `source`, a class or alias, or else ask `owner` for it."""
    declared = declared_by(source)
    return owner.__element_type__() if is_left_to_class(source, declared) else declared


def is_left_to_class(cls: Any, declared: object) -> bool:
    """Tell if `cls` leaves its element type to `__element_type__`, as `declared` names none.

    A class needs that method if it is defined before its element class.
    """
    is_unnamed = declared is None or declared is Any or isinstance(declared, str)
    return is_unnamed and hasattr(get_origin(cls) or cls, "__element_type__")


def is_left_to_instance(cls: type) -> bool:
    """Tell if the `__element_type__` of `cls` is an instance method."""
    return isinstance(getattr_static(cls, "__element_type__", None), FunctionType)


def declare(cls: Any) -> None:
    """Set `__declared__`: the element type of `cls` in terms of its own `__parameters__`."""
    bases = vars(cls).get("__orig_bases__", cls.__bases__)
    explicit = [base for base in bases if get_origin(base) in (Generic, Protocol)]
    cls.__parameters__ = GenericAlias(cls, tuple(explicit or bases)).__parameters__
    swarms = [_with_defaults(base) for base in bases if hasattr(base, "__declared__")]
    declared = [found for found in map(declared_by, swarms) if found is not None]
    cls.__declared__ = _most_specific(cls, declared) if declared else None


def fixed_element(cls: Any) -> type | None:
    """Return the element type that the bases of `cls` name, if they name a class."""
    try:
        return None if cls.__declared__ is None else element_class(cls.__declared__)
    except ElementTypeError:  # A type variable, or a name in quotes.
        return None


def _with_defaults(base: Any) -> Any:
    """Return a base class as mypy reads it: a bare one takes its type parameters' defaults."""
    is_bare = get_origin(base) is None and any(map(has_default, base.__parameters__))
    return GenericAlias(base, ()) if is_bare else base


def _most_specific(cls: type, declared: list[Any]) -> Any:
    if all(other == declared[0] for other in declared):
        return declared[0]
    classes = [element_class(one) for one in declared if not isinstance(one, TypeVar)]
    for candidate in classes:
        if set(classes) <= set(candidate.__mro__):
            return candidate
    raise ElementTypeError(
        f"the element type of {cls.__name__} is ambiguous, as its bases declare "
        f"{' and '.join(map(repr, declared))}: give them the same one"
    )


def declared_by(source: Any) -> Any:
    """Return the element type of a swarm class or its alias as it was written, or `None`."""
    origin = get_origin(source)
    if origin is None:
        return None if isinstance(source.__declared__, TypeVar) else source.__declared__
    declared, parameters, arguments = origin.__declared__, origin.__parameters__, get_args(source)
    is_variadic = any(isinstance(parameter, TypeVarTuple) for parameter in parameters)
    if len(arguments) > len(parameters) and not is_variadic:
        raise ElementTypeError(
            f"{source!r} has more type arguments than {origin.__name__} takes: "
            "for elements of several classes, name a base that they share"
        )
    return substituted(declared, parameters, arguments)
