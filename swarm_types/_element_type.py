"""The class at which the lookup starts: from an annotation, the elements, or a swarm's class."""

import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from inspect import getattr_static
from types import FunctionType, GenericAlias, NoneType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Generic,
    Never,
    Protocol,
    TypeVar,
    TypeVarTuple,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

E = TypeVar("E")

PLACEHOLDER = "<element class>"
"""What an error message shows in place of a class that only the user knows."""


class ElementTypeError(TypeError):
    """The element type of a swarm is missing, is not a class, or is ambiguous."""


class NoGroupMethodsError(ElementTypeError, AttributeError):
    """A group method was read from a swarm that has no element type.

    It is an `AttributeError` too, or `hasattr` would fail for the name of any class's group method.
    """


def lineage(cls: type) -> tuple[type, ...]:
    """Return the MRO of `cls`, plus the classes to which mypy promotes a number.

    For `int`, those are `float` and `complex`. They come just before `object`.
    """
    mro = cls.__mro__
    promoted = (float, complex) if int in mro else (complex,) if float in mro else ()
    return (*mro[:-1], *promoted, object) if promoted else mro


def with_subclasses(classes: Iterable[type]) -> set[type]:
    """Return `classes`, and every class that inherits one of them."""
    found: set[type] = set()
    pending = list(classes)
    while pending:
        cls = pending.pop()
        if cls not in found:
            found.add(cls)
            pending += type.__subclasses__(cls)
    return found


def container_of(cls: type) -> Any:
    """Return `Shoal` for the typed class `Shoal[Fish]`. Any other class is returned as it is."""
    return cls.__dict__.get("__swarm_container__", cls)


# From an annotation


def element_class(declared: object) -> type:
    """Return the class that a declared element type stands for: `Box` for `Box[int]`."""
    origin = get_origin(declared)
    if origin is Annotated:
        return element_class(get_args(declared)[0])
    if origin is Union or origin is UnionType:
        return _union_class(declared)
    erased: Any = origin or (NoneType if declared is None else declared)
    if isinstance(erased, type) and erased is not Any:
        return container_of(erased)  # type: ignore[no-any-return]
    # The class is known by its name, as typing and typing_extensions each have their own.
    if type(erased).__name__ == "TypeAliasType":
        return element_class(_aliased(erased, get_args(declared)))
    if isinstance(declared, TypeVar) or repr(declared).endswith(".Self"):
        fix = "pass the class that it stands for with of=, as in of=cls"
    elif isinstance(declared, str | ForwardRef):
        fix = "write the class without quotes"
    else:
        fix = f"name the class of the elements, as in Swarm[{PLACEHOLDER}](items)"
    raise ElementTypeError(f"the element type must be a class, not {declared!r}: {fix}")


def _aliased(alias: Any, arguments: tuple[Any, ...]) -> Any:
    """Return what a `type` alias stands for. Quoted names are resolved in the alias's module."""
    value, parameters = alias.__value__, alias.__type_params__
    module = getattr(sys.modules.get(alias.__module__), "__dict__", {})
    with suppress(NameError):  # An undefined name matters only if it is the element class itself.
        holder = SimpleNamespace(__annotations__={"value": value})
        value = get_type_hints(holder, module, {one.__name__: one for one in parameters})["value"]
    return _substituted(value, parameters, arguments)


