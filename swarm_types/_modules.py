"""Finds, in the running program, a module that the compiler knew by name."""

import os
import sys
from functools import cached_property
from importlib import import_module
from typing import Any


class NamedModule:
    def __init__(self, name: str, caller: dict[str, Any]) -> None:
        """`caller` has the globals of the compiled module. An empty `name` means that module."""
        self._name = name
        self._caller = caller
        self._has_failed = False

    def get(self, *, may_import: bool) -> object | None:
        """Return the module, or `None` if it is not loaded and stays so."""
        if not self._name:
            return _Globals(self._caller)
        # A module whose import has failed would run again at each attempt.
        if self._real_name in sys.modules or (may_import and not self._has_failed):
            try:
                return import_module(self._real_name)
            except ImportError:
                self._has_failed = True
        return None

    def shares_package_with(self, module: str) -> bool:
        """Tell if `module` is this module, or another one of its top-level package."""
        return self._real_name.partition(".")[0] == str(module).partition(".")[0]

    @cached_property
    def _real_name(self) -> str:
        name = self._name
        if name in sys.modules:
            return name
        if _is_main(name):  # To import it would run it again, and make new classes.
            return "__main__"
        # The module's real name may have a prefix that mypy did not see: a namespace package above
        # the folder that mypy checked, or a package that has since vendored this code.
        top = name.partition(".")[0]
        outer, is_inside, _ = f"{self._caller.get('__package__')}.".rpartition(f".{top}.")
        return f"{outer}.{name}" if is_inside and top not in sys.modules else name


class _Globals:
    """Stands for a module of which only the globals are at hand."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace


def _is_main(module: str) -> bool:
    main = vars(sys.modules["__main__"])
    spec = main.get("__spec__")
    if spec and spec.parent:
        return bool(spec.name == module)
    file = os.path.splitext(os.path.realpath(main.get("__file__") or ""))[0]  # noqa: PTH122
    return file.endswith(os.sep + module.replace(".", os.sep))
