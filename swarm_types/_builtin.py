"""What `SwarmList`, `SwarmSet` and `SwarmTuple` share: construction, copies and operators."""

from collections.abc import Callable, Iterable
from reprlib import recursive_repr
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, get_origin

from . import _lookup
from ._alias import Alias, constructors, subscript, typed_twice
from ._declared import alias_of, element_or_none, written_element
from ._dispatch import set_own_alias
from ._element import ElementTypeError, element_class, lineage, shared_classes
from ._rebuilding import is_ours, typed_as
from ._subclasses import describe
from ._swarm import Swarm

E_co = TypeVar("E_co", covariant=True)
B = TypeVar("B", bound="BuiltinSwarm[Any]")

unshared_attributes: set[str] = set()
"""The attributes of an instance that its slices and copies must not get."""


class BuiltinSwarm(Swarm[E_co]):
    """A swarm that holds its elements in a builtin, which it also inherits."""

    _swarm_kind: ClassVar[Any]
    """The public class, such as `SwarmList`."""
    _swarm_builtin: ClassVar[Any]

    def __rebuild__(self, items: Iterable[E_co], /) -> Self:
        """Return a swarm like this one that holds `items`, for a slice, a copy or an operator.

        By default it has the same class and attributes, and `__init__` does not run.
        """
        builtin = self._swarm_builtin
        # A tuple takes its items in __new__, whereas a list or a set takes them in __init__.
        new: Self = builtin.__new__(type(self), items)
        if builtin is not tuple:
            builtin.__init__(new, items)
        if state := object.__getstate__(self):
            _pass_on(state, new)
        return new

    if TYPE_CHECKING:

        def _swarm_like(self) -> Self:
            """Tells the overloads of `Chainable` that its results have this class."""

    @recursive_repr()
    def __repr__(self) -> str:
        return describe(self, self._swarm_builtin(self))


def make_public(kind: Any, builtin: type) -> None:
    """Set up one of our three classes, which inherits `builtin`."""
    kind._swarm_kind, kind._swarm_builtin = kind, builtin
    constructors[kind] = _constructor


def _constructor(alias: Alias) -> Callable[..., Any]:
    """Return the function that runs when an alias such as `SwarmList[Fish]` is called."""
    cls = alias._swarm_class
    builtin = cls._swarm_builtin

    def construct(items: Iterable[Any] = (), /, *, of: object = None) -> Any:
        if of is not None:
            raise typed_twice(alias)
        swarm = builtin.__new__(cls, items)
        if builtin is not tuple:
            builtin.__init__(swarm, items)
        return swarm

    return construct


def set_element(swarm: Any, of: object) -> None:
    """Give a new swarm the element type that was passed as `of=`."""
    cls = type(swarm)
    if cls.__module__ == "swarm_types":
        swarm.__class__ = subscript(swarm._swarm_kind, of)._swarm_class
        return
    element = element_class(of)
    if get_origin(alias_of(swarm)) is cls:
        raise typed_twice(swarm.__orig_class__)
    if (required := required_element(swarm)) not in lineage(element):
        raise ElementTypeError(
            f"{cls.__name__} holds {required.__name__}, and of={element.__name__} "
            "is not a subclass of that: pass one that is, or leave of= out"
        )
    set_own_alias(swarm, subscript(swarm._swarm_kind, element))


def required_element(swarm: object) -> type:
    """Return the element type that the class of `swarm` declares, or else `object`."""
    declared = written_element(swarm, type(swarm))
    return object if declared is None else element_class(declared)


def rebuilt(swarm: B, items: Iterable[Any]) -> B:
    """Return `swarm.__rebuild__(items)`, with the element type even if an override drops it."""
    new = swarm.__rebuild__(items)
    if type(swarm).__rebuild__ is BuiltinSwarm.__rebuild__:
        return new
    if not isinstance(new, swarm._swarm_kind):
        name = type(swarm).__name__
        raise TypeError(
            f"{name}.__rebuild__ returned a {type(new).__name__}: return a new {name} of the items"
        )
    return typed_as(swarm, new)


def joined(left: BuiltinSwarm[Any], items: Any, *others: object) -> Any:
    """Return `items`, the result of an operator, as a swarm if all operands are of one kind.

    The result's element type is a class that all the operands' element types share, as mypy may
    have upcast each operand to that class. Where there is no such class, `items` stays plain.

    Its element type is the class that theirs share, as each may have been upcast to that class.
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
    shared = max(shared_classes(known), key=lambda cls: len(_lookup.definitions(cls)))
    # Tuples are covariant, so mypy may have upcast one even to `SwarmTuple[object]`.
    if shared is object and not isinstance(left, tuple):
        return items
    if shared is own:
        return rebuilt(left, items)
    alias = subscript(kind, shared)
    if required_element(left) not in lineage(shared):
        return alias(items)
    new = rebuilt(left, items)
    set_own_alias(new, alias)
    return new


def _pass_on(state: Any, new: object) -> None:
    """Give `new` those attributes in `state` that also hold for a swarm of other elements."""
    for attributes in state if isinstance(state, tuple) else [state]:
        for name, value in (attributes or {}).items():
            if name not in unshared_attributes and not _is_cached_result(type(new), name):
                object.__setattr__(new, name, value)


def _is_cached_result(cls: type, name: str) -> bool:
    """Tell if an instance's attribute `name` hides a descriptor, as a `cached_property` does."""
    own = (vars(base) for base in cls.__mro__ if not is_ours(base))
    hidden: type = type(next((names[name] for names in own if name in names), None))
    return hasattr(hidden, "__get__") and not (hasattr(hidden, "__set__") or hidden is FunctionType)
