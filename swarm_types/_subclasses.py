"""What a subclass of `Swarm` needs, as the bases that hold its elements may come first."""

from collections.abc import Callable
from types import FunctionType, MethodDescriptorType
from typing import Any, TypeVar

from . import _dispatch
from ._alias import subscript
from ._declared import declare, element_or_none

S = TypeVar("S")


def prepare(cls: Any) -> None:
    declare(cls)
    _dispatch.connect(cls)
    if "__class_getitem__" not in vars(cls):
        cls.__class_getitem__ = classmethod(subscript)
    for name in ("__copy__", "__deepcopy__"):
        copier = getattr(cls, name, None)
        if isinstance(copier, MethodDescriptorType):
            # deque.__copy__ drops the instance's state; without it, copy goes by __reduce__.
            setattr(cls, name, None)
        elif isinstance(copier, FunctionType) and not is_ours(copier):
            setattr(cls, name, _keeping_element_type(copier))


def is_ours(defined: type | FunctionType) -> bool:
    return str(defined.__module__).partition(".")[0] == "swarm_types"


def _keeping_element_type(copier: Callable[..., Any]) -> Callable[..., Any]:
    def copy(swarm: Any, /, *args: Any, **kwargs: Any) -> Any:
        return typed_as(swarm, copier(swarm, *args, **kwargs))

    return copy


def typed_as(swarm: Any, new: S) -> S:
    """Give `new`, which a user's code made from `swarm`, the element type if it has dropped it."""
    alias = getattr(swarm, "__orig_class__", None)
    is_swarm = hasattr(new, "__declared__")
    if alias and is_swarm and element_or_none(new) is not element_or_none(swarm):
        _dispatch.set_own_alias(new, alias)
    return new


def describe(swarm: Any, items: object) -> str:
    """Return a repr such as `School[Herring]([...])`."""
    name = type(swarm).__name__.partition("[")[0]
    element = element_or_none(swarm)
    return f"{name}[{element.__name__}]({items!r})" if element else f"{name}({items!r})"
