"""The route from a swarm to a group method.

Every class of swarms gets a private last base, and group methods are found there. As Python
searches that base last, any attribute of the container wins. If the class knows its element type,
the first use of a name leaves a forwarder in that base. Otherwise each use asks the swarm's
`__element_type__`.
"""

from functools import cached_property
from inspect import getattr_static, ismethod
from typing import Any
from weakref import WeakSet

from typing_extensions import Format, get_annotations

from . import _lookup
from ._compat import beartype, cloudpickle, lazy_imports
from ._element_type import (
    ElementTypeError,
    NoGroupMethodsError,
    element_or_error,
    element_or_none,
    lineage,
)
from ._forwarder import binder, forwarder, skipped
from ._rivals import run_lazy_imports

known_names: set[str] = set()
"""Every name that some class has a group method for."""
_forwarded: set[str] = set()
"""The names for which a forwarder has been made."""
_with_element: WeakSet[Any] = WeakSet()
"""The classes that know their element type. Their last bases list its group methods."""


class _Unlisted(type):
    """A metaclass that hides attributes from `dir`, `help` and the `isinstance` of a protocol."""

    __dict__ = property(lambda cls: {"__slots__": ()})  # type: ignore[misc]


Fallback: Any = _Unlisted("Fallback", (), {"__slots__": ()})
"""The last class before `object` in every swarm's MRO. It has an attribute for each known name."""


class GroupMethods(type("Placeholder", (), {"__slots__": ()})):  # type: ignore[misc]
    """The base of `LazySwarm` and of every last base."""

    __slots__ = ()
    __swarm_element__ = None

    def __class_getitem__(cls, arguments: object) -> type:
        """Let `LazySwarm` name this base with a subscript, as type checkers need."""
        return cls


# The base is swapped in afterwards. Named in the class statement, it would pass its metaclass on to
# users' classes, which may have their own.
GroupMethods.__bases__ = (Fallback,)


def connect(cls: Any) -> None:
    """Give a new class of swarms its last base, which inherits the last bases of its bases."""
    # A decorator such as dataclass(slots=True) makes a class anew, with the last base of the old.
    # And `object` is left out, as no base may come after it.
    declared = [one for one in cls.__bases__ if one.__module__ != __name__ and one is not object]
    inherited = tuple(base.__bases__[-1] for base in declared if issubclass(base, GroupMethods))
    element = cls.__swarm_element__
    with _lookup.lock:
        body: dict[str, object] = {"__slots__": ()}
        if element is not None:
            body |= {name: _Name(name) for name in _lookup.definitions(element)}
        if _may_import_element(cls) or lazy_imports.are_the_default():
            body["__getattr__"] = _look_again
        cls.__bases__ = (*declared, type("GroupMethods", inherited, body))
        if element is not None:
            _with_element.add(cls)
    _let_group_calls_through(cls)


def _may_import_element(cls: Any) -> bool:
    return cls.__swarm_element__ is None and ismethod(getattr(cls, "__element_type__", None))


def _look_again(swarm: object, name: str) -> Any:
    """Look once more, as `__element_type__` or a lazy import may load a definition of `name`."""
    was_known = name in known_names
    element = None
    if not name.startswith("__"):
        run_lazy_imports(name)
        if was_known or _may_import_element(type(swarm)):
            element = element_or_none(swarm)
    own = getattr_static(type(swarm), name, None)
    found = _lookup.definitions(element).get(name, ()) if element and was_known else ()
    # Python also asks here when a property has raised an AttributeError. It must not run twice.
    if isinstance(own, property | cached_property) or any(one.is_property for one in found):
        message = f"the property {name!r} of {type(swarm).__name__} raised an AttributeError"
        raise AttributeError(message, name=name, obj=swarm)
    return object.__getattribute__(swarm, name)


def add_name(name: str) -> None:
    """Note a new definition of `name`. It may replace one with other parameters, on a reload."""
    with _lookup.lock:
        if name not in known_names:
            setattr(Fallback, name, _Name(name))
            known_names.add(name)
        if name in _forwarded:
            _forwarded.discard(name)
            for cls in list(_with_element):
                if name in vars(cls.__bases__[-1]):
                    setattr(cls.__bases__[-1], name, _Name(name))


