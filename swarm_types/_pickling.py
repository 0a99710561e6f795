"""What pickles of swarms hold. Users keep them, so every format here must load for ever.

They name only the public classes, `Swarm.__restore__` and the standard library. Other libraries
read the same `__reduce__` values, and some ask more of them than pickle does. So each callable has
a module and a name, and no state refers to its own swarm.
"""

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from functools import partial
from operator import getitem
from types import FunctionType, MethodDescriptorType
from typing import Any, TypeVar, cast

from ._classes import is_ours, is_typed, subscript, take_alias, typed_as, typed_class
from ._element_type import container_of, declared_by

S = TypeVar("S")


def prepare(cls: Any) -> None:
    """Make the copies and pickles of a new class of swarms keep their element type and state."""
    for name in ("__copy__", "__deepcopy__"):
        copier = getattr(cls, name, None)
        if isinstance(copier, MethodDescriptorType):
            # deque.__copy__ drops the instance's state; without it, copy goes by __reduce__.
            setattr(cls, name, None)
        elif is_typed(cls) and isinstance(copier, FunctionType) and not is_ours(copier):
            setattr(cls, name, _typed_copier(name))
    if is_typed(cls):
        cls.__reduce_ex__ = _reduce_typed


def _typed_copier(name: str) -> Callable[..., Any]:
    def copier(swarm: Any, /, *memo: object) -> Any:
        return typed_as(swarm, getattr(_as_container(swarm), name)(*memo))

    return copier


def _as_container(swarm: Any) -> Any:
    """Return `super()` for the typed class of `swarm`, which a user's class may inherit."""
    return super(next(filter(is_typed, type(swarm).__mro__)), swarm)


def _reduce_typed(swarm: Any, protocol: int, /) -> Any:
    """Reduce `swarm` as its container would, and add the element type."""
    cls, reduced = type(swarm), _as_container(swarm).__reduce_ex__(protocol)
    if isinstance(reduced, str) or not is_typed(cls):
        return reduced
    make, arguments, *rest = reduced
    make, *arguments = (container_of(cls) if one is cls else one for one in (make, *arguments))
    alias = subscript(cls.__restore__.owner, cls.__swarm_element__)
    return cls.__restore__, (alias, make, tuple(arguments)), *rest


def restore(alias: Any, make: Any, arguments: tuple[Any, ...]) -> Any:
    """Return `make(*arguments)`, with the element type of `alias` unless that is `None`.

    Pickles call this as `Swarm.__restore__`.
    """
    if alias is not None and isinstance(make, type) and hasattr(make, "__declared__"):
        make = typed_class(make, declared_by(alias))  # So that `__init__` sees the element type.
    swarm = make(*arguments)
    take_alias(swarm, alias)
    return swarm


def reduce_builtin(swarm: Any) -> tuple[Any, ...]:
    """Return the `__reduce__` value of a list, set or tuple, without its element type.

    As for a slice, a subclass's `__new__` and `__init__` do not run.
    """
    cls, state = container_of(type(swarm)), swarm.__getstate__()
    items = (tuple(swarm),) if isinstance(swarm, tuple) else ()
    if is_ours(cls):
        make, arguments = cls, cast(Any, items)
    else:
        new = Named(cls._swarm_builtin, "__new__", cls._swarm_builtin.__new__)
        make, arguments = cls.__restore__, (None, new, (cls, *items))
    if isinstance(swarm, tuple):
        return make, arguments, state
    # The elements go into a swarm that exists already, as they may refer to it.
    if isinstance(swarm, list) and (cls.append, cls.extend) == (list.append, list.extend):
        return make, arguments, state, iter(swarm)
    # pickle has no step that fills a set. It would fill a list through a subclass's append(),
    # before it restores the state that append() may need. So the swarm is filled as a side effect
    # of loading the state.
    empty, fill = _Call(make, *arguments), list.extend if isinstance(swarm, list) else set.update
    filling = _Call(cls.__restore__, None, fill, (empty, list(swarm)))
    return getitem, ((empty,), 0), _Call(getitem, (filling, {} if state is None else state), 1)


def state_setter(swarm: Any) -> Callable[[Any], None]:
    """Return the `__setstate__` of a swarm whose class has none of its own.

    A pickle of format 1 may have the alias in its state, and for some containers only there.
    """
    if swarm.__swarm_element__ is not None and not is_typed(type(swarm)):
        raise AttributeError("__setstate__")
    return partial(_set_state, swarm)


def _set_state(swarm: object, state: Any) -> None:
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    attributes, slots = dict(attributes or {}), dict(slots or {})
    for part in attributes, slots:
        take_alias(swarm, part.pop("__orig_class__", None))
    if attributes:
        vars(swarm).update(attributes)
    for name, value in slots.items():
        setattr(swarm, name, value)


def copy_reduced(make: Callable[..., Any], arguments: Iterable[object], *rest: object) -> Any:
    """Return what `copy.copy` makes of an object that has this `__reduce__` value."""
    return copy(_Call(make, *arguments, then=rest))


def immutable_deepcopy(swarm: S, memo: dict[int, Any]) -> S:
    """Deep-copy a swarm that cannot exist before its elements, though they may refer to it."""
    make, arguments, *state = cast(Any, swarm.__reduce_ex__(4))
    arguments = deepcopy(arguments, memo)
    if id(swarm) not in memo:  # If it is there, copying an element has already copied the swarm.
        new = memo[id(swarm)] = make(*arguments)
        deepcopy(_Call(lambda: new, then=state), memo)
    return cast(S, memo[id(swarm)])


class _Call:
    """An object that turns into the result of a call when it is unpickled or copied.

    `then` holds any further items of the `__reduce__` value, such as the state.
    """

    def __init__(
        self, function: Callable[..., Any], *arguments: object, then: Iterable[object] = ()
    ) -> None:
        self._reduced = function, arguments, *then

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


class Named:
    """A function that is pickled as the attribute `name` of the class `owner`.

    Not every library can store a classmethod, or a builtin's `__new__`, by its name.
    """

    def __init__(self, owner: type, name: str, function: Callable[..., Any]) -> None:
        self.owner, self._function = owner, function
        self.__module__, self.__name__ = "swarm_types", name

    def __call__(self, *arguments: object) -> Any:
        return self._function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.owner, self.__name__)
