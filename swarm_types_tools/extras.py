"""Loading code that needs an extra, with a message in place of a traceback if that is missing."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from .trouble import Trouble

_PACKAGES = {"mypy": ["mypy", "filelock"], "migrate": ["mypy", "libcst", "filelock"]}


def lacking(extra: str) -> str | None:
    """Return a package of `extra` that is not installed."""
    return next((package for package in _PACKAGES[extra] if not find_spec(package)), None)


def require(extra: str) -> None:
    if package := lacking(extra):
        raise Trouble(
            f'this needs {package}; install the extra "{extra}", '
            f'as in: pip install "path/to/swarm-types[{extra}]"'
        )


def load(module: str) -> ModuleType:
    """Import `module`. If the plugin's check of mypy fails on the way, raise `Trouble`."""
    try:
        return import_module(module)
    except ImportError as error:
        if error.name != "mypy":
            raise
        raise Trouble(str(error)) from None
