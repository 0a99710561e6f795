"""Which modules the code that makes a group call holds. Only a name with rivals needs this.

The answer comes from the caller's variables, and so never changes with a file on disk.
`swarm_types_mypy.model.scope` is the same rule over mypy's import statements.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from inspect import CO_OPTIMIZED
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple
from weakref import finalize

_extensions: dict[int, str] = {}
"""The home of each extension, by the id of its function."""


def home_of(namespace: Mapping[str, Any]) -> str:
    """Name a module by its file, as a script may run twice: as `__main__`, and by its name."""
    return str(namespace.get("__file__") or namespace.get("__name__"))


def caller_of(name: str) -> FrameType:
    """Return the frame that asks for the attribute `name`, skipping our frames and any proxy's."""
    frame = sys._getframe(1)
    while frame.f_back and _passes_on(frame, name):
        frame = frame.f_back
    return frame


def _passes_on(frame: FrameType, name: str) -> bool:
    if frame.f_globals.get("__package__") == "swarm_types":
        return True
    code = frame.f_code
    return code.co_name in ("__getattr__", "__getattribute__") and name not in code.co_names


class Holding(NamedTuple):
    """A variable of the caller, and the module that it holds, or holds a function or class of."""

    variable: str
    value: object
    is_local: bool
    home: str | None
    """`None` for a submodule that Python may have put into its package's variables unasked."""
    package: str | None
    """The module's name, if it is a package. `import package.module` leaves only that behind."""

    def may_have_imported(self, module: str) -> bool:
        return self.package is not None and f"{module}.".startswith(f"{self.package}.")


def note_extension(function: object, home: str) -> None:
    """Note where `function` is defined, as a decorator may have given it another `__module__`."""
    with suppress(TypeError):  # Without a weak reference, the entry could outlive its id.
        finalize(function, _extensions.pop, id(function), None)
        _extensions[id(function)] = home


def holdings(frame: FrameType) -> Iterator[Holding]:
    """Yield the module of `frame`, and what its variables hold."""
    namespace = frame.f_globals
    yield Holding("__name__", namespace.get("__name__"), False, home_of(namespace), None)
    for variable, value, is_local in _variables(frame):
        home = package = None
        # isinstance() would read `__class__`, and so make a lazy object load itself.
        if issubclass(type(value), ModuleType):
            held = _namespace_of(value)
            is_submodule = held.get("__name__") == f"{namespace.get('__name__')}.{variable}"
            home = None if is_submodule and not is_local else home_of(held)
            package = held.get("__name__") if is_submodule or "__path__" in held else None
        elif id(value) in _extensions:
            home = _extensions[id(value)]
        elif not is_local:  # A function's own variables hold all sorts of classes and callbacks.
            home = _defining_home(value)
        if home or package:
            yield Holding(variable, value, is_local, home, package)


def _variables(frame: FrameType) -> Iterator[tuple[str, object, bool]]:
    """Yield the name and value of each variable that an import may set, and if it is local."""
    for variable, value in list(frame.f_globals.items()):
        yield variable, value, False
    code = frame.f_code
    if code.co_flags & CO_OPTIMIZED:  # A function, and not the body of a module or a class.
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for variable, value in list(frame.f_locals.items()):
            if variable not in parameters:
                yield variable, value, True


def _defining_home(value: Any) -> str | None:
    """Return the home of the module at whose top level the function or class `value` stands."""
    if not issubclass(type(value), type | FunctionType):
        return None
    module = sys.modules.get(str(getattr(value, "__module__", "")))
    namespace = _namespace_of(module) if issubclass(type(module), ModuleType) else {}
    return home_of(namespace) if value.__qualname__ in namespace else None


def _namespace_of(module: object) -> Mapping[str, Any]:
    """Return the variables of `module`. Unlike `vars`, this does not make a lazy module load."""
    namespace: Mapping[str, Any] = object.__getattribute__(module, "__dict__")
    return namespace
