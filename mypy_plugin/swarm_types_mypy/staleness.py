"""Has mypy check a cached module again if it depends on an extension that it does not import.

mypy's own cache knows only of imports. But the hint for a missing import, and the error for a rival
in a package that the module holds, come from the extensions of the whole build.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mypy.errorcodes import ATTR_DEFINED, UNION_ATTR

from . import codes
from .definitions.extending import extending_sources
from .internals.build import Build, Cached, with_packages

if TYPE_CHECKING:
    from .definitions.written import Index

_MISSES = ATTR_DEFINED.code, UNION_ATTR.code


def recheck_outdated(build: Build, load_index: "Callable[[], Index]") -> None:
    cached = list(build.cached_modules())
    # Loading the index means loading the whole plugin, which a warm run can mostly do without.
    has_extensions = bool(cached) and bool(extending_sources(build))
    by_package = _by_package(load_index()) if has_extensions else {}
    everywhere = set(load_index().by_name) if has_extensions else set()
    for module in cached:
        has_miss = any(message.code in _MISSES for message in module.messages)
        names = everywhere if has_miss else _names_in_reach(module, by_package)
        if _has_our_message(module) or (names and _mentions(build.read(module.path), names)):
            build.recheck(module.name)


def _by_package(index: "Index") -> dict[str, set[tuple[str, str]]]:
    """Return the name and the module of each extension, under each package above that module."""
    found: dict[str, set[tuple[str, str]]] = {}
    for name, written in index.by_name.items():
        for one in written:
            for package in with_packages(one.module)[:-1]:
                found.setdefault(package, set()).add((name, one.module))
    return found


def _names_in_reach(module: Cached, by_package: dict[str, set[tuple[str, str]]]) -> set[str]:
    """Return the extensions that `module` does not import, in the packages that it may hold."""
    packages = by_package.keys() & {module.name, *module.imports}
    return {
        name
        for package in packages
        for name, home in by_package[package]
        if home != module.name and home not in module.imports
    }


def _has_our_message(module: Cached) -> bool:
    """Tell if `module` has a hint or an error whose extension may since have gone."""
    return any(
        message.code == codes.DEFINITION.code or (message.code in _MISSES and not message.is_error)
        for message in module.messages
    )


def _mentions(source: bytes, names: set[str]) -> bool:
    return any(not name.isascii() or name.encode() in source for name in names)
