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
from ._element_type import element_or_none, is_left_to_instance, lineage
from ._forwarder import Binder, Reference, skipped
from ._modules import NamedModule
from ._rivals import home_of, run_lazy_imports
from ._structure import Fit
from ._swarm import LazySwarm, Swarm
from ._untyped import UntypedSite, defines, is_group_method, is_iterable

__all__ = ["Site", "StructuralSite", "UntypedSite", "is_instance", "type_of"]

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
        own = self._own(receiver, element) if is_swarm else _own_of_plain(receiver, name)
        if own is not _NONE and not is_group_method(own, receiver, name):
            return own
        if statements.is_statement(type(receiver)):
            return getattr(statements.as_swarm(receiver), name)
        if isinstance(receiver, str | bytes) or not is_iterable(type(receiver)):
            return getattr(receiver, name)  # mypy's type is wrong, and this raises the usual error.
        run_lazy_imports(name)
        return self._binder(receiver, element).__get__(receiver)

    def _binder(self, receiver: object, element: type | None) -> Binder:
        """Return what binds the group method, for a plain collection that lacks the attribute."""
        name, is_fixed = self._name, element is None
        first = _first(receiver)
        has_own_method = first is not _NONE and _deciding.has_method(type(first), name)
        if element is None:
            # No element is an instance of a class whose module is not loaded. That module may be
            # one for another platform, so it is imported only if the elements cannot decide.
            element = self._element(may_import=not has_own_method)
        if element is None and has_own_method and (moved := self._moved_class(type(first))):
            return Binder(moved, _lookup.lookup(moved, name, receiver))
        if element is None or (has_own_method and not _fits(first, element)):
            return self._decided(receiver, self._missing(receiver, element))
        found = _lookup.lookup(element, name, receiver)
        is_chosen = self._builtins and (element is self.element or not is_fixed)
        if not (is_chosen or self._must_look_up):
            self._choose_path(element, found, is_fixed)
        return Binder(element, found)

    def _decided(self, receiver: object, missing: AttributeError) -> Binder:
        if binder := _deciding.binder_for(receiver, self._candidates, missing):
            return binder
        raise missing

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
    def _own(self, swarm: object, element: type | None) -> Any:
        """Return the attribute of `swarm`, if it has one. An error inside a property is raised.

        A swarm without an element type has no group methods, so the declared type serves it. So it
        does for a query set whose rows are not just of its model, as after `values_list()`.
        """
        if is_left_to_instance(type(swarm)) and not defines(type(swarm), self._name):
            own = element_or_none(swarm)
            if own and self._is_declared_otherwise(own, element):
                return _NONE
        try:
            return getattr(swarm, self._name)
        except AttributeError as error:
            if error.name != self._name:
                raise
        return _NONE

    def _is_declared_otherwise(self, own: type, element: type | None) -> bool:
        """Tell if mypy has seen other elements than those of a swarm's `own` element type."""
        declared = element or self._element(may_import=False)
        return declared is not None and declared not in lineage(own)

    def _element(self, *, may_import: bool) -> type | None:
        """Return the declared class, or `None` if the running program has no such class."""
        found = self._named(may_import=may_import)
        cls = found if isinstance(found, type) else get_origin(found)
        return cls if isinstance(cls, type) else None

    def _named(self, *, may_import: bool) -> object:
        """Return what `module.qualname` is at this point, or `None`."""
        if not hasattr(self, "home"):
            home = self._module.get(may_import=may_import)
            if home is None:
                return None
            self.home = home
        try:
            return self._read(self)
        except AttributeError:
            return None

    def _moved_class(self, of_element: type) -> type | None:
        """Find the declared class among the bases of an element's class, by its name.

        Its package may have moved it since this code was built.
        """
        for base in of_element.__mro__:
            has_name = base.__qualname__ == self._qualname
            if has_name and self._module.shares_package_with(base.__module__):
                return base if _deciding.has_method(base, self._name) else None
        return None

    def _missing(self, receiver: object, element: type | None) -> AttributeError:
        message = f"{type(receiver).__name__!r} object has no attribute {self._name!r}"
        if element is None:
            message += f", and the declared {self._qualname} is not a class at this point"
        return AttributeError(message, name=self._name, obj=receiver)

    def __getstate__(self) -> tuple[str, str, dict[str, object]]:
        names = {}
        if self._qualname and self._named(may_import=True):
            names = cloudpickle.needed_globals(self.home, self._qualname)
        return self._name, self._qualname, names

    def __setstate__(self, state: tuple[str, str, dict[str, object]]) -> None:
        name, qualname, names = state
        Site.__init__(self, name, "", qualname)
        self._module = NamedModule("", names)


class StructuralSite(Site):
    """A call that mypy has resolved to a structural extension, which is `module.qualname`.

    It names the function and no class, as only mypy can tell for certain which elements fit.
    `extended` is what the function extends, as in "Invoice | None". It serves to find the function
    again if its package has since moved or renamed it.
    """

    __slots__ = ("_extended",)

    def __init__(self, name: str, module: str, qualname: str, extended: str, *labels: str) -> None:
        super().__init__(name, module, qualname, *labels)
        self._module = NamedModule(module, sys._getframe(1).f_globals)
        self._extended = extended

    def _binder(self, receiver: object, element: type | None) -> Binder:
        found = self._extension()
        if not found:
            message = f"{type(receiver).__name__!r} object has no attribute {self._name!r}"
            message += f", and {self._qualname} is not an extension at this point"
            return self._decided(receiver, AttributeError(message, name=self._name, obj=receiver))
        first = _first(receiver)
        is_wrong = first is not _NONE and found.shape and not found.shape.takes(first)
        decided = is_wrong and _deciding.binder_for(receiver, self._candidates, AttributeError())
        return decided or Binder(object, found)

    def _is_declared_otherwise(self, own: type, element: type | None) -> bool:
        found = self._extension()
        return bool(found and found.shape and found.shape.fit(own) is Fit.NO)

    def _extension(self) -> Definition | None:
        function, loaded = self._named(may_import=True), _lookup.structural(self._name)
        home = None if function is None else home_of(vars(self.home))
        for one in loaded:
            if one.function is function or (one.home, one.attribute) == (home, self._qualname):
                return one
        alike = [one for one in loaded if one.shape and one.shape.label == self._extended]
        moved = [one for one in alike if self._module.shares_package_with(one.module)]
        return moved[0] if len(moved) == 1 else None

    def __setstate__(self, state: tuple[str, str, dict[str, object]]) -> None:
        super().__setstate__(state)
        self._extended = ""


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
