"""The check that this mypy has every name in `needs.py`. Its version number decides nothing."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from inspect import CO_VARKEYWORDS
from types import FunctionType

from mypy.version import __version__ as mypy_version

from swarm_types import __version__

from .needs import COMMAND_NEEDS, PLUGIN_NEEDS

__all__ = ["COMMAND_NEEDS", "PLUGIN_NEEDS", "probe", "refusing"]

_TESTED = "mypy>=1.20.2,<2.6"
_ABSENT = object()


def probe(needs: Mapping[str, str]) -> None:
    with refusing():
        for place, names in needs.items():
            module, _, cls = place.partition(":")
            owner: object = import_module(f"mypy.{module}")
            if cls:
                owner = _find(owner, cls)
            for name in names.split():
                if not _has(owner, name):
                    raise LookupError(f"it lacks mypy.{place.replace(':', '.')}.{name}")


def _has(owner: object, name: str) -> bool:
    dotted, _, keyword = name.removesuffix(")").partition("(")
    found = _find(owner, dotted)
    if found is _ABSENT:
        return isinstance(owner, type) and not keyword and _is_set_on_instances(owner, name)
    return not keyword or _takes(found, keyword)


def _find(owner: object, dotted: str) -> object:
    for name in dotted.split("."):
        owner = owner if owner is _ABSENT else getattr(owner, name, _ABSENT)
    return owner


def _is_set_on_instances(cls: type, name: str) -> bool:
    """Unless mypy is compiled, an instance's attributes show only in the methods that use them."""
    values = (value for base in cls.__mro__ for value in vars(base).values())
    return any(isinstance(one, FunctionType) and name in one.__code__.co_names for one in values)


def _takes(function: object, keyword: str) -> bool:
    """Tell if a function or a class may have this parameter. `inspect.signature` is too slow."""
    if text := getattr(function, "__text_signature__", None):  # A compiled one has this.
        return "**" in text or keyword in re.findall(r"\w+", text)
    code = getattr(function.__init__ if isinstance(function, type) else function, "__code__", None)  # type: ignore[misc]
    if code is None or code.co_flags & CO_VARKEYWORDS:
        return True
    return keyword in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a failed probe into an `ImportError`, which mypy prints as one line."""
    try:
        yield
    except Exception as error:
        raise ImportError(
            f"swarm-types {__version__} cannot use mypy {mypy_version}: {error}; upgrade "
            f'swarm-types, or install a mypy that it supports, as in: pip install "{_TESTED}"',
            name="mypy",
        ) from error
