"""Wrap the project's build backend in ours, which compiles."""

import ast
from collections.abc import Iterator

from packaging.requirements import Requirement

from ..trouble import Trouble
from . import build_requirements, dependency, uv_sources
from . import requirement_lists as lists
from .origins import Origin
from .plan import Plan

_OURS = "swarm_types.backend:"
_WRAPPERS = {
    "hatchling.build": "hatchling",
    "setuptools.build_meta": "setuptools",
    "flit_core.buildapi": "flit",
    "poetry.core.masonry.api": "poetry",
    "uv_build": "uv",
}
_LEGACY = "setuptools.build_meta:__legacy__"
_BACKEND = "build-system", "build-backend"
_BYPASSES = {"poetry": '"poetry install"', "flit": '"flit build" or "flit install"'}
_INSTEAD = "leave out --compile and call group methods only on swarms"


def wrapper_of(plan: Plan) -> str | None:
    """Return the name of our backend, such as "hatchling", if the project has one."""
    backend = plan.pyproject.string(*_BACKEND) or ""
    return backend.removeprefix(_OURS) if backend.startswith(_OURS) else None


def wrap(plan: Plan, origin: Origin | None) -> None:
    pyproject = plan.pyproject
    if not _is_built(plan):
        if not lists.is_workspace(plan) or pyproject.get("project") is not None:
            plan.left.append(
                "The project is not installed as a package, so no backend compiles it. Start it "
                'with "swarm-types run" and its tests with "pytest --swarm", or make it a package '
                "with a [build-system] and run this command again."
            )
        return
    wrapper = wrapper_of(plan) or _wrapper_for(plan)
    requires = lists.InToml(pyproject, lists.BUILD)
    with pyproject.editing(f"compile the project when it is installed, with {_OURS}{wrapper}"):
        if pyproject.get("build-system") is None:
            requires.add(Requirement("setuptools"), None)
        if not dependency.is_listed(requires):
            requires.add(Requirement(dependency.NAME), origin)
        pyproject.put(_BACKEND, _OURS + wrapper)
    build_requirements.add(plan)
    if pyproject.purposes:
        bypass = f", and not with {_BYPASSES[wrapper]}" if wrapper in _BYPASSES else ""
        plan.left.append(
            f'Install the project again, with "pip install -e ." or "uv sync"{bypass}.'
        )


def _is_built(plan: Plan) -> bool:
    pyproject = plan.pyproject
    if pyproject.get("tool", "poetry", "package-mode") is False:
        return False
    if (is_package := pyproject.get("tool", "uv", "package")) is not None:
        return bool(is_package)
    if pyproject.get("build-system") is not None:
        return True
    if (plan.root / "setup.py").exists() or lists.has_setup_cfg(plan):
        return True
    # Without a [build-system], pip builds a project with setuptools, and uv does not install it.
    has_layout = pyproject.table("tool", "setuptools") or (plan.root / "src").is_dir()
    return bool(has_layout and pyproject.table("project")) and not uv_sources.is_locked(plan)


def _wrapper_for(plan: Plan) -> str:
    backend = plan.pyproject.string(*_BACKEND) or _LEGACY
    if plan.pyproject.strings("build-system", "backend-path"):
        raise Trouble(
            f'cannot wrap "{backend}", as "backend-path" makes it a backend of the project\'s own; '
            f"{_INSTEAD}"
        )
    if backend == _LEGACY:
        _refuse_local_imports(plan)
        return "setuptools"
    if backend not in _WRAPPERS:
        raise Trouble(
            f'cannot wrap the build backend "{backend}"; change to one of '
            f"{', '.join(_WRAPPERS)}, or {_INSTEAD}"
        )
    return _WRAPPERS[backend]


def _refuse_local_imports(plan: Plan) -> None:
    """The legacy backend differs from the one that we wrap only in its `sys.path`."""
    for name in _imports_of_setup(plan):
        if (plan.root / f"{name}.py").exists() or any((plan.root / name).glob("*.py")):
            raise Trouble(
                f'setup.py imports "{name}" from its own folder, which only the legacy backend of '
                "setuptools puts on sys.path; have setup.py add that folder to sys.path, then set "
                'build-backend = "setuptools.build_meta" and requires = ["setuptools"] under '
                "[build-system] in pyproject.toml"
            )


def _imports_of_setup(plan: Plan) -> Iterator[str]:
    try:
        tree = ast.parse(plan.text_of("setup.py"))
    except SyntaxError as error:
        raise Trouble(f"cannot read setup.py: {error}; correct that") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
