"""Loading code that needs an extra, with a message in place of a traceback if that is missing."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from .trouble import Trouble

_PACKAGES = {"mypy": ["mypy", "filelock"], "migrate": ["mypy", "libcst", "filelock", "packaging"]}
# The extra "mypy" has these too. Compiling does without them, and a build does not install them.
_FOR_INIT = ["packaging", "tomlkit"]


def lacking(extra: str) -> str | None:
    """Return a package of `extra` that is not installed."""
    return next((package for package in _PACKAGES[extra] if not find_spec(package)), None)


def require(extra: str) -> None:
    _require(_PACKAGES[extra], extra)


def require_for(command: str) -> None:
    require("migrate" if command == "migrate" else "mypy")
    if command == "init":
        _require(_FOR_INIT, "mypy")


def _require(packages: list[str], extra: str) -> None:
    for package in packages:
        if not find_spec(package):
            raise Trouble(
                f'this needs {package}; install the extra "{extra}", '
                f'as in: pip install "path/to/swarm-types[{extra}]"'
            )


def load(module: str) -> ModuleType:
    """Import `module`. If the plugin's check of mypy fails on the way, raise `Trouble`."""
    try:
        return import_module(module)
    except (ImportError, AttributeError):
        if "mypy" in sys.modules:  # The module may have asked mypy for a name before the probe ran.
            _probe()
        raise


def _probe() -> None:
    try:
        import_module("swarm_types_mypy.internals.library")
    except ImportError as error:
        if error.name != "mypy":
            raise
        raise Trouble(str(error)) from None
