"""What compiled code calls. Shipped wheels hold such code, so its names only ever gain options."""

import sys
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence, Set, ValuesView
from operator import attrgetter
from types import MethodType
from typing import Any, get_origin

from . import _deciding, _lookup
from ._candidates import Candidates
from ._compat import cloudpickle, statements
from ._deciding import BUILTINS
from ._definition import Definition, is_abstract, is_ever_abstract
from ._element_type import lineage
from ._forwarder import Binder, Reference, skipped
from ._modules import NamedModule
from ._rivals import run_lazy_imports
from ._swarm import LazySwarm, Swarm
from ._untyped import UntypedSite, defines, is_group_method, is_iterable

__all__ = ["Site", "UntypedSite", "is_instance", "type_of"]

# Compiled code needs these builtins, whose own names the user's code may have taken.
is_instance, type_of = isinstance, type

_NONE: Any = object()
_SEQUENCES: frozenset[type] = frozenset({list, tuple, deque})
_REGISTERED = Sequence, Set, Mapping, ValuesView, Swarm
"""Unlike `Collection`, these take in a class only if it inherits them or is registered."""


class Site:
    """A group method `name`, on receivers whose declared element type is `module.qualname`.

    The module is found at the first call, by which time any import cycle has finished. The class is
    read from the module at every call, so that reloading or patching it takes effect. An empty
    `module` means the module that creates the site. A class that has no such global name, as with
    `cls` or a local class, is passed at each call instead. `labels` are as in `Candidates`. They
    matter only if the class cannot be found, and are given only if there are several.
    """

    # Compiled code reads slots faster than the entries of a dictionary that has grown.
    __slots__ = (
        "_attribute", "_builtins", "_candidates", "_is_property", "_module", "_must_look_up",
        "_name", "_qualname", "_read", "element", "home", "sequences",
    )  # fmt: skip

    home: Any
    """The module that has the element class."""
    plain: frozenset[type] = frozenset()
    """Built code of formats 1 and 2 would skip `bind` for these, and so the first element."""
    _attribute: str
    _is_property: bool

    def __init__(self, name: str, module: str = "", qualname: str = "", *labels: str) -> None:
        self._name = name
        self._candidates = Candidates(name, labels=labels)
        self._module = NamedModule(module, sys._getframe(1).f_globals)
        self._qualname = qualname
        self._read = attrgetter(f"home.{qualname}")
        self._must_look_up = False
        self._builtins: frozenset[type] = frozenset()
        """Classes of receivers that need no lookup, if their first element is an instance."""
        self.sequences: frozenset[type] = frozenset()
        """Those of them for which compiled code may test that, and call the method, itself."""
        self.element: type | None = None
        """The class for which that holds, unless the class is passed at each call."""

    @skipped
    def bind(self, receiver: Any, element: type | None = None) -> Any:
        """Return `receiver.name`: its own attribute, or else the group method."""
        if type(receiver) in self._builtins:
            cls = self._read(self) if element is None else element
            is_known = cls is self.element or cls is element
            if is_known and (not receiver or isinstance(next(iter(receiver)), cls)):
                method = getattr(cls, self._attribute)
                return method(receiver) if self._is_property else MethodType(method, receiver)
        name = self._name
        is_swarm = isinstance(receiver, LazySwarm)
        own = self._own(receiver) if is_swarm else _own_of_plain(receiver, name)
        if own is not _NONE and not is_group_method(own, receiver, name):
            return own
        if statements.is_statement(type(receiver)):
            return getattr(statements.as_swarm(receiver), name)
        if isinstance(receiver, str | bytes) or not is_iterable(type(receiver)):
            return getattr(receiver, name)  # mypy's type is wrong, and this raises the usual error.
        run_lazy_imports(name)
        is_fixed = element is None
        first = _first(receiver)
        has_own_method = first is not _NONE and _deciding.has_method(type(first), name)
        if element is None:
            # No element is an instance of a class whose module is not loaded. That module may be
            # one for another platform, so it is imported only if the elements cannot decide.
            element = self._element(may_import=not has_own_method)
        if element is None and has_own_method and (moved := self._moved_class(type(first))):
            return Binder(moved, _lookup.lookup(moved, name, receiver)).__get__(receiver)
        if element is None or (has_own_method and not _fits(first, element)):
            missing = self._missing(receiver, element)
            if binder := _deciding.binder_for(receiver, self._candidates, missing):
                return binder.__get__(receiver)
            raise missing
        found = _lookup.lookup(element, name, receiver)
        is_chosen = self._builtins and (element is self.element or not is_fixed)
        if not (is_chosen or self._must_look_up):
            self._choose_path(element, found, is_fixed)
        return Binder(element, found).__get__(receiver)

    def _choose_path(self, element: type, found: Definition, is_fixed: bool) -> None:
        """Let later calls skip the lookup, unless they may need it."""
        # An extension may yet be overridden, and a module may yet import a rival.
        if found.function or _lookup.has_rivals(element, found.name):
            return
        # A site that is given `cls` may get an abstract class at its next call.
        if not is_fixed and is_ever_abstract(element, found.attribute):
            self._must_look_up = True
        elif not is_abstract(found.method(element)):
            self._attribute, self._is_property = found.attribute, found.is_property
            self.element = element if is_fixed else None
            self._builtins = frozenset(cls for cls in BUILTINS if not hasattr(cls, found.name))
            # Compiled code knows only the group name, as a library may rename the function.
            is_named_alike = found.attribute == found.name
            self.sequences = self._builtins & _SEQUENCES if is_named_alike else frozenset()

    @skipped
    def reference(self, receiver: object, element: type | None = None) -> Any:
        """Return `receiver.name` for code that does not call it at once, and so may pickle it."""
        bound = self.bind(receiver, element)
        if not (type(bound) is MethodType and bound.__self__ is receiver):
            return bound
        own = getattr(receiver, self._name, _NONE)
        is_ours = own is _NONE or is_group_method(own, receiver, self._name)
        return Reference(bound.__func__, receiver) if is_ours else bound

    @skipped
    def unbound(self, receiver: Any, element: type | None = None) -> Callable[..., Any]:
        """Return what runs `receiver.name(...)` when it is called as `(receiver, ...)`."""
        # This is the short way of `bind`. A set takes it at each call, and need not be bound.
        if type(receiver) in self._builtins and not self._is_property:
            cls = self._read(self) if element is None else element
            is_known = cls is self.element or cls is element
            if is_known and (not receiver or isinstance(next(iter(receiver)), cls)):
                return getattr(cls, self._attribute)  # type: ignore[no-any-return]
        bound = self.bind(receiver, element)
        if type(bound) in (MethodType, Reference) and bound.__self__ is receiver:
            return bound.__func__  # type: ignore[no-any-return]
        return skipped(lambda _, /, *args, **kwargs: bound(*args, **kwargs))

    @skipped
    def _own(self, swarm: object) -> Any:
        """Return the attribute of `swarm`, if it has one. An error inside a property is raised.

        A swarm without an element type has no group methods, so the declared type serves it.
        """
        try:
            return getattr(swarm, self._name)
        except AttributeError as error:
            if error.name != self._name:
                raise
        return _NONE

    def _element(self, *, may_import: bool) -> type | None:
        """Return the declared class, or `None` if the running program has no such class."""
        if not hasattr(self, "home"):
            home = self._module.get(may_import=may_import)
            if home is None:
                return None
            self.home = home
        try:
            found = self._read(self)
        except AttributeError:
            return None
        cls = found if isinstance(found, type) else get_origin(found)
        return cls if isinstance(cls, type) else None

    def _moved_class(self, of_element: type) -> type | None:
        """Find the declared class among the bases of an element's class, by its name.

        Its package may have moved it since this code was built.
        """
        for base in of_element.__mro__:
            if base.__qualname__ == self._qualname and self._module.shares_package_with(base):
                return base if _deciding.has_method(base, self._name) else None
        return None

    def _missing(self, receiver: object, element: type | None) -> AttributeError:
        message = f"{type(receiver).__name__!r} object has no attribute {self._name!r}"
        if element is None:
            message += f", and the declared {self._qualname} is not a class at this point"
        return AttributeError(message, name=self._name, obj=receiver)

    def __getstate__(self) -> tuple[str, str, dict[str, object]]:
        names = {}
        if self._qualname and self._element(may_import=True):
            names = cloudpickle.needed_globals(self.home, self._qualname)
        return self._name, self._qualname, names

    def __setstate__(self, state: tuple[str, str, dict[str, object]]) -> None:
        name, qualname, names = state
        Site.__init__(self, name, "", qualname)
        self._module = NamedModule("", names)


def _own_of_plain(receiver: object, name: str) -> Any:
    """Return the attribute of `receiver`, if it has one. An error inside a property is raised."""
    if type(receiver) not in BUILTINS and defines(type(receiver), name):
        return getattr(receiver, name)
    return getattr(receiver, name, _NONE)


def _first(receiver: Any) -> object:
    """Return the first element, if the receiver's class promises that looking is harmless.

    Any other class may have the same methods, and yet run a query or wrap a generator.
    """
    cls = type(receiver)
    is_collection = cls in BUILTINS or Collection in cls.__mro__ or issubclass(cls, _REGISTERED)
    is_harmless = is_collection and not hasattr(cls, "__next__")
    return next(iter(receiver), _NONE) if is_harmless else _NONE


def _fits(element: object, declared: type) -> bool:
    """Tell if mypy may be right that `element` is a `declared`."""
    try:
        return isinstance(element, declared) or declared in lineage(type(element))
    except TypeError:  # Python cannot test for a protocol or a TypedDict.
        return True
