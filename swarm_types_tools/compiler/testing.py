"""What `pytest --swarm` does: plan the files that pytest will collect, and import them compiled."""

import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest
from _pytest.assertion.rewrite import AssertionRewritingHook, rewrite_asserts

from ..extras import require
from ..trouble import Rejected, Trouble
from .importer import Finder, Prepare, imported_files
from .plan import Request
from .planner import Planner
from .request import ask


def compile_imports(config: pytest.Config) -> None:
    if pytest.version_tuple[:2] < (8, 4):  # Its assertions lose the places of attributes.
        raise pytest.UsageError("--swarm needs pytest 8.4 or later; upgrade it")
    files = list(dict.fromkeys(_test_files(config)))
    try:
        require("mypy")
        search_path = [entry or "." for entry in sys.path]
        request = Request(list(map(str, files)), search_path=search_path)
        planner = Planner(ask(request) if files else {})
    except (Rejected, Trouble) as stop:
        raise pytest.UsageError(f"--swarm cannot compile the tests:\n{stop}") from None
    _warn_of_early_imports(config, planner)

    def prepares(loader: object) -> Prepare | None:
        is_rewritten = isinstance(loader, AssertionRewritingHook)
        return partial(rewrite_asserts, config=config) if is_rewritten else None

    finder = Finder(planner, prepares)
    finder.install()
    config.add_cleanup(finder.uninstall)


def _test_files(config: pytest.Config) -> Iterator[Path]:
    """Yield the test files and `conftest.py` files that this run may import."""
    for start in _start_paths(config):
        for folder in start.parents:
            if folder.is_relative_to(config.rootpath) and (folder / "conftest.py").is_file():
                yield folder / "conftest.py"
        if start.suffix == ".py" and start.is_file():
            yield start
        yield from _walk(config, start)


def _start_paths(config: pytest.Config) -> list[Path]:
    given, here = config.known_args_namespace, config.invocation_params.dir
    named = [argument.partition("::")[0] for argument in given.file_or_dir]
    # An option that a conftest.py defines is still unknown, so its value is listed here too.
    paths = [here / name for name in named if (here / name).exists()]
    if getattr(given, "pyargs", False):
        specs = [find_spec(name) for name in named if name.isidentifier()]
        paths += [
            Path(folder)
            for spec in specs
            if spec
            for folder in spec.submodule_search_locations or ()
        ]
    if not paths and here == config.rootpath:
        paths = [found for pattern in config.getini("testpaths") for found in here.glob(pattern)]
    return [Path(os.path.normpath(path)) for path in paths or [here]]


def _walk(config: pytest.Config, start: Path) -> Iterator[Path]:
    given, here = config.known_args_namespace, config.invocation_params.dir
    ignored = [
        str(here / pattern) for pattern in [*(given.ignore or ()), *(given.ignore_glob or ())]
    ]
    skipped = [*config.getini("norecursedirs"), *ignored]
    wanted = [*config.getini("python_files"), "conftest.py"]

    def matches(path: Path, patterns: list[str]) -> bool:
        return any(
            fnmatch(path.name, pattern) or fnmatch(str(path), pattern) or path.match(pattern)
            for pattern in patterns
        )

    for folder, folders, names in os.walk(start):
        below = [Path(folder, name) for name in sorted(folders)]
        folders[:] = [
            child.name
            for child in below
            if not (matches(child, skipped) or (child / "pyvenv.cfg").exists())
        ]
        paths = [Path(folder, name) for name in sorted(names) if name.endswith(".py")]
        yield from (path for path in paths if matches(path, wanted) and not matches(path, ignored))


def _warn_of_early_imports(config: pytest.Config, planner: Planner) -> None:
    for name, file in imported_files():
        if planner.has_sites(file):
            warning = pytest.PytestConfigWarning(
                f"{name} was imported before --swarm could compile it, probably by a pytest "
                "plugin: import it inside that plugin's hooks and fixtures"
            )
            config.issue_config_time_warning(warning, stacklevel=2)
