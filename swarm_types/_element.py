"""Find the class at which the lookup starts, from a type as users write it or from elements."""

import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from types import NoneType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Never,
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


def element_class(declared: object) -> type:
    """Return the class that a declared element type stands for: `Box` for `Box[int]`."""
    origin = get_origin(declared)
    if origin is Annotated:
        return element_class(get_args(declared)[0])
    if origin is Union or origin is UnionType:
        return _union_class(declared)
    erased: Any = origin or (NoneType if declared is None else declared)
    if isinstance(erased, type) and erased is not Any:
        return erased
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
    return substituted(value, parameters, arguments)


def substituted(generic: Any, parameters: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    """Return the type `generic` with `arguments`, or else the defaults, for `parameters`."""
    for index, parameter in enumerate(parameters):
        if isinstance(parameter, TypeVarTuple):  # It takes the arguments that the others leave.
            end = len(arguments) - len(parameters[index + 1 :])
            arguments = (*arguments[:index], Any, *arguments[end:])
    given = dict(zip(parameters, arguments, strict=False))
    for omitted in filter(has_default, parameters[len(arguments) :]):
        given[omitted] = given.get(omitted.__default__, omitted.__default__)
    if isinstance(generic, TypeVar):
        return given.get(generic, generic)
    free = () if isinstance(generic, type) else getattr(generic, "__parameters__", ())
    return generic[tuple(given.get(one, one) for one in free)] if free and given else generic


def has_default(parameter: Any) -> bool:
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


def shared_classes(classes: Collection[type]) -> list[type]:
    """Return the most specific classes of which mypy takes all `classes` to be subtypes.

    Promotion counts, so the result for `int` and `float` is `float`.
    """
    shared = most_specific_bases(classes)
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


def most_specific_bases(classes: Collection[type], bound: type = object) -> list[type]:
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
    classes: Collection[type] = {item.__class__ for item in items}
    for cls in classes:
        if top not in lineage(cls) and not issubclass(cls, top):
            raise TypeError(
                f"common_class() found a {cls.__name__}, which is not a {top.__name__}: "
                "pass a bound that all the items share"
            )
    while len(classes) > 1:
        classes = most_specific_bases(classes, top)
    return next((cls for cls in classes if top in lineage(cls)), top)
