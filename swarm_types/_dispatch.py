"""The one route from a swarm to a group method.

Every class of swarms gets a private last base, and group methods are found there. As Python
searches that base last, any attribute of the container wins. At its first use, a name is looked up
on the swarm's element type, and a forwarder is made for it. The forwarder is kept in that last base
if all swarms of the class have one element type, or else in the swarm's alias.
"""

from collections.abc import Callable
from functools import cached_property
from inspect import getattr_static, ismethod
from typing import Any
from weakref import WeakSet

from typing_extensions import Format, get_annotations

from . import _lookup
from ._alias import Alias, set_alias, subscript
from ._declared import alias_of, element_or_error, element_or_none, fixed_element
from ._element import ElementTypeError, NoGroupMethodsError, lineage
from ._forwarder import forwarder, skipped

known_names: set[str] = set()
"""Every name that some class has a group method for."""
_forwarded: set[str] = set()
"""The names for which a forwarder has been made."""
_uniform: WeakSet[type] = WeakSet()
"""The classes whose swarms all have one element type.

The last base of such a class has an attribute for each group method of that type.
"""


class _Unlisted(type):
    """A metaclass that hides attributes from `dir`, `help` and the `isinstance` of a protocol."""

    __dict__ = property(lambda cls: {"__slots__": ()})  # type: ignore[misc]


Fallback: Any = _Unlisted("Fallback", (), {"__slots__": ()})
"""The last class before `object` in every swarm's MRO. It has an attribute for each known name."""


class GroupMethods(type("Placeholder", (), {"__slots__": ()})):  # type: ignore[misc]
    """The base of `Swarm` and of every last base."""

    __slots__ = ()
    __orig_class__ = None
    __class_getitem__: Any = classmethod(subscript)


# The base is swapped in afterwards. Named in the class statement, it would pass its metaclass on to
# users' classes, which may have their own.
GroupMethods.__bases__ = (Fallback,)


def connect(cls: type) -> None:
    """Give a new class of swarms its last base, which inherits the last bases of its bases."""
    # A decorator such as dataclass(slots=True) makes a class anew, with the last base of the old.
    # And `object` is left out, as no base may come after it.
    declared = [one for one in cls.__bases__ if one.__module__ != __name__ and one is not object]
    inherited = tuple(base.__bases__[-1] for base in declared if issubclass(base, GroupMethods))
    element = fixed_element(cls)
    with _lookup.lock:
        body: dict[str, object] = {"__slots__": ()}
        if element:
            body |= {name: _Name(name) for name in _lookup.definitions(element)}
            _uniform.add(cls)
        elif ismethod(getattr(cls, "__element_type__", None)):
            body["__getattr__"] = _look_again
        cls.__bases__ = (*declared, type("GroupMethods", inherited, body))


def _look_again(swarm: object, name: str) -> Any:
    """Look once more, as `__element_type__` may import the module that defines `name`."""
    was_known = name in known_names
    element = None if name.startswith("__") else element_or_none(swarm)
    own = getattr_static(type(swarm), name, None)
    found = _lookup.definitions(element).get(name, ()) if element and was_known else ()
    # Python also asks here when a property has raised an AttributeError. It must not run twice.
    if isinstance(own, property | cached_property) or any(one.is_property for one in found):
        message = f"the property {name!r} of {type(swarm).__name__} raised an AttributeError"
        raise AttributeError(message, name=name, obj=swarm)
    return object.__getattribute__(swarm, name)


def set_own_alias(swarm: object, alias: object) -> None:
    """Give `swarm` an element type of its own, which may be a subclass of the declared one."""
    set_alias(swarm, alias)
    if type(swarm) in _uniform and fixed_element(type(swarm)) is not element_or_none(swarm):
        with _lookup.lock:
            for cls in _uniform.intersection(type(swarm).__mro__):
                _uniform.remove(cls)
                for name in known_names & vars(cls.__bases__[-1]).keys():
                    delattr(cls.__bases__[-1], name)


def add_name(name: str) -> None:
    """Note a new definition of `name`. It may replace one with other parameters, on a reload."""
    if name in _forwarded:
        with _lookup.lock:
            _forwarded.discard(name)
            setattr(Fallback, name, _Name(name))
            for cls in list(_uniform):
                if name in vars(cls.__bases__[-1]):
                    setattr(cls.__bases__[-1], name, _Name(name))
    elif name not in known_names:
        setattr(Fallback, name, _Name(name))
        known_names.add(name)


def add_extension(extended: type, name: str) -> None:
    """Note a new extension, and list it in the classes of swarms that it serves."""
    add_name(name)
    for cls in list(_uniform):
        if extended in lineage(fixed_element(cls) or object):
            setattr(cls.__bases__[-1], name, _Name(name))


class _Name:
    def __init__(self, name: str) -> None:
        self._name = name

    @skipped
    def __get__(self, swarm: Any, cls: Any = None) -> Any:
        try:
            bind = swarm.__orig_class__._swarm_binders[self]
        except (AttributeError, KeyError):
            bind = None
        if bind:
            return bind(swarm)
        return self._on_class(cls) if swarm is None else self._binder(swarm)(swarm)

    def _binder(self, swarm: Any) -> Callable[[object], Any]:
        """Return a cached function that gives this attribute for any swarm of this element type."""
        cls = type(swarm)
        try:
            element, last_base = element_or_error(swarm), cls.__bases__[-1]
        except ElementTypeError as error:
            message = f"{cls.__name__!r} object has no attribute {self._name!r}: {error}"
            missing = NoGroupMethodsError(message)
            missing.name, missing.obj = self._name, swarm
            raise missing from None
        alias = alias_of(swarm)
        keeper: Alias = alias if type(alias) is Alias else subscript(GroupMethods, element)
        with _lookup.lock:
            if self not in keeper._swarm_binders:
                found = forwarder(element, self._name, swarm)
                _forwarded.add(self._name)
                if vars(last_base).get(self._name) is self:
                    setattr(last_base, self._name, found)
                    return found.__get__
                keeper._swarm_binders[self] = found.__get__
            return keeper._swarm_binders[self]

    def _on_class(self, cls: type) -> Any:
        element, name = fixed_element(cls), self._name
        # dataclasses and pydantic would take the method for the default of a field.
        is_field = (name in get_annotations(base, format=Format.FORWARDREF) for base in cls.__mro__)
        if element and name in _lookup.definitions(element) and not any(is_field):
            return forwarder(element, name, cls).__get__(None, cls)
        return object.__getattribute__(cls, name)  # Only the metaclass is left to ask.
