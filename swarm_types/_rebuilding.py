"""Keep the element type when a container copies itself with code like `type(self)(items)`.

`type(self)` is the class without its subscript, so the new container has no element type. The
methods that may make one are wrapped, to give their result the element type of `self`.
"""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import getattr_static
from types import FunctionType, MethodDescriptorType
from typing import Any, TypeVar

from . import _dispatch
from ._declared import alias_of, element_or_none, fixed_element
from ._forwarder import SUSPENDING, skipped

S = TypeVar("S")

_OPERATORS = {"__getitem__"} | {
    f"__{side}{name}__" for name in ("add", "sub", "mul", "and", "or", "xor") for side in ("", "r")
}
_WRITTEN_IN_C: dict[type, tuple[str, ...]] = {
    deque: ("copy", "__add__", "__mul__", "__rmul__"),
    defaultdict: ("copy", "__or__"),
    OrderedDict: ("copy", "__or__"),
}


def is_ours(defined: type | FunctionType) -> bool:
    return str(defined.__module__).partition(".")[0] == "swarm_types"


def keep_element_type(cls: Any) -> None:
    """Wrap the methods of a new class of swarms that would lose the element type."""
    for name in ("__copy__", "__deepcopy__"):
        copier = getattr(cls, name, None)
        if isinstance(copier, MethodDescriptorType):
            # deque.__copy__ drops the instance's state; without it, copy goes by __reduce__.
            setattr(cls, name, None)
        elif isinstance(copier, FunctionType) and not is_ours(copier):
            setattr(cls, name, _typing_copies(copier))
    if not (is_ours(cls) or fixed_element(cls) or hasattr(cls, "__element_type__")):
        for name in set(_rebuilding_methods(cls)):
            setattr(cls, name, _typing_results(cls, name))


def _rebuilding_methods(cls: type) -> Iterator[str]:
    """Yield the public methods and operators that may make a new container of the same class."""
    for base in cls.__mro__:
        for name, method in {} if is_ours(base) else vars(base).items():
            is_public = name in _OPERATORS or not name.startswith("_")
            may_rebuild = name in _WRITTEN_IN_C.get(base, ()) or _asks_for_class(method)
            if is_public and may_rebuild and getattr_static(cls, name) is method:
                yield name


def _asks_for_class(method: object) -> bool:
    if type(method) is not FunctionType or method.__code__.co_flags & SUSPENDING:
        return False
    return not {"type", "__class__"}.isdisjoint(method.__code__.co_names)


def _typing_results(cls: type, name: str) -> Callable[..., Any]:
    own = vars(cls).get(name)

    @wraps(getattr(cls, name))
    @skipped
    def method(swarm: Any, /, *args: Any, **kwargs: Any) -> Any:
        # A subclass may put another base between `cls` and the one that it inherits from.
        called = own or getattr(super(_holder(swarm, name, method, cls), type(swarm)), name)
        new = called(swarm, *args, **kwargs)
        has_lost_it = type(new) is type(swarm) and alias_of(new) is None
        return typed_as(swarm, new) if has_lost_it else new

    return method


def _holder(swarm: object, name: str, method: object, first: type) -> Any:
    """Return the class that holds `method`: `first`, or a class decorator's replacement for it."""
    bases = type(swarm).__mro__
    return first if first in bases else next(b for b in bases if vars(b).get(name) is method)


def _typing_copies(copier: Callable[..., Any]) -> Callable[..., Any]:
    def copy(swarm: Any, /, *args: Any, **kwargs: Any) -> Any:
        return typed_as(swarm, copier(swarm, *args, **kwargs))

    return copy


def typed_as(swarm: Any, new: S) -> S:
    """Give `new` the element type of `swarm`, if the user's code that made `new` has lost it."""
    alias, is_swarm = alias_of(swarm), hasattr(new, "__declared__")
    if alias and is_swarm and element_or_none(new) is not element_or_none(swarm):
        _dispatch.set_own_alias(new, alias)
    return new
