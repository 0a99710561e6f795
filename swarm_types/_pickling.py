"""What pickles of swarms hold. Users keep them, so every format here must load for ever.

They name only the public classes, `Swarm.__restore__` and the standard library.
"""

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from operator import getitem
from typing import Any, TypeVar, cast

from ._declared import alias_of

S = TypeVar("S")

for_callers: dict[str, Callable[[Any, Any], Any]] = {}
"""Replacements for `with_element_type`, by the name of the function that calls `__reduce_ex__`."""


def with_element_type(swarm: Any, reduced: Any) -> Any:
    """Add the element type to a `__reduce__` value, whose state may leave it out."""
    cls, alias = type(swarm), alias_of(swarm)
    if alias is None or alias is cls.__orig_class__ or isinstance(reduced, str):
        return reduced
    make, arguments, *rest = reduced
    if make is cls and alias.__origin__ is cls:  # So that __init__ sees the element type.
        return alias, arguments, *rest
    swarm_class: Any = next(base for base in cls.__mro__ if "__restore__" in vars(base))
    return swarm_class.__restore__, (alias, make, arguments), *rest


def contents(swarm: Any) -> tuple[Any, ...]:
    """Return the end of the `__reduce__` value of a list or set: its elements and its state.

    The elements go into a swarm that exists already, as they may refer to it.
    """
    cls, state = type(swarm), swarm.__getstate__()
    if isinstance(swarm, list) and (cls.append, cls.extend) == (list.append, list.extend):
        return state, iter(swarm)
    # pickle has no step that fills a set. It would fill a list through a subclass's append(),
    # before it restores the state that append() may need. So the swarm is filled as a side effect
    # of loading the state.
    fill = _Call(list.extend if isinstance(swarm, list) else set.update, swarm, list(swarm))
    return (_Call(getitem, (fill, {} if state is None else state), 1),)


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
