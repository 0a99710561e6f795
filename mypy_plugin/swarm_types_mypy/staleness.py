"""Has mypy check a cached module again if it depends on an extension that it does not import.

mypy's own cache knows only of imports. But the hint for a missing import, and the error for a rival
in a package that the module holds, come from the extensions of the whole build.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mypy.errorcodes import ATTR_DEFINED, UNION_ATTR

from swarm_types import __version__

from . import codes
from .definitions.extending import extending_sources
from .internals.build import Build, Cached, checksum, with_packages

if TYPE_CHECKING:
    from .definitions.written import Index

_MISSES = ATTR_DEFINED.code, UNION_ATTR.code
_SETTLED = f"@swarm-types-{__version__}-settled.txt"
"""An entry in mypy's cache, with a version of the extensions and then the results that fit it.

Without it, each warm run would check the same modules again.
"""


def recheck_outdated(build: Build, load_index: "Callable[[], Index]") -> None:
    cached = list(build.cached_modules())
    sources = extending_sources(build) if cached else []
    if sources:
        _settle(build, cached, checksum(sources), load_index)
        return
    for module in filter(_has_our_message, cached):
        build.discard(module.name)
    # What this run caches will not fit the extensions of an earlier one.
    if build.read_cache(_SETTLED):
        build.write_cache(_SETTLED, "")


def _settle(
    build: Build, cached: list[Cached], version: str, load_index: "Callable[[], Index]"
) -> None:
    """Discard the cached results that may not fit this `version` of the extensions."""
    settled_version, *lines = build.read_cache(_SETTLED).split("\n")
    settled = set(lines) if settled_version == version else set()
    results = {_result(module): module for module in cached}
    unsettled = [module for result, module in results.items() if result not in settled]
    # Loading the index means loading the whole plugin, which a warm run can mostly do without.
    if unsettled:
        for module in _outdated(build, unsettled, load_index()):
            build.discard(module.name)
        build.write_cache(_SETTLED, "\n".join([version, *results]))


def _result(module: Cached) -> str:
    """Return a line that stands for the cached result of `module`.

    A run that does not see the package may cache a new miss, and leaves our entry as it is.
    """
    return f"{module.name} {module.digest} {checksum(module.texts(_MISSES))}"


def _outdated(build: Build, cached: list[Cached], index: "Index") -> Iterator[Cached]:
    by_package, everywhere = _by_package(index), set(index.by_name)
    for module in cached:
        has_miss = any(message.code in _MISSES for message in module.messages())
        names = everywhere if has_miss else _names_in_reach(module, by_package)
        if _has_our_message(module) or (names and _mentions(build.read(module.path), names)):
            yield module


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
        for message in module.messages()
    )


def _mentions(source: bytes, names: set[str]) -> bool:
    return any(not name.isascii() or name.encode() in source for name in names)
