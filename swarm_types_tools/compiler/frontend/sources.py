"""The files that a request names beyond mypy's own, and the module name of each."""

import ast
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from mypy.options import Options

from swarm_types_mypy.internals import library
from swarm_types_mypy.internals.library import Source

from ...names import free_name
from ...project import Project
from .watch import Watch


def files_in(named: Mapping[str, str], watch: Watch) -> dict[str, str]:
    """Return the `named` files, and the modules of the named packages, each with its name."""
    files: dict[str, str] = {}
    for path, name in named.items():
        watch.path(path)
        if Path(path).is_dir():
            files |= _modules(Path(path), name, watch, is_deep=True)
        elif Path(path).exists():
            files[path] = name
    return files


def with_neighbours(files: Mapping[str, str], watch: Watch) -> dict[str, str]:
    """Add the rest of each module's package, which saves a run of mypy for each file."""
    packages = {
        path.parent: name if path.stem == "__init__" else name.rpartition(".")[0]
        for path, name in zip(map(Path, files), files.values(), strict=True)
    }
    found: dict[str, str] = {}
    for folder, package in packages.items():
        found |= _modules(folder, package, watch, is_deep=False) if package else {}
    return found | files_in(files, watch)


def _modules(folder: Path, package: str, watch: Watch, *, is_deep: bool) -> dict[str, str]:
    files: dict[str, str] = {}
    for parent, folders, names in os.walk(folder):
        watch.folder(parent)
        folders[:] = sorted(
            name for name in folders if is_deep and name.isidentifier() and name != "__pycache__"
        )
        parts = [package, *Path(parent).relative_to(folder).parts]
        for file in (Path(parent, name) for name in sorted(names)):
            if file.suffix == ".py" and "." not in file.stem and file.is_file():
                files[str(file)] = ".".join([*parts, file.stem]).removesuffix(".__init__")
    return files


def sources_of(files: Mapping[str, str], options: Options) -> Iterator[Source]:
    for path, module in files.items():
        if module:
            yield Source(path, module, base_dir=_base(path, module))
        else:
            with suppress(library.Refused):  # No import can reach it, as in `my-template/`.
                yield from library.sources_in([path], options)


def _base(path: str, module: str) -> str:
    """Return the folder from which `path` is imported as `module`."""
    depth = module.count(".") + (Path(path).stem == "__init__")
    parents = Path(path).absolute().parents
    return str(parents[min(depth, len(parents) - 1)])


def is_shadowed(file: str) -> bool:
    """Tell if Python imports a package in place of `file`, as `store/` for `store.py`."""
    return file.endswith(".py") and Path(file.removesuffix(".py"), "__init__.py").is_file()


def rename_shadowed(project: Project) -> None:
    """Leave the name of each shadowed file to its package. The file may still run as a script."""
    for source in project.sources:
        if source.path and is_shadowed(source.path):
            name = source.module
            taken = {other.module for other in project.sources}
            source.module = free_name(taken.__contains__, name, joint="_")
            rivals = [other for first, other in project.twins if first is source]
            project.twins = [pair for pair in project.twins if source not in pair]
            if rivals:
                rivals[0].module = name
                project.twins += [(rivals[0], other) for other in rivals[1:]]


def name_as_shipped(sources: Sequence[Source], paths: Sequence[str]) -> bool:
    """Rename `sources` for an output that has each of `paths` at its top. Tell if any was renamed.

    mypy calls `src/pkg` "src.pkg" if there is a `src/__init__.py`. That name stays only if the
    code itself relies on it.
    """
    is_renamed = False
    # Unlike resolve(), abspath() does not follow a link.
    for top in (Path(os.path.abspath(path)) for path in paths):  # noqa: PTH100
        inside = [one for one in sources if Path(one.path or "").absolute().is_relative_to(top)]
        above = {source: _packages_above(source, top) for source in inside}
        if any(above.values()) and not any(_relies_on(*pair) for pair in above.items()):
            is_renamed = True
            for source, packages in above.items():
                source.module = source.module.removeprefix("".join(f"{one}." for one in packages))
                source.base_dir = str(top.parent) if packages else source.base_dir
    return is_renamed


def _packages_above(source: Source, top: Path) -> list[str]:
    path = Path(source.path or "").absolute().relative_to(top.parent)
    return source.module.split(".")[: -(len(path.parts) - (path.stem == "__init__"))]


def _relies_on(source: Source, packages: list[str]) -> bool:
    """Tell if `source` imports through `packages`, which are above what is shipped."""
    path = Path(source.path or "")
    own_depth = source.module.count(".") + (path.stem == "__init__") - len(packages)
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(path.read_bytes())) if packages else ():
            if isinstance(node, ast.ImportFrom) and node.level:
                if node.level > own_depth:
                    return True
            elif isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", alias.name) for alias in node.names]
                if any(name.partition(".")[0] == packages[0] for name in names):
                    return True
    return False
