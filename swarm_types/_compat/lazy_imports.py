"""Python 3.15 can put an import off until its variable is read. Until then, that holds a proxy.

mypy sees which imports `lazy import` puts off, and does not count on their extensions. It cannot
see `-X lazy_imports=all`. Under that option, a group call first runs the imports of its module, as
the import of an extension sets a variable that no code reads.
"""

import builtins
import sys
import types
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

pending: Collection[str] = getattr(sys, "lazy_modules", ())
"""The dotted names whose import has been put off."""

_PROXY: Any = getattr(types, "LazyImportType", None)
_CYCLE: Any = getattr(builtins, "ImportCycleError", ())
_mode: Callable[[], str] = getattr(sys, "get_lazy_imports", str)
_sizes_when_run: dict[int, tuple[int, int]] = {}
"""By the id of a module's globals. Another import changes their number, or that of `pending`."""


def are_the_default() -> bool:
    return _mode() == "all"


def run_in(namespace: dict[str, Any]) -> None:
    """Run the imports that the module with these globals has put off."""
    if _sizes_when_run.get(id(namespace)) == (len(namespace), len(pending)):
        return
    for variable, value in list(namespace.items()):
        if type(value) is _PROXY:
            with _attempt(variable, namespace):
                value = namespace[variable] = value.resolve()
        if type(value) is types.ModuleType and variable not in sys.stdlib_module_names:
            # `import app.text` sets `app`, and loads `text` only when that attribute is read.
            for name in sorted(name for name in list(pending) if name.startswith(f"{variable}.")):
                with _attempt(name, namespace):
                    reduce(_submodule, name.split(".")[1:], value)
    _sizes_when_run[id(namespace)] = len(namespace), len(pending)


def _submodule(package: Any, name: str) -> Any:
    return getattr(package, name, None) if hasattr(package, "__path__") else None


@contextmanager
def _attempt(name: str, namespace: dict[str, Any]) -> Iterator[None]:
    """Let the call go on if an import fails, as that may be a `lazy import` which is never used."""
    try:
        yield
    except _CYCLE:
        pass  # The import is under way.
    except Exception as error:
        warnings.warn(
            f"{namespace.get('__name__')} cannot import {name}, so its group calls do without any "
            f"extensions from there: {type(error).__name__}: {error}",
            RuntimeWarning,
            stacklevel=1,
        )
