"""What compiled code calls. Shipped wheels hold such code, so `Site` only ever gains options."""

import os
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import MethodType
from typing import Any, get_origin

from . import _lookup
from ._element import ElementTypeError
from ._forwarder import Binder, skipped
from ._swarm import Swarm

_NONE: Any = object()
_BUILTINS: frozenset[type] = frozenset(
    {list, tuple, set, frozenset, deque, dict, type({}.keys()), type({}.values())}
)


class Site:
    """A group method `name`, on receivers whose declared element type is `module.qualname`.

    The class is found at the first call, by which time an import cycle has closed. An empty
    `module` is the one that makes the site. A class with no such name, `cls` or a local one,
    is passed at each call instead.
    """

    element: type
    _attribute: str
    _is_property: bool

    def __init__(self, name: str, module: str = "", qualname: str = "") -> None:
        self._name = name
        self._module = module
        self._qualname = qualname
        self._globals = sys._getframe(1).f_globals
        self.plain: frozenset[type] = frozenset()
        """Classes of receivers for which compiled code may call the element's method itself."""

    @skipped
    def bind(self, receiver: object, element: type | None = None) -> Any:
        """Return `receiver.name`: its own attribute, or else the group method."""
        if type(receiver) in self.plain:
            method = getattr(self.element if element is None else element, self._attribute)
            return method(receiver) if self._is_property else MethodType(method, receiver)
        name = self._name
        own = self._own(receiver) if isinstance(receiver, Swarm) else getattr(receiver, name, _NONE)
        if own is not _NONE:
            return own
        element = self._element() if element is None else element
        found = _lookup.lookup(element, name, receiver)
        if not (self.plain or found.function):  # An extension may yet be overridden by another.
            self._attribute, self._is_property = found.attribute, found.is_property
            self.plain = frozenset(cls for cls in _BUILTINS if not hasattr(cls, name))
        return Binder(element, found).__get__(receiver)

    @skipped
    def unbound(self, receiver: object, element: type | None = None) -> Callable[..., Any]:
        """Return what runs `receiver.name(...)` when it is called as `(receiver, ...)`."""
        bound = self.bind(receiver, element)
        if type(bound) is MethodType and bound.__self__ is receiver:
            return bound.__func__
        return skipped(lambda _, /, *args, **kwargs: bound(*args, **kwargs))

    @skipped
    def _own(self, swarm: object) -> Any:
        """Return the attribute of `swarm`, if it has one. An error inside a property is raised."""
        try:
            return getattr(swarm, self._name)
        except AttributeError as error:
            if error.name != self._name:
                raise
        except ElementTypeError:  # If the swarm has no element type, the declared one serves.
            if any(self._name in vars(base) for base in type(swarm).__mro__):
                raise
        return _NONE

    def _element(self) -> type:
        if not hasattr(self, "element"):
            first, *nested = self._qualname.split(".")
            namespace = _namespace(self._module, self._globals) if self._module else self._globals
            found = namespace.get(first)
            for name in nested:
                found = getattr(found, name, None)
            found = get_origin(found) or found
            if not isinstance(found, type):
                raise ElementTypeError(
                    f"the element type {self._module or self._globals.get('__name__')}."
                    f"{self._qualname} of this call is not a class at this point: "
                    "define it before the call runs, and keep it under that name"
                )
            self.element = found
        return self.element

    def __getstate__(self) -> dict[str, object]:
        """cloudpickle sends a script's function with the globals that it names, and no others."""
        state: dict[str, object] = {"_globals": {}, "plain": frozenset()}
        with suppress(ElementTypeError):
            state["element"] = self._element()
        return state | {"_name": self._name, "_module": "", "_qualname": self._qualname}


def _namespace(module: str, caller: dict[str, Any]) -> dict[str, Any]:
    """Return the globals of the module that mypy knew as `module`."""
    if module not in sys.modules:
        if _is_main(module):  # To import it would run it again, and make new classes.
            return vars(sys.modules["__main__"])
        # mypy sees neither a namespace package above its folder, nor that it will be vendored.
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
