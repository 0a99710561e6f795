"""What uv must know of a local package beyond its URL: that it is editable, or in the workspace."""

from pathlib import Path

from .documents.toml import Toml
from .origins import Origin
from .plan import Plan

_WORKSPACE = "tool", "uv", "workspace"


def add(plan: Plan, name: str, origin: Origin) -> None:
    if not origin.path:
        return
    pyproject = plan.pyproject
    above = (plan.open(folder / "pyproject.toml", Toml) for folder in plan.folders())
    root = next((file for file in above if file.get(*_WORKSPACE) is not None), pyproject)
    keys = "tool", "uv", "sources", name
    if pyproject.get(*keys) or root.get(*keys):  # A member inherits the sources of the root.
        return
    if origin.path.resolve() in _members(root):
        with pyproject.editing(f"have uv take {name} from the workspace"):
            pyproject.put(keys, {"workspace": True})
    elif origin.is_editable and (is_locked(plan) or pyproject.table("tool", "uv")):
        with pyproject.editing(f"have uv keep {name} editable"):
            pyproject.put(keys, {"path": origin.path.as_posix(), "editable": True})


def is_locked(plan: Plan) -> bool:
    return any((folder / "uv.lock").exists() for folder in plan.folders())


def _members(root: Toml) -> set[Path]:
    def folders(key: str) -> set[Path]:
        patterns = [one for one in root.strings(*_WORKSPACE, key) if Path(one).parts]
        return {path.resolve() for pattern in patterns for path in root.path.parent.glob(pattern)}

    return {root.path.parent} | folders("members") - folders("exclude")
