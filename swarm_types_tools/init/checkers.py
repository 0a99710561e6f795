"""Point the type checkers of editors, as far as the project uses them, to the copy of typeshed."""

import re
from importlib.util import find_spec
from pathlib import Path

from ..editors import typeshed
from ..editors.stubs import file as stub_file
from . import requirement_lists as lists
from .documents.settings import Section
from .plan import Plan

_COPY = typeshed.PATH.as_posix()
_STUBS = stub_file.PATH.parent.as_posix()
_TOOL_LISTS = "*requirements*.txt", "*requirements*.in", "requirements/*", ".pre-commit-config.yaml"
_WITH_SQLALCHEMY = {"sqlalchemy", "sqlmodel", "flask-sqlalchemy"}


def set_up(plan: Plan) -> bool:
    """Return whether any checker now needs the stub and the copy."""
    named = _named_packages(plan)
    found = {"pyright": _pyright(plan, named), "ty": _ty(plan, named), "pyrefly": _pyrefly(plan)}
    if "pyrefly" in named and not found["pyrefly"]:
        # Without settings of its own it follows mypy's or pyright's, and ours would end that.
        plan.left.append('For pyrefly, run "pyrefly init", and then this command again.')
    elif not any(found.values()) and plan.changed():
        plan.left.append(
            "If your editor uses pyright, Pylance, ty or pyrefly, add an empty [tool.pyright], "
            "[tool.ty] or [tool.pyrefly] to pyproject.toml, and run this command again."
        )
    own = {name: one for name, one in found.items() if one and _is_own(plan, name, one)}
    if section := own.get("pyright"):
        is_based = "basedpyright" in {*named, *section.keys}
        _point_pyright(plan, section, is_based=is_based)
    if section := own.get("ty"):
        _point(plan, "ty", [section], "environment", "typeshed")
        _add_path(section, _STUBS, "have ty find the stub", "environment", "extra-paths")
    if section := own.get("pyrefly"):
        _point(plan, "pyrefly", [section], "typeshed-path")
    # The copy has the folder for libraries only if SQLAlchemy is installed.
    if named & _WITH_SQLALCHEMY and find_spec("sqlalchemy"):
        _add_libraries(plan, own)
    return bool(own)


def _named_packages(plan: Plan) -> set[str]:
    """Return the packages and the hooks that the project asks for anywhere."""
    wanted = [one for listing in lists.every(plan) for one in lists.requirements(listing).values()]
    texts = [plan.text_of(path) for pattern in _TOOL_LISTS for path in plan.root.glob(pattern)]
    in_lines = re.findall(r"(?m)^(?: *- id: *)?([\w.-]+)", "\n".join(texts).lower())
    return {*map(lists.name_of, wanted), *in_lines}


def _pyright(plan: Plan, named: set[str]) -> Section | None:
    """A pyrightconfig.json wins even from a folder further up. basedpyright reads both tables."""
    found = plan.nearest(["pyrightconfig.json"]) or plan.nearest([], "basedpyright", "pyright")
    used = [name for name in ("pyright", "basedpyright") if name in named]
    return found or (_new_section(plan, used[0], "pyrightconfig.json") if used else None)


def _ty(plan: Plan, named: set[str]) -> Section | None:
    found = plan.nearest(["ty.toml"], "ty")
    return found or (_new_section(plan, "ty", "ty.toml") if "ty" in named else None)


def _pyrefly(plan: Plan) -> Section | None:
    return plan.nearest(["pyrefly.toml", ".pyrefly.toml"], "pyrefly")


def _new_section(plan: Plan, tool: str, own_file: str) -> Section:
    if plan.pyproject.exists:
        return Section(plan.pyproject, ("tool", tool))
    return Section(plan.settings(own_file))


def _is_own(plan: Plan, checker: str, section: Section) -> bool:
    """Settings further up serve several projects, which need one stub for them all, up there."""
    if section.file.path.parent == plan.root:
        return True
    if _COPY not in section.file.text:
        plan.left.append(
            f'{checker} reads {section.file.name}. Run "swarm-types stubs --plain" in that folder, '
            "and add the settings that it prints."
        )
    return False


def _point_pyright(plan: Plan, own: Section, *, is_based: bool) -> None:
    lineage = plan.lineage(own, "extends", "pyright")
    _point(plan, "pyright", lineage, "typeshedPath")
    if other := _other_path(plan, lineage, _STUBS, "stubPath"):
        plan.left.append(f'pyright looks for stubs in "{other}". Link {stub_file.PATH.name} there.')
    if is_based and not _inherits(lineage, "ignore"):
        _add_path(own, _STUBS, "have basedpyright report nothing in the stub", "ignore")


def _inherits(lineage: list[Section], key: str) -> bool:
    """Tell if a list comes from the extended settings, so that one of ours would replace it."""
    own, *extended = (section.file.get(*section.at(key)) for section in lineage)
    return own is None and any(extended)


def _add_libraries(plan: Plan, own: dict[str, Section]) -> None:
    purpose = "have {} find group methods on SQLAlchemy's results"
    if section := own.get("pyright"):
        if _inherits(plan.lineage(section, "extends", "pyright"), "extraPaths"):
            plan.left.append(f'Add "{typeshed.LIBRARIES}" to the extraPaths that pyright inherits.')
        else:
            # pyright searches "src" by itself only as long as it has no extraPaths.
            if section.file.get(*section.at("extraPaths")) is None and (plan.root / "src").is_dir():
                _add_path(section, "src", purpose.format("pyright"), "extraPaths")
            _add_path(section, typeshed.LIBRARIES, purpose.format("pyright"), "extraPaths")
    for checker, keys in ("ty", ("environment", "extra-paths")), ("pyrefly", ("search-path",)):
        if section := own.get(checker):
            _add_path(section, typeshed.LIBRARIES, purpose.format(checker), *keys)


def _point(plan: Plan, checker: str, lineage: list[Section], *keys: str) -> None:
    own = lineage[0]
    if other := _other_path(plan, lineage, _COPY, *keys):
        plan.left.append(
            f'{checker} has the typeshed "{other}". For calls on plain collections, '
            f'set {keys[-1]} to "{_COPY}" in {own.file.name}.'
        )
    elif own.file.get(*own.at(*keys)) is None:
        with own.file.editing(f"have {checker} find group methods on plain collections"):
            own.file.put(own.at(*keys), _COPY)


def _other_path(plan: Plan, lineage: list[Section], ours: str, *keys: str) -> str | None:
    """Return the path that the project has chosen for a setting, unless that is `ours`."""
    for section in lineage:
        if path := section.file.string(*section.at(*keys)):
            is_ours = (section.file.path.parent / path).resolve() == (plan.root / ours).resolve()
            return None if is_ours else path
    return None


def _add_path(section: Section, path: str, purpose: str, *keys: str) -> None:
    if Path(path) not in map(Path, section.file.strings(*section.at(*keys))):
        with section.file.editing(purpose):
            section.file.add(section.at(*keys), path)
