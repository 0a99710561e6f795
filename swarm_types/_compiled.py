"""What compiled code calls. Shipped wheels hold such code, so `Site` only ever gains options."""

import os
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from operator import attrgetter
from types import MethodType
from typing import Any, get_origin

from . import _lookup
from ._compat import cloudpickle
from ._definition import Definition, is_abstract, is_ever_abstract
from ._element_type import ElementTypeError
from ._forwarder import Binder, Reference, skipped
from ._swarm import Swarm

_NONE: Any = object()
_BUILTINS: frozenset[type] = frozenset(
    {list, tuple, set, frozenset, deque, dict, type({}.keys()), type({}.values())}
)


class Site:
    """A group method `name`, on receivers whose declared element type is `module.qualname`.

    The module is found at the first call, by which time any import cycle has finished. The class is
    read from the module at every call, so that reloading or patching it takes effect. An empty
    `module` means the module that creates the site. A class that has no such global name, as with
    `cls` or a local class, is passed at each call instead.
    """

    home: Any
    """An object whose attributes are the globals of the element class's module."""
    _attribute: str
    _is_property: bool
    _must_look_up = False

    def __init__(self, name: str, module: str = "", qualname: str = "") -> None:
        self._name = name
        self._module = module
        self._qualname = qualname
        self._globals = sys._getframe(1).f_globals
        self._read = attrgetter(f"home.{qualname}")
        self.plain: frozenset[type] = frozenset()
        """Classes of receivers for which compiled code may call the element's method itself."""

    @property
    def element(self) -> Any:
        """The element class. Only code that was built before `home` existed reads this."""
        return self._read(self)

    @skipped
    def bind(self, receiver: object, element: type | None = None) -> Any:
        """Return `receiver.name`: its own attribute, or else the group method."""
        if type(receiver) in self.plain:
            method = getattr(self._read(self) if element is None else element, self._attribute)
            return method(receiver) if self._is_property else MethodType(method, receiver)
        name = self._name
        own = self._own(receiver) if isinstance(receiver, Swarm) else getattr(receiver, name, _NONE)
        if own is not _NONE and not _is_group_method(own, receiver, name):
            return own
        is_fixed = element is None
        element = self._element() if element is None else element
        found = _lookup.lookup(element, name, receiver)
        if not (self.plain or self._must_look_up):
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
            self.plain = frozenset(cls for cls in _BUILTINS if not hasattr(cls, found.name))

    @skipped
    def reference(self, receiver: object, element: type | None = None) -> Any:
        """Return `receiver.name` for code that does not call it at once, and so may pickle it."""
        bound = self.bind(receiver, element)
        is_bound = type(bound) is MethodType and bound.__self__ is receiver
        own = getattr(receiver, self._name, _NONE) if is_bound else bound
        is_ours = own is _NONE or _is_group_method(own, receiver, self._name)
        return Reference(bound.__func__, receiver) if is_ours else bound

    @skipped
    def unbound(self, receiver: object, element: type | None = None) -> Callable[..., Any]:
        """Return what runs `receiver.name(...)` when it is called as `(receiver, ...)`."""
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

    def _element(self) -> type:
        if not hasattr(self, "home"):
            namespace = _namespace(self._module, self._globals) if self._module else self._globals
            self.home = _Home(namespace)
        try:
            found = self._read(self)
        except AttributeError:
            found = None
        if not isinstance(found, type) and not isinstance(found := get_origin(found), type):
            raise ElementTypeError(
                f"the element type {self._module or self._globals.get('__name__')}."
                f"{self._qualname} of this call is not a class at this point: "
                "define it before the call runs, and keep it under that name"
            )
        return found

    def __getstate__(self) -> tuple[str, str, dict[str, object]]:
        names = {}
        with suppress(ElementTypeError):
            self._element()
            names = cloudpickle.needed_globals(vars(self.home), self._qualname)
        return self._name, self._qualname, names

    def __setstate__(self, state: tuple[str, str, dict[str, object]]) -> None:
        name, qualname, names = state
        Site.__init__(self, name, "", qualname)
        self._globals = names


def _is_group_method(attribute: object, receiver: object, name: str) -> bool:
    """Tell if `attribute` is a group method that the receiver has because it is an element too.

    That happens for the node of a tree, which is also a collection of nodes.
    """
    is_classmethod = type(attribute) is MethodType and attribute.__self__ is type(receiver)
    return is_classmethod and name in _lookup.attributes(type(receiver))


class _Home:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace


def _namespace(module: str, caller: dict[str, Any]) -> dict[str, Any]:
    """Return the globals of the module that mypy knew as `module`."""
    if module not in sys.modules:
        if _is_main(module):  # To import it would run it again, and make new classes.
            return vars(sys.modules["__main__"])
        # The module's real name may have a prefix that mypy did not see: a namespace package above
        # the folder that mypy checked, or a package that has since vendored this code.
        top = module.partition(".")[0]
        outer, is_inside, _ = f"{caller.get('__package__')}.".rpartition(f".{top}.")
        if is_inside and top not in sys.modules:
            module = f"{outer}.{module}"
    return vars(import_module(module))


def _is_main(module: str) -> bool:
    main = vars(sys.modules["__main__"])
    spec = main.get("__spec__")
    if spec and spec.parent:
        return bool(spec.name == module)
    file = os.path.splitext(os.path.realpath(main.get("__file__") or ""))[0]  # noqa: PTH122
    return file.endswith(os.sep + module.replace(".", os.sep))
