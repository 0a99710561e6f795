"""What `SwarmList`, `SwarmSet` and `SwarmTuple` share: construction, copies and operators."""

from collections.abc import Callable, Iterable
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, get_origin
from weakref import WeakKeyDictionary

from . import _lookup, _pickling
from ._alias import Alias, constructors, set_alias, subscript, typed_twice
from ._declared import alias_of, element_or_none, is_left_to_instance, written_element
from ._dispatch import set_own_alias
from ._element import ElementTypeError, element_class, lineage, shared_classes
from ._rebuilding import is_ours, typed_as
from ._subclasses import describe
from ._swarm import Swarm

E_co = TypeVar("E_co", covariant=True)
B = TypeVar("B", bound="BuiltinSwarm[Any]")

unshared_attributes: set[str] = set()
"""The attributes that tie an instance to an owner, and that `copy.copy` therefore leaves out."""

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
        cls, builtin = type(self), self._swarm_builtin
        # A tuple takes its items in __new__, whereas a list or a set takes them in __init__.
        new: Self = builtin.__new__(cls, items)
        if builtin is not tuple:
            builtin.__init__(new, items)
        alias = getattr(self, "__orig_class__", None)
        if alias is None:
            # The hook may read an attribute of this swarm, which the new one lacks.
            if hasattr(cls, "__element_type__") and is_left_to_instance(cls):
                set_alias(new, element_or_none(self) and _bare_class(self))
        elif alias is not getattr(cls, "__orig_class__", None):
            set_alias(new, alias)
        return new

    def __copy__(self) -> Self:
        """Do what `copy.copy` does for any object. It cannot read our own `__reduce__` value."""
        if is_ours(type(self).__reduce__):  # type: ignore[arg-type]
            new = BuiltinSwarm.__rebuild__(self, self)
            _pickling.copy_reduced(lambda: new, (), self.__getstate__())
        else:
            new = _pickling.copy_reduced(*self.__reduce_ex__(4))
        for name in unshared_attributes:
            vars(new).pop(name, None)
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


def _bare_class(swarm: BuiltinSwarm[Any]) -> Any:
    """Return `SwarmList[Fish]` for a swarm of fish whose class inherits `SwarmList`."""
    element = element_or_none(swarm)
    return subscript(swarm._swarm_kind, element) if element else swarm._swarm_kind


def has_constructor(cls: type) -> bool:
    """Tell if `cls` has an `__init__` or `__new__` that is neither ours nor a builtin's.

    `has_constructor` in `swarm_types_mypy.definitions.slices` is the same rule over mypy's classes.
    """
    if cls not in _has_constructor:
        constructors = [
            getattr(base, name)
            for base in cls.__mro__
            for name in ("__init__", "__new__")
            if name in vars(base) and base.__module__ != "builtins"
        ]
        # Every protocol gets an `__init__` from typing, which sets nothing up.
        homes = {str(getattr(one, "__module__", "")).partition(".")[0] for one in constructors}
        _has_constructor[cls] = bool(homes - {"swarm_types", "typing", "typing_extensions"})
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
    shared = _shared_element(known)
    if shared is None:
        return kind(items)
    # Tuples are covariant, so mypy may have upcast one even to `SwarmTuple[object]`.
    if shared is object and not isinstance(left, tuple):
        return items
    if shared is own:
        return rebuilt(left, items)
    alias = subscript(kind, shared)
    if required_element(left) not in lineage(shared):
        return alias(items)
    new = rebuilt(left, items)
    if type(new).__module__ == "swarm_types":  # Its class fixes its element type.
        return alias(new)
    set_own_alias(new, alias)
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