def _substituted(generic: Any, parameters: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    """Return the type `generic` with `arguments`, or else the defaults, for `parameters`."""
    for index, parameter in enumerate(parameters):
        if isinstance(parameter, TypeVarTuple):  # It takes the arguments that the others leave.
            end = len(arguments) - len(parameters[index + 1 :])
            arguments = (*arguments[:index], Any, *arguments[end:])
    given = dict(zip(parameters, arguments, strict=False))
    for omitted in filter(_has_default, parameters[len(arguments) :]):
        given[omitted] = given.get(omitted.__default__, omitted.__default__)
    if isinstance(generic, TypeVar):
        return given.get(generic, generic)
    free = () if isinstance(generic, type) else getattr(generic, "__parameters__", ())
    return generic[tuple(given.get(one, one) for one in free)] if free and given else generic


def _has_default(parameter: Any) -> bool:
    return hasattr(parameter, "has_default") and bool(parameter.has_default())


def _union_class(union: object) -> type:
    shared = shared_classes([element_class(member) for member in get_args(union)])
    if len(shared) > 1:
        names = " and ".join(base.__name__ for base in shared)
        raise ElementTypeError(
            f"the element type {union!r} is ambiguous, as its members share {names}: "
            "name one of these"
        )
    return shared[0]


# From several classes, or the elements


def shared_classes(classes: Collection[type]) -> list[type]:
    """Return the most specific classes of which mypy takes all `classes` to be subtypes.

    Promotion counts, so the result for `int` and `float` is `float`.
    """
    shared = _most_specific_bases(classes)
    if len(shared) > 1:
        shared = [base for base in shared if not _is_virtual(base)] or [object]
    if shared == [object]:
        for number in float, complex:
            if all(number in lineage(cls) for cls in classes):
                return [number]
    return shared


def _is_virtual(cls: type) -> bool:
    """Tell if `cls` is a base such as `Generic` or `Sized`, which mypy does not count as shared."""
    modules = "typing", "typing_extensions", "collections.abc", "numbers", "io", "_io"
    return cls.__module__ in modules or bool(vars(cls).get("_is_protocol"))


def _most_specific_bases(classes: Collection[type], bound: type = object) -> list[type]:
    """Return the most specific subclasses of `bound` that all `classes` inherit."""
    first, *others = classes
    shared = set(first.__mro__).intersection(*(other.__mro__ for other in others))
    found: list[type] = []
    for base in first.__mro__:
        if base in shared and bound in lineage(base):
            found.append(base)
            shared.difference_update(base.__mro__)
    return found


# mypy refuses an abstract class for a plain `type[E]` parameter, but not for a union.
def common_class(items: Iterable[E], /, *, bound: type[E] | type[Never]) -> type[E]:
    """Return the most specific class common to `items`, or `bound` if there are none.

    Where several classes are equally specific, return the most specific class above them all.
    """
    top = element_class(bound)
    classes: Collection[type] = set(map(container_of, {item.__class__ for item in items}))
    for cls in classes:
        if top not in lineage(cls) and not issubclass(cls, top):
            raise TypeError(
                f"common_class() found a {cls.__name__}, which is not a {top.__name__}: "
                "pass a bound that all the items share"
            )
    while len(classes) > 1:
        classes = _most_specific_bases(classes, top)
    return next((cls for cls in classes if top in lineage(cls)), top)


# From a swarm's class


def declare(cls: Any) -> None:
    """Note the element type that the bases of a new class of swarms declare.

    `__declared__` has it as it was written, in terms of the class's own `__parameters__`.
    `__swarm_element__` has it as a class, or is `None` if the bases name no class.
    """
    bases = vars(cls).get("__orig_bases__", cls.__bases__)
    explicit = [base for base in bases if get_origin(base) in (Generic, Protocol)]
    cls.__parameters__ = GenericAlias(cls, tuple(explicit or bases)).__parameters__
    swarms = [_with_defaults(base) for base in bases if hasattr(base, "__declared__")]
    declared = [found for found in map(declared_by, swarms) if found is not None]
    cls.__declared__ = _most_specific(cls, declared) if declared else None
    cls.__swarm_element__ = None
    with suppress(ElementTypeError):  # It may be a type variable, or a name in quotes.
        cls.__swarm_element__ = element_class(cls.__declared__) if declared else None


def _with_defaults(base: Any) -> Any:
    """Return a base class as mypy reads it: a bare one takes its type parameters' defaults."""
    is_bare = get_origin(base) is None and any(map(_has_default, base.__parameters__))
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
    return _substituted(declared, parameters, arguments)


def element_or_none(swarm: Any) -> type[Any] | None:
    """Return the element type of `swarm`: that of its class, or else its `__element_type__`."""
    known: type[Any] | None = swarm.__swarm_element__
    if known is not None:
        return known
    try:
        declared = written_element(swarm, type(swarm))
    except ElementTypeError:
        return None
    return None if declared is None else element_class(declared)


def element_or_error(swarm: object) -> type[Any]:
    element = element_or_none(swarm)
    if element is None:
        written_element(swarm, type(swarm))  # `__element_type__` may raise a better reason.
        name = type(swarm).__name__
        view = f", or view it with Swarm[{PLACEHOLDER}](items)" if hasattr(swarm, "__len__") else ""
        raise ElementTypeError(
            f"this {name} was made without an element type, so it has no group methods: "
            f"write {name}[{PLACEHOLDER}](...) where it is made{view}"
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
