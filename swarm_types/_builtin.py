"""What `SwarmList`, `SwarmSet` and `SwarmTuple` share: construction, copies and operators."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar
from weakref import WeakKeyDictionary

from . import _lookup, _pickling
from ._classes import (
    Alias,
    class_of,
    defines_any,
    is_ours,
    retype,
    subscript,
    typed_as,
    typed_class,
    typed_twice,
)
from ._compat import sqlalchemy
from ._element_type import (
    ElementTypeError,
    container_of,
    element_class,
    element_or_none,
    is_left_to_instance,
    shared_classes,
    union_of,
    written_element,
)
from ._structure import covers, passes_for
from ._swarm import Swarm

E_co = TypeVar("E_co", covariant=True)
B = TypeVar("B", bound="BuiltinSwarm[Any]")

_has_constructor: WeakKeyDictionary[type, bool] = WeakKeyDictionary()


class BuiltinSwarm(Swarm[E_co]):
    """A swarm that holds its elements in a builtin, which it also inherits."""

    _swarm_kind: ClassVar[Any]
    """The public class, such as `SwarmList`."""
    _swarm_builtin: ClassVar[Any]

    def __rebuild__(self, items: Iterable[E_co], /) -> Self:
        """Return a swarm like this one that holds `items`, for a slice, an operator or a chain.

        By default it has the same class and element type. It has none of this swarm's attributes,
        which may hold only for this swarm's elements, and `__init__` does not run.
        """
        cls = type(self)
        # The hook may read an attribute of this swarm, which the new one lacks.
        is_asked = cls.__swarm_element__ is None and is_left_to_instance(cls)
        if is_asked and (element := element_or_none(self)):
            cls = typed_class(cls, element)
        return _filled(cls, items)

    @classmethod
    def _swarm_constructor(cls, alias: Alias) -> Callable[..., Any]:
        if is_ours(cls):
            return _constructor(alias)
        return partial(_without_of, alias, super()._swarm_constructor(alias))

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickling.reduce_builtin(self)

    def __copy__(self) -> Self:
        """Do what `copy.copy` does for any object. It cannot read our own `__reduce__` value."""
        if type(self).__reduce__ is BuiltinSwarm.__reduce__:
            new = _filled(type(self), self)
            if (state := self.__getstate__()) is not None:
                _pickling.copy_reduced(lambda: new, (), state)
        else:
            new = _pickling.copy_reduced(*self.__reduce_ex__(4))
        sqlalchemy.detach(new)
        return new

    if TYPE_CHECKING:

        def _swarm_like(self) -> Self:
            """Tells the overloads of `Chainable` that its results have this class."""

    def _swarm_shown(self) -> object:
        return self._swarm_builtin(self)


def _filled(cls: type[B], items: Iterable[Any]) -> B:
    """Return an instance of `cls` that holds `items`, without running its constructor."""
    builtin = cls._swarm_builtin
    # A tuple takes its items in __new__, whereas a list or a set takes them in __init__.
    swarm: B = builtin.__new__(cls, items)
    if builtin is not tuple:
        builtin.__init__(swarm, items)
    return swarm


def _constructor(alias: Alias) -> Callable[..., Any]:
    cls = class_of(alias)

    def construct(items: Iterable[Any] = (), /, *, of: object = None) -> Any:
        if of is not None:
            raise typed_twice(alias)
        return _filled(cls, items)

    return construct


def _without_of(alias: Alias, construct: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("of") is not None:
        raise typed_twice(alias)
    return construct(*args, **kwargs)


def set_element(swarm: Any, of: object) -> None:
    """Give a new swarm the element type that was passed as `of=`."""
    cls = type(swarm)
    if cls.__module__ == "swarm_types":
        swarm.__class__ = typed_class(cls, of)
        return
    element = element_class(of)
    if not passes_for(element, required := _required_element(swarm)):
        raise ElementTypeError(
            f"{cls.__name__} holds {required.__name__}, and of={element.__name__} "
            "is not a subclass of that: pass one that is, or leave of= out"
        )
    retype(swarm, element)


def _required_element(swarm: object) -> type:
    """Return the element type that the container of `swarm` declares, or else `object`."""
    declared = written_element(swarm, container_of(type(swarm)))
    return object if declared is None else element_class(declared)


def _bare_class(swarm: BuiltinSwarm[Any]) -> Any:
    """Return `SwarmList[Fish]` for a swarm of fish whose class inherits `SwarmList`."""
    element = element_or_none(swarm)
    return subscript(swarm._swarm_kind, element) if element else swarm._swarm_kind


def has_constructor(cls: type) -> bool:
    """Tell if `cls` has an `__init__` or `__new__` that is neither ours nor a builtin's.

    `has_constructor` in `swarm_types_mypy.definitions.slices` is the same rule over mypy's classes.
    """
    if cls not in _has_constructor:
        _has_constructor[cls] = defines_any(cls, "__init__", "__new__")
    return _has_constructor[cls]


def rebuilt(swarm: B, items: Iterable[Any]) -> B:
    """Return the swarm of `items` that a slice, an operator or a chain of `swarm` gives.

    Only its own `__rebuild__` can make another instance of a class that has a constructor. Without
    one the result is a bare swarm, and the mypy plugin corrects this function's return type.
    """
    cls = type(swarm)
    if cls.__rebuild__ is BuiltinSwarm.__rebuild__:
        is_bare = cls.__module__ != "swarm_types" and has_constructor(cls)
        return _bare_class(swarm)(items) if is_bare else swarm.__rebuild__(items)
    new = swarm.__rebuild__(items)
    if not isinstance(new, swarm._swarm_kind):
        raise TypeError(
            f"{cls.__name__}.__rebuild__ returned a {type(new).__name__}: "
            f"return a new {cls.__name__} of the items"
        )
    return typed_as(swarm, new)


def joined(left: BuiltinSwarm[Any], items: Any, *others: object) -> Any:
    """Return `items`, the result of an operator, as a swarm if all operands are of one kind.

    The result's element type is a class that all the operands' element types share, as mypy may
    have upcast each operand to that class. Where there is no such class, `items` stays plain.
    """
    kind, own = left._swarm_kind, element_or_none(left)
    if items is NotImplemented or not all(isinstance(other, kind) for other in others):
        return items
    elements = [element_or_none(other) for other in others]
    if all(element is own for element in elements):
        return rebuilt(left, items)
    known = [element for element in (own, *elements) if element]
    if len(known) <= len(others):
        return items
    if all(covers(known[0], element) for element in known):
        return rebuilt(left, items)
    shared = _shared_element(known)
    if shared is None:
        return kind(items)
    # Tuples are covariant, so mypy may have upcast one even to `SwarmTuple[object]`.
    if shared is object and not isinstance(left, tuple):
        return items
    if isinstance(left, tuple):  # It may also have upcast them to a protocol or a union.
        shared = union_of(known, shared)
    if shared is own:
        return rebuilt(left, items)
    if not passes_for(shared, _required_element(left)):
        return subscript(kind, shared)(items)
    new = rebuilt(left, items)
    retype(new, shared)
    return new


def _shared_element(elements: list[type]) -> type | None:
    """Return the class that mypy may have upcast `elements` to, unless a call could tell two apart.

    Of several unrelated bases, one serves if no other has a group method of the same name. A call
    that was meant for another then raises, and does not run the wrong method.
    """
    universal = _lookup.definitions(object).keys()
    names = {cls: _lookup.definitions(cls).keys() - universal for cls in shared_classes(elements)}
    chosen = max(names, key=lambda cls: len(names[cls]))
    is_certain = all(names[chosen].isdisjoint(names[cls]) for cls in names if cls is not chosen)
    return chosen if is_certain else None
