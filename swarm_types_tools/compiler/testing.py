"""What `pytest --swarm` does: plan the files that pytest will collect, and import them compiled."""

import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from glob import iglob
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

import pytest
from _pytest.assertion.rewrite import AssertionRewritingHook, rewrite_asserts

from ..extras import require
from ..folders import real_file, source_folders
from ..gate import VARIABLE, gate
from ..trouble import Rejected, Trouble
from . import program
from .frontend.request import approved
from .importing.importer import finder, imported_files
from .importing.loading import Prepare
from .importing.planner import ProgramPlanner
from .plans.plan import Plan, Request

IS_SUPPORTED = pytest.version_tuple[:2] >= (8, 4)
"""An older pytest loses the positions of attributes when it rewrites an assertion."""
_ENVIRONMENT_MARKS = "pyvenv.cfg", "conda-meta/history"


def compile_imports(config: pytest.Config, *, is_lenient: bool) -> None:
    if not IS_SUPPORTED:
        raise pytest.UsageError("--swarm needs pytest 8.4 or later; upgrade it")
    files = list(dict.fromkeys(map(str, _test_files(config))))
    search_path = source_folders(sys.path)
    request = Request(files, search_path=search_path, is_lenient=is_lenient)
    try:
        require("mypy")
        plan = approved(request) if files else None
    except (Rejected, Trouble) as stop:
        raise pytest.UsageError(f"--swarm cannot compile the tests:\n{stop}") from None
    if plan:
        _warn_of_early_imports(config, plan)
    patches = pytest.MonkeyPatch()  # What is set here ends with the run.
    config.add_cleanup(patches.undo)
    patches.setenv(VARIABLE, "")
    patches.setattr(finder, "program", None)
    patches.setattr(gate, "serves_doctests", True)
    program.begin(ProgramPlanner(request, str(Path.cwd()), plan))


def keep_assertion_messages(config: pytest.Config) -> None:
    """Have pytest rewrite the assertions of a file that we load in its place."""

    def prepares(spec: ModuleSpec) -> Prepare | None:
        if not (isinstance(spec.loader, AssertionRewritingHook) and spec.origin):
            return None
        # Without this record, `register_assert_rewrite` would warn that it comes too late.
        spec.loader._rewritten_names[spec.name] = Path(spec.origin)
        return partial(rewrite_asserts, config=config)

    finder.prepares = prepares


def serve_importlib_mode(config: pytest.Config) -> None:
    """With `--import-mode=importlib`, pytest goes through `sys.meta_path` by itself.

    The gate must then stand before pytest's hook for the first `conftest.py`, and before the hooks
    of other plugins while pytest collects.
    """
    if config.known_args_namespace.importmode != "importlib" or gate not in sys.meta_path:
        return
    for index, hook in enumerate(sys.meta_path[: sys.meta_path.index(gate)]):
        if isinstance(hook, AssertionRewritingHook):
            sys.meta_path.remove(gate)
            sys.meta_path.insert(index, gate)
            break
    config.pluginmanager.register(_Collecting())


class _Collecting:
    """Gives the gate a second entry, at the front, while pytest collects."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        sys.meta_path.insert(0, gate)

    def pytest_collection_finish(self) -> None:
        if sys.meta_path.count(gate) > 1:
            sys.meta_path.remove(gate)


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
    """Return where pytest will start to collect: its arguments, `testpaths`, or this folder."""
    paths = _argument_paths(config) or _testpaths(config) or [config.invocation_params.dir]
    return [Path(os.path.normpath(path)) for path in paths]


def _argument_paths(config: pytest.Config) -> list[Path]:
    """Return the files and folders that the command line names."""
    given, here = config.known_args_namespace, config.invocation_params.dir
    named = [argument.partition("::")[0] for argument in given.file_or_dir]
    # An option that a conftest.py defines is still unknown, so its value is listed here too.
    paths = [here / name for name in named if (here / name).exists()]
    if getattr(given, "pyargs", False):
        for name in named:
            paths += _package_folders(name)
    return paths


def _package_folders(name: str) -> list[Path]:
    """Return the folders of the top-level package `name`, if there is one."""
    # To find a dotted name, Python would import its package, before we can compile that.
    spec = find_spec(name) if name.isidentifier() else None
    if spec is None or spec.submodule_search_locations is None:
        return []
    return [Path(folder) for folder in spec.submodule_search_locations]


def _testpaths(config: pytest.Config) -> list[Path]:
    """Return what the setting `testpaths` matches. pytest uses it only in the root folder."""
    here = config.invocation_params.dir
    if here != config.rootpath:
        return []
    paths: list[Path] = []
    for pattern in config.getini("testpaths"):
        matches = iglob(pattern, root_dir=here, recursive=True)  # noqa: PTH207
        paths += [here / match for match in sorted(matches)]
    return paths


def _walk(config: pytest.Config, start: Path) -> Iterator[Path]:
    """Yield the test files and `conftest.py` files that pytest will find below `start`."""
    ignored = _ignored_patterns(config)
    wanted = [*config.getini("python_files"), "conftest.py"]
    for folder, children, names in os.walk(start):
        children[:] = [
            child for child in sorted(children) if _enters(config, Path(folder, child), ignored)
        ]
        for name in sorted(names):
            path = Path(folder, name)
            if name.endswith(".py") and _matches(path, wanted) and not _matches(path, ignored):
                yield path


def _ignored_patterns(config: pytest.Config) -> list[str]:
    """Return the values of `--ignore` and `--ignore-glob`, as absolute patterns."""
    given, here = config.known_args_namespace, config.invocation_params.dir
    patterns = [*(given.ignore or ()), *(given.ignore_glob or ())]
    return [str(here / pattern) for pattern in patterns]


def _enters(config: pytest.Config, folder: Path, ignored: list[str]) -> bool:
    """Tell if pytest looks for tests in `folder`. By default it skips a virtual environment."""
    if _matches(folder, [*config.getini("norecursedirs"), *ignored]):
        return False
    if getattr(config.known_args_namespace, "collect_in_virtualenv", False):
        return True
    return not any((folder / mark).exists() for mark in _ENVIRONMENT_MARKS)


def _matches(path: Path, patterns: list[str]) -> bool:
    """Tell if a pattern fits the name of `path`, the whole of it, or its last parts."""
    return any(
        fnmatch(path.name, pattern) or fnmatch(str(path), pattern) or path.match(pattern)
        for pattern in patterns
    )


def _warn_of_early_imports(config: pytest.Config, plan: Plan) -> None:
    for name, file in imported_files():
        if (planned := plan.file(real_file(file))) and planned.sites:
            warning = pytest.PytestConfigWarning(
                f"{name} was imported before --swarm could compile it, probably by a pytest "
                "plugin: import it inside that plugin's hooks and fixtures"
            )
            config.issue_config_time_warning(warning, stacklevel=2)
