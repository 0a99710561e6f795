"""A swarm that is an element too, as in `class Pack(Wolf, SwarmList[Wolf])`.

Python finds the classmethod `Wolf.hunt` on a pack before it reaches the pack's last base. So in
such a class, each group method gives way to the group call when it is read from an instance.
"""

from operator import getitem
from typing import Any

from . import _lookup
from ._declared import element_or_none
from ._forwarder import Binder, skipped


def let_group_calls_through(cls: type) -> None:
    for attribute in _lookup.attributes(cls):
        found = (vars(base)[attribute] for base in cls.__mro__ if attribute in vars(base))
        method = next((one for one in found if not isinstance(one, _Inherited)), None)
        if not isinstance(method, classmethod):
            continue
        if vars(cls).get(attribute) is method:
            setattr(cls, attribute, _giving_way(cls, attribute, method))
        else:
            setattr(cls, attribute, _Inherited(cls, attribute))


def _group_call(swarm: object, cls: type, name: str) -> Binder | None:
    """Return the binder for `swarm.name`, if the element type has such a group method.

    A read through `super()` gets `None`, and so finds the ordinary classmethod.
    """
    element = element_or_none(swarm) if type(swarm) is cls else None
    if element is None or name not in _lookup.definitions(element):
        return None
    found = _lookup.lookup(element, name, swarm)
    return Binder(element, found, has_rivals=_lookup.has_rivals(element, name))


def _giving_way(cls: type, attribute: str, method: Any) -> object:
    """Return a copy of the classmethod `method` that makes a group call when read from a swarm.

    The copy's class inherits that of `method`, so that a class decorator keeps the behaviour.
    """

    class GivingWay(type(method)):  # type: ignore[misc]
        @skipped
        def __get__(self, swarm: object, owner: object = None) -> Any:
            call = _group_call(swarm, cls, attribute)
            return call.__get__(swarm) if call else super().__get__(swarm, owner)

        def __reduce__(self) -> tuple[Any, ...]:
            return getitem, ([method], 0)

    GivingWay.__name__ = type(method).__name__
    new: object = GivingWay(method.__func__)
    vars(new).update(vars(method))
    return new


class _Inherited:
    __slots__ = ("_attribute", "_cls")

    def __init__(self, cls: Any, attribute: str) -> None:
        self._cls = cls
        self._attribute = attribute

    @skipped
    def __get__(self, swarm: object, owner: type) -> Any:
        call = _group_call(swarm, self._cls, self._attribute)
        return call.__get__(swarm) if call else getattr(super(self._cls, owner), self._attribute)
