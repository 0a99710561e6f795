"""Plan the stub for editors, and keep it and the copy of typeshed out of what is shipped."""

import re
import shlex
from pathlib import Path

from ..editors import stubs, typeshed
from ..editors.stubs import file as stub_file
from ..trouble import Rejected, Trouble
from . import build_system
from .documents.ini import Ini
from .documents.text import Text
from .plan import Plan

_NOT_SOURCE = {"build", "dist", "doc", "docs", "node_modules", "setup.py", "typings"}
_IGNORED = typeshed.PATH.parent.name
_PACKAGES = "tool", "setuptools", "packages"
_NO_PACKAGE = 'keep setuptools from taking "typings" for a package'


def add(plan: Plan) -> None:
    _ignore_copy(plan)
    if build_system.wrapper_of(plan) == "setuptools":
        _name_the_package(plan)
        _exclude_from_search(plan)
    # A stub that is there covers the paths that the user has chosen, and `stubs` keeps it fresh.
    if stub_file.is_plain(stub_file.read() or ""):
        return
    paths = sorted(path.name for path in plan.root.iterdir() if _is_source(path)) or ["."]
    try:
        described = stubs.describe(paths, is_plain=True)
    except (Rejected, Trouble) as error:
        raise Trouble(
            f"cannot write the stub for editors:\n{error}\n"
            'Correct that, or first run "swarm-types stubs --plain" on folders of your choice'
        ) from None
    file = plan.open(stub_file.PATH, Text)
    with file.editing("describe the group methods to editors"):
        file.text = described.text
    plan.left += [f"{warning}." for warning in described.warnings]
    plan.left.append(
        f'Commit {file.name}. Run "swarm-types stubs --plain {shlex.join(paths)}" when a group '
        "method changes, and in a fresh clone."
    )


def _is_source(path: Path) -> bool:
    if path.name.startswith(".") or path.name in _NOT_SOURCE:
        return False
    if not path.is_dir():
        return path.suffix == ".py"
    is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
    return not is_environment and any(path.rglob("*.py"))


def _ignore_copy(plan: Plan) -> None:
    """git reads the .gitignore beside the copy, but hatchling only the nearest from the root up."""
    paths = [folder / ".gitignore" for folder in plan.folders()]
    file = plan.open(next(filter(Path.exists, paths), paths[0]), Text)
    if not re.search(rf"(?m)^/?{re.escape(_IGNORED)}/? *$", file.text):
        with file.editing(f"keep {_IGNORED} out of git and sdists"):
            file.text += f"{_IGNORED}/\n"


def _name_the_package(plan: Plan) -> None:
    """Left to find the packages beside pyproject.toml, setuptools takes `typings` for one."""
    pyproject = plan.pyproject
    options = [
        *pyproject.table("tool", "setuptools"),
        *plan.open("setup.cfg", Ini).table("options"),
    ]
    listing = r"\b(packages|py[-_]modules|package[-_]dir|ext[-_]modules)\b"
    if (plan.root / "src").is_dir() or re.search(listing, f"{options} {plan.text_of('setup.py')}"):
        return
    name = re.sub(r"[-.]", "_", pyproject.string("project", "name") or "").lower()
    with pyproject.editing(_NO_PACKAGE):
        if name and (plan.root / name).is_dir():
            pyproject.put((*_PACKAGES, "find", "include"), [name, f"{name}.*"])
        elif name and (plan.root / f"{name}.py").exists():
            pyproject.put(("tool", "setuptools", "py-modules"), [name])
        else:
            raise Trouble(
                'setuptools would take the stub\'s folder "typings" for a package; name your own '
                'packages or modules in its settings, with "packages" or "py-modules"'
            )


def _exclude_from_search(plan: Plan) -> None:
    """A search for packages takes `typings` too, unless it is told where or what to look for."""
    pyproject = plan.pyproject
    if not isinstance(pyproject.get(*_PACKAGES), dict):
        return
    search = {"where": ["."], "namespaces": True} | pyproject.table(*_PACKAGES, "find")
    if "include" not in search and search["where"] == ["."] and search["namespaces"]:
        with pyproject.editing(_NO_PACKAGE):
            pyproject.add((*_PACKAGES, "find", "exclude"), "typings")
