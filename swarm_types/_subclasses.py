"""The setup and the repr of a subclass of `Swarm`, whose storage may come first in its MRO."""

from typing import Any

from . import _dispatch, _element_swarms, _rebuilding
from ._alias import subscript
from ._declared import declare, element_or_none


def prepare(cls: Any) -> None:
    declare(cls)
    _dispatch.connect(cls)
    if "__class_getitem__" not in vars(cls):
        cls.__class_getitem__ = classmethod(subscript)
    _rebuilding.keep_element_type(cls)
    _element_swarms.let_group_calls_through(cls)


def describe(swarm: Any, items: object) -> str:
    """Return a repr such as `School[Herring]([...])`."""
    name = type(swarm).__name__.partition("[")[0]
    element = element_or_none(swarm)
    return f"{name}[{element.__name__}]({items!r})" if element else f"{name}({items!r})"
