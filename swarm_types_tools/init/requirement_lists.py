"""The places in which a project lists the packages that it needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from .documents.ini import Ini
from .documents.settings import Keys
from .documents.text import Text, lines_of
from .documents.toml import Toml
from .origins import Origin
from .plan import Plan

BUILD = "build-system", "requires"
_POETRY = "tool", "poetry"
_INSTALL_REQUIRES = "options", "install_requires"


@dataclass
class InToml:
    file: Toml
    keys: Keys

    def entries(self) -> list[str]:
        return self.file.strings(*self.keys)

    def add(self, wanted: Requirement, origin: Origin | None) -> None:
        self.file.add(self.keys, spelt(wanted, origin))

    def pin(self, entry: str, wanted: Requirement, origin: Origin) -> None:
        self.file.replace(self.keys, entry, origin.requirement(wanted))


@dataclass
class InSetupCfg:
    """setuptools reads a `%` there as the start of a reference, unless it is doubled."""

    file: Ini
    keys: Keys

    def entries(self) -> list[str]:
        return self.file.strings(*self.keys)

    def add(self, wanted: Requirement, origin: Origin | None) -> None:
        self.file.add(self.keys, spelt(wanted, origin).replace("%", "%%"))

    def pin(self, entry: str, wanted: Requirement, origin: Origin) -> None:
        self.file.replace(self.keys, entry, origin.requirement(wanted).replace("%", "%%"))


@dataclass
class InLines:
    file: Text

    def entries(self) -> list[str]:
        lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines_of(self.file.text))
        return list(filter(None, lines))

    def add(self, wanted: Requirement, origin: Origin | None) -> None:
        self.file.text += f"{spelt(wanted, origin)}\n"

    def pin(self, entry: str, wanted: Requirement, origin: Origin) -> None:
        line = rf"(?m)^[ \t]*{re.escape(entry)}(?=[ \t]*$|[ \t]+#)"
        self.file.text = re.sub(line, lambda _: origin.requirement(wanted), self.file.text)


@dataclass
class InPoetry:
    """Poetry's own form: a table with a key for each package."""

    file: Toml
    keys: Keys

    def entries(self) -> list[str]:
        """Return the names, with their extras. Versions are in a notation of Poetry's own."""
        return list(self._by_entry())

    def add(self, wanted: Requirement, origin: Origin | None) -> None:
        source = origin.for_poetry() if origin else {"version": "*"}
        extras = {"extras": sorted(wanted.extras)} if wanted.extras else {}
        self.file.put((*self.keys, wanted.name), source | extras)

    def pin(self, entry: str, wanted: Requirement, origin: Origin) -> None:
        name = self._by_entry()[entry]
        value = self.file.get(*self.keys, name)
        table = dict(value) if isinstance(value, dict) else {}
        if not table.keys() & {"path", "git", "url", "source"}:
            table.pop("version", None)
            self.file.put((*self.keys, name), origin.for_poetry() | table)

    def _by_entry(self) -> dict[str, str]:
        names = {}
        for name, value in self.file.table(*self.keys).items():
            extras = value.get("extras") if isinstance(value, dict) else None
            names[f"{name}[{','.join(extras)}]" if extras else name] = name
        names.pop("python", None)
        return names


Listing = InToml | InSetupCfg | InLines | InPoetry


def of_runtime(plan: Plan) -> Listing | None:
    """Return the list that the project is installed with, unless code computes that."""
    pyproject = plan.pyproject
    if pyproject.get("project", "dependencies") is not None:
        return InToml(pyproject, ("project", "dependencies"))
    if pyproject.get(*_POETRY, "dependencies") is not None or _is_only_poetrys(pyproject):
        return InPoetry(pyproject, (*_POETRY, "dependencies"))
    if pyproject.get("project") is not None:
        if "dependencies" not in pyproject.strings("project", "dynamic"):
            return InToml(pyproject, ("project", "dependencies"))
        if files := pyproject.get("tool", "setuptools", "dynamic", "dependencies", "file"):
            return _in_lines(plan, files if isinstance(files, str) else files[0])
    if "install_requires" in plan.text_of("setup.py"):
        return None
    if has_setup_cfg(plan):
        setup = plan.open("setup.cfg", Ini)
        files = re.match(r"\s*file:\s*([^,\n]+)", setup.string(*_INSTALL_REQUIRES) or "")
        return _in_lines(plan, files[1].strip()) if files else InSetupCfg(setup, _INSTALL_REQUIRES)
    if (plan.root / "setup.py").exists() or pyproject.get("project") is not None:
        return None
    for name in "requirements.in", "requirements.txt":
        if (plan.root / name).exists():
            return _in_lines(plan, name)
    return None


def of_development(plan: Plan) -> Listing | None:
    """Return the group that uv or Poetry installs by default, if the project can use them."""
    pyproject = plan.pyproject
    poetry = pyproject.table(*_POETRY)
    if _is_only_poetrys(pyproject) or poetry.keys() & {"group", "dev-dependencies"}:
        return InPoetry(pyproject, (*_POETRY, "group", "dev", "dependencies"))
    if pyproject.get("project") is None and not is_workspace(plan):
        return None
    defaults = pyproject.get("tool", "uv", "default-groups")
    has_other = defaults and isinstance(defaults, list) and "dev" not in defaults
    return InToml(pyproject, ("dependency-groups", defaults[0] if has_other else "dev"))


def every(plan: Plan) -> Iterator[Listing]:
    pyproject = plan.pyproject
    if runtime := of_runtime(plan):
        yield runtime
    for keys in BUILD, ("tool", "uv", "dev-dependencies"):
        yield InToml(pyproject, keys)
    for table in ("project", "optional-dependencies"), ("dependency-groups",):
        for name in pyproject.table(*table):
            yield InToml(pyproject, (*table, name))
    yield InPoetry(pyproject, (*_POETRY, "dev-dependencies"))
    for name in pyproject.table(*_POETRY, "group"):
        yield InPoetry(pyproject, (*_POETRY, "group", name, "dependencies"))
    setup = plan.open("setup.cfg", Ini)
    for name in setup.table("options.extras_require"):
        yield InSetupCfg(setup, ("options.extras_require", name))


def requirements(listing: Listing) -> dict[str, Requirement]:
    """Return the entries that are standard requirements, as an option or a bare path is not."""
    return {entry: parsed for entry in listing.entries() if (parsed := parse(entry))}


def parse(entry: str) -> Requirement | None:
    try:
        return Requirement(entry)
    except InvalidRequirement:
        return None


def name_of(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def spelt(wanted: Requirement, origin: Origin | None) -> str:
    return origin.requirement(wanted) if origin else str(wanted)


def has_setup_cfg(plan: Plan) -> bool:
    """Tell if `setup.cfg` describes a package, and does not only hold other tools' settings."""
    setup = plan.open("setup.cfg", Ini)
    return setup.get("options") is not None or setup.get("metadata", "name") is not None


def is_workspace(plan: Plan) -> bool:
    return plan.pyproject.get("tool", "uv", "workspace") is not None


def _is_only_poetrys(pyproject: Toml) -> bool:
    return pyproject.get("project") is None and pyproject.get(*_POETRY) is not None


def _in_lines(plan: Plan, name: str) -> InLines | None:
    """A file with hashes is a tool's output, and pip refuses a line there that has none."""
    file = plan.open(name, Text)
    return None if "--hash" in file.text else InLines(file)
