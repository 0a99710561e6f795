"""The names of a program's group methods. An untyped attribute with such a name may be a call."""

import csv
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from swarm_types_mypy import fullnames
from swarm_types_mypy.internals.library import Module, is_typeshed

from ...folders import entries, is_installed, is_our_module, real_file
from ..plans.plan import UntypedSite
from .run import Run
from .watch import Watch
from .written import Written, written_in

_MOST_LABELS = 3
"""How many definitions a site lists. When it raises, it adds all that are loaded."""
_REQUIRES_US = re.compile(rb"\nRequires-Dist: *(?i:swarm[-_.]types)\b")


class Vocabulary:
    def __init__(self, definitions: Iterable[Written], more_names: Iterable[str]) -> None:
        """`more_names` are those of code that the program may import, although nothing shows it."""
        self._definitions: dict[str, list[Written]] = defaultdict(list)
        for written in sorted(set(definitions)):
            self._definitions[written.name].append(written)
        self.names = frozenset({*self._definitions, *more_names})

    def site(self, end: tuple[int, int], name: str, why: str) -> UntypedSite:
        found = self._definitions.get(name, [])
        home = found[0].module if len(found) == 1 else ""
        return UntypedSite(end, name, why, home, self.labels(name))

    def labels(self, name: str) -> tuple[str, ...]:
        return tuple(written.label for written in self._definitions.get(name, [])[:_MOST_LABELS])


def vocabulary_of(run: Run, watch: Watch) -> Vocabulary:
    """Return the vocabulary of the program that mypy has checked.

    mypy keeps no notes on an installed module, and does not read one without types. So the
    definitions in those come from their text.
    """
    result = run.result
    noted = [written for report in run.reports.values() for written in report.summary.definitions]
    installed = [folder for folder in result.search_path if is_installed(folder)]
    imported = dict(_typed_users(result.modules)) | dict(_untyped(result.modules, installed))
    others = dict(_dependents(installed))
    for folder in () if run.request.is_shipped else run.source_folders():
        others.update(_importable(folder))
    seen = {real_file(module.path) for module in result.modules if module.path} | imported.keys()
    unseen = {path: module for path, module in others.items() if real_file(path) not in seen}
    more_names = (written.name for written in _read(unseen, watch))
    return Vocabulary([*noted, *_read(imported, watch)], more_names)


def _read(files: dict[str, str], watch: Watch) -> Iterator[Written]:
    """Yield the definitions in `files`, each of which is given with its module's name."""
    for path, module in files.items():
        if is_our_module(module):
            continue
        with suppress(OSError):
            if found := written_in(module, Path(path).read_bytes()):
                watch.path(path)
                yield from found


def _typed_users(modules: list[Module]) -> Iterator[tuple[str, str]]:
    """Yield the installed modules that mypy has read, of each package that imports ours."""
    packages = {
        module.name.partition(".")[0] for module in modules if fullnames.PACKAGE in module.imports
    }
    for module in modules:
        path = module.path or ""
        is_wanted = is_installed(path) and module.name.partition(".")[0] in packages
        if is_wanted and not is_typeshed(path):
            yield path, module.name


def _untyped(modules: list[Module], installed: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the modules of each installed package that the project imports without types."""
    own = (module for module in modules if not is_installed(module.path or ""))
    for top in sorted({name.partition(".")[0] for module in own for name in module.missing}):
        for folder in installed:
            if Path(folder, f"{top}.py").is_file():
                yield str(Path(folder, f"{top}.py")), top
            yield from _below(folder, top, needs_init=False)


def _dependents(installed: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the modules of each distribution that requires ours. Any library may import one.

    `importlib.metadata` would take longer to parse every distribution than a warm check takes.
    """
    for folder in installed:
        for info in Path(folder).glob("*.dist-info"):
            with suppress(OSError):
                if _REQUIRES_US.search((info / "METADATA").read_bytes()):
                    record = (info / "RECORD").read_text(encoding="utf-8").splitlines()
                    for file, *_ in filter(None, csv.reader(record)):
                        if file.endswith(".py"):
                            yield str(Path(folder, file)), _module_name(Path(file))


def _importable(folder: str) -> Iterator[tuple[str, str]]:
    """Yield the modules in `folder` and in its packages, which a program may import by name."""
    for name in entries(folder):
        if name.endswith(".py"):
            yield str(Path(folder, name)), name.removesuffix(".py")
        else:
            yield from _below(folder, name, needs_init=True)


def _below(folder: str, package: str, *, needs_init: bool) -> Iterator[tuple[str, str]]:
    for parent, folders, names in os.walk(Path(folder, package)):
        if needs_init and "__init__.py" not in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name.isidentifier() and name != "__pycache__"]
        inside = Path(parent).relative_to(folder)
        for name in names:
            if name.endswith(".py"):
                yield str(Path(parent, name)), _module_name(inside / name)


def _module_name(relative: Path) -> str:
    return ".".join(relative.with_suffix("").parts).removesuffix(".__init__")
