"""The editable installs that Python reaches through a finder, and not through `sys.path`.

setuptools makes those, and so does hatchling with `dev-mode-exact`. mypy knows nothing of them.
"""

import csv
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path

from swarm_types_mypy.internals.build import with_packages

from ...folders import is_installed, is_our_module, is_standard, source_folders
from . import sources
from .watch import Watch

_QUOTED_NAME = re.compile(r"""['"](\w+(?:\.\w+)*)['"]""")


def served(search_path: Sequence[str], watch: Watch) -> Iterator[tuple[str, str]]:
    """Yield the name and path of each such package or module, given the program's `sys.path`."""
    for name in sorted(set(_possible_names(watch))):
        spec = None if is_our_module(name) else _spec_of(name, search_path)
        if spec and spec.origin is None:
            # Beside the project's own folder, Python takes that for a namespace package. The
            # finder still serves the modules below the name.
            others = [entry for entry in search_path if not source_folders([entry])]
            spec = _spec_of(name, others) or spec
        for path in _paths_of(spec) if spec else ():
            if not (is_installed(path) or is_standard(path) or _is_on(search_path, name, path)):
                yield name, path


def _possible_names(watch: Watch) -> Iterator[str]:
    """Yield every name that the code of an editable install quotes.

    A finder cannot be asked for a list of its modules, but it can be asked about each of these.
    """
    for folder in filter(is_installed, sys.path):
        for origin in Path(folder).glob("*.dist-info/direct_url.json"):
            with suppress(OSError, ValueError):
                if json.loads(origin.read_bytes()).get("dir_info", {}).get("editable"):
                    record = origin.with_name("RECORD").read_text(encoding="utf-8").splitlines()
                    for file, *_ in filter(None, csv.reader(record)):
                        if file.endswith(".py") and "/" not in file:
                            watch.path(str(Path(folder, file)))
                            yield from _QUOTED_NAME.findall(Path(folder, file).read_text("utf-8"))


def _spec_of(name: str, search_path: Sequence[str]) -> ModuleSpec | None:
    """Ask Python where the module is. The packages above it are made, but not run."""
    own_path, own_modules = sys.path[:], sys.modules.keys() & set(with_packages(name))
    sys.path[:] = search_path
    try:
        for step in with_packages(name):
            spec = find_spec(step)
            if spec is None or spec.submodule_search_locations is None:
                return spec if step == name else None
            # A namespace package would compute these anew, from what we are about to restore.
            spec.submodule_search_locations = list(spec.submodule_search_locations)
            sys.modules.setdefault(step, module_from_spec(spec))
        return spec
    except (ImportError, ValueError):  # The second is for `__main__`, which may have no spec.
        return None
    finally:
        sys.path[:] = own_path
        for step in set(with_packages(name)) - own_modules:
            sys.modules.pop(step, None)


def _paths_of(spec: ModuleSpec) -> list[str]:
    """Return the folders of a package, or the source file of any other module."""
    if spec.submodule_search_locations is not None:
        return list(filter(os.path.isdir, spec.submodule_search_locations))
    return [spec.origin] if spec.origin and spec.origin.endswith(".py") else []


def _is_on(search_path: Sequence[str], name: str, path: str) -> bool:
    """Tell if mypy finds the module by itself."""
    stem = Path(path.removesuffix(".py"))
    return any(Path(entry, *name.split(".")).absolute() == stem for entry in search_path)


def modules_at(name: str, path: str, search_path: Sequence[str], watch: Watch) -> dict[str, str]:
    """Return what mypy is to read for the module at `path`, those below it, and its namespaces."""
    modules: dict[str, str] = {}
    for file, module in sources.files_in({path: name}, watch).items():
        if not sources.is_shadowed(file):
            watch.path(f"{file}i")
            modules[module] = f"{file}i" if Path(f"{file}i").is_file() else file
    # To mypy, a namespace package is a folder.
    for package in {package for module in modules for package in with_packages(module)[:-1]}:
        if f"{package}.".startswith(f"{name}."):
            modules.setdefault(package, str(Path(path, *package.removeprefix(name).split("."))))
    # One above `name` may have no folder. Any will do, if no other module spells it the same.
    folder = path if Path(path).is_dir() else str(Path(path).parent)
    for depth, package in enumerate(with_packages(name)[:-1], start=1):
        if (spec := _spec_of(package, search_path)) and spec.origin is None:
            modules[package] = folder + f"{os.sep}." * depth
    return modules
