"""An attribute of a receiver whose type is not known, which is a group call on some collections."""

import sys
from _io import _IOBase
from collections import defaultdict
from types import MethodType, SimpleNamespace
from typing import Any
from weakref import finalize

from . import _deciding, _lookup
from ._candidates import Candidates
from ._compat import statements
from ._forwarder import skipped
from ._modules import NamedModule
from ._swarm import LazySwarm

_NEVER_RECEIVERS = str, bytes, _IOBase, type
"""These may be iterable, as an enum is, but nobody means a group call on one."""

_is_ordinary: defaultdict[str, dict[int, bool]] = defaultdict(dict)
"""For each name, by the id of a class, whether Python's own lookup settles it on the instances."""


class UntypedSite:
    """One `receiver.name` in the code. With `S` for the site, it becomes `S.on(receiver).name`.

    `labels` are as in `Candidates`. If there is just one, `home` is the name of its module.
    """

    __slots__ = ("_candidates", "_is_ordinary", "ordinary")

    def __init__(self, name: str, home: str = "", *labels: str) -> None:
        module = NamedModule(home, sys._getframe(1).f_globals) if home else None
        self._candidates = Candidates(name, module, labels)
        self._is_ordinary = _is_ordinary[name]
        self.ordinary: type | None = None
        """The class of the latest ordinary receiver. Compiled code skips `on` for another one."""

    @skipped
    def on(self, receiver: object) -> Any:
        """Return the object to read the attribute from. For most receivers that is the receiver."""
        if type(receiver) is self.ordinary:
            return receiver
        cls = type(receiver)
        is_ordinary = self._is_ordinary.get(id(cls))
        if is_ordinary is None:
            is_ordinary = not _may_need_group_call(cls, self._candidates.name)
            self._is_ordinary[id(cls)] = is_ordinary
            finalize(cls, self._is_ordinary.pop, id(cls), None)
        if is_ordinary:
            self.ordinary = cls
            return receiver
        return SimpleNamespace(**{self._candidates.name: self._read(receiver)})

    @skipped
    def _read(self, receiver: object) -> Any:
        name = self._candidates.name
        try:
            own = getattr(receiver, name)
        except AttributeError as missing:
            if statements.is_statement(type(receiver)):
                return getattr(statements.as_swarm(receiver), name)
            binder = _deciding.binder_for(receiver, self._candidates, missing)
            if binder is None:
                raise
        else:
            if not is_group_method(own, receiver, name):
                return own
            binder = _deciding.binder_for(receiver, self._candidates, AttributeError())
        return binder.__get__(receiver) if binder else own

    def __reduce__(self) -> tuple[Any, ...]:
        return UntypedSite, (self._candidates.name, "", *self._candidates.labels)


def _may_need_group_call(cls: type, name: str) -> bool:
    """Tell if `cls` is a class of plain collections that may lack the attribute `name`."""
    if any(base is other for base in cls.__mro__ for other in (*_NEVER_RECEIVERS, LazySwarm)):
        return False
    if not (is_iterable(cls) or statements.is_statement(cls)):
        return False
    return _deciding.has_method(cls, name) or not defines(cls, name)


def is_iterable(cls: type) -> bool:
    """Tell if `for` or `async for` takes the instances of `cls`."""
    return defines(cls, "__iter__") or defines(cls, "__aiter__")


def defines(cls: type, name: str) -> bool:
    """Tell if `cls` gives its instances `name`. Unlike `hasattr`, this leaves the metaclass out."""
    return any(name in vars(base) for base in cls.__mro__)


def is_group_method(attribute: object, receiver: object, name: str) -> bool:
    """Tell if `attribute` is a group method that the receiver has because it is an element too.

    That happens for the node of a tree, which is also a collection of nodes.
    """
    is_classmethod = type(attribute) is MethodType and attribute.__self__ is type(receiver)
    return is_classmethod and name in _lookup.attributes(type(receiver))