def add_extension(extended: type, name: str) -> None:
    """Note a new extension, and list it in the classes of swarms that it serves."""
    add_name(name)
    for cls in list(_with_element):
        if extended in lineage(cls.__swarm_element__):
            setattr(cls.__bases__[-1], name, _Name(name))


class _Name:
    """The attribute for a name that has no forwarder."""

    def __init__(self, name: str) -> None:
        self._name = name

    @skipped
    def __get__(self, swarm: Any, cls: Any = None) -> Any:
        if swarm is None:
            return self._on_class(cls)
        run_lazy_imports(self._name)
        element, last_base = self._element_of(swarm), type(swarm).__bases__[-1]
        if vars(last_base).get(self._name) is not self:
            return binder(element, self._name, swarm).__get__(swarm)
        with _lookup.lock:
            found = forwarder(element, self._name, swarm)
            _forwarded.add(self._name)
            if lazy_imports.are_the_default():
                setattr(last_base, self._name, _AfterImports(self._name, found, last_base))
            else:
                setattr(last_base, self._name, found)
        return found.__get__(swarm)

    def _element_of(self, swarm: object) -> type:
        try:
            return element_or_error(swarm)
        except ElementTypeError as error:
            message = f"{type(swarm).__name__!r} object has no attribute {self._name!r}: {error}"
            missing = NoGroupMethodsError(message)
            missing.name, missing.obj = self._name, swarm
            raise missing from None

    def _on_class(self, cls: Any) -> Any:
        element, name = cls.__swarm_element__, self._name
        # dataclasses and pydantic would take the method for the default of a field.
        is_field = (name in get_annotations(base, format=Format.FORWARDREF) for base in cls.__mro__)
        if element and name in _lookup.definitions(element) and not any(is_field):
            return forwarder(element, name, cls).__get__(None, cls)
        return object.__getattribute__(cls, name)  # Only the metaclass is left to ask.


class _AfterImports:
    """Holds a forwarder while all imports are lazy: the next caller's may yet bring a rival."""

    def __init__(self, name: str, found: Any, last_base: type) -> None:
        self._name = name
        self._found = found
        self._last_base = last_base

    @skipped
    def __get__(self, swarm: Any, cls: Any = None) -> Any:
        run_lazy_imports(self._name)
        latest = vars(self._last_base)[self._name]  # A new definition replaces this object.
        return (self._found if latest is self else latest).__get__(swarm, cls)


def _let_group_calls_through(cls: type) -> None:
    """Serve a swarm that is an element too, as in `class Pack(Wolf, SwarmList[Wolf])`.

    Python finds the classmethod `Wolf.hunt` on a pack before it reaches the pack's last base. So in
    such a class, each group method gives way to the group call when it is read from an instance.
    """
    for attribute in _lookup.attributes(cls):
        found = (vars(base)[attribute] for base in cls.__mro__ if attribute in vars(base))
        method = next((one for one in found if not isinstance(one, _Inherited)), None)
        if not isinstance(method, classmethod):
            continue
        if vars(cls).get(attribute) is method:
            setattr(cls, attribute, _giving_way(cls, attribute, method))
        else:
            setattr(cls, attribute, _Inherited(cls, attribute))


def _group_call(swarm: object, cls: type, name: str) -> Any:
    """Return the descriptor that serves `swarm.name`, if the element type has such a group method.

    A read through `super()` gets `None`, and so finds the ordinary classmethod.
    """
    if type(swarm) is not cls:
        return None
    if listed := cls.__bases__[-1].__dict__.get(name):
        return listed
    element = element_or_none(swarm)
    is_defined = element is not None and name in _lookup.definitions(element)
    return _Name(name) if is_defined else None


def _giving_way(cls: type, attribute: str, method: Any) -> object:
    """Return a copy of the classmethod `method` that makes a group call when read from a swarm.

    The copy's class inherits that of `method`, so that a class decorator keeps the behaviour.
    """

    @skipped
    def get(self: object, swarm: object, owner: object = None) -> Any:
        call = _group_call(swarm, cls, attribute)
        return call.__get__(swarm) if call else type(method).__get__(self, swarm, owner)

    body: dict[str, object] = {
        "__get__": get,
        "__reduce__": lambda _: cloudpickle.as_original(method),
    }
    new: object = beartype.classmethod_class((type(method),), body)(method.__func__)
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
