"""Make swarm-types a dependency, always by its URL: on an index, the name may be a stranger's."""

import re
from collections.abc import Iterator
from importlib.metadata import distributions

from packaging.requirements import Requirement

from ..trouble import Trouble
from . import origins, uv_sources
from . import requirement_lists as lists
from .documents.toml import Toml
from .origins import Origin
from .plan import Plan
from .requirement_lists import Listing

NAME = "swarm-types"
_INSTALL = f'install it by its path or its git URL, as in: pip install "path/to/{NAME}[mypy]"'


def origin_for(plan: Plan) -> Origin | None:
    """Return where the project takes swarm-types from, or else where this copy came from.

    `None` means that the project already has a way of its own to find the bare name.
    """
    declared = [wanted for listing in lists.every(plan) for _, wanted in _ours(listing)]
    for wanted in declared:
        if origin := origins.of_requirement(wanted):
            return origin
    origin = next(map(origins.of_installed, distributions(name=NAME)), None)
    if origin and origin.path and not origin.path.exists():
        raise Trouble(f"{NAME} was installed from {origin.path}, which is gone; {_INSTALL}")
    if not origin and not declared:
        raise Trouble(
            f"{NAME} is not on PyPI, and this copy has no record of where it came from; {_INSTALL}"
        )
    return origin


def add(plan: Plan, origin: Origin | None) -> None:
    if origin:
        _pin(plan, origin)
    _add_to_runtime(plan, origin)
    _add_to_development(plan, origin)
    if origin:
        uv_sources.add(plan, NAME, origin)
        _allow_urls(plan)
        plan.left += origin.remarks(NAME) if plan.changed() else []
    else:
        plan.left.append(
            f"The project names {NAME} without a URL, and this copy has no record of one. It is "
            "not on PyPI, so see that every installer finds your own copy first."
        )


def _ours(listing: Listing) -> Iterator[tuple[str, Requirement]]:
    for entry, wanted in lists.requirements(listing).items():
        if lists.name_of(wanted) == NAME:
            yield entry, wanted


def _pin(plan: Plan, origin: Origin) -> None:
    for listing in lists.every(plan):
        for entry, wanted in _ours(listing):
            if not wanted.url:
                with listing.file.editing(f"take {NAME} from {origin.url}, and not from an index"):
                    listing.pin(entry, wanted, origin)


def _add_to_runtime(plan: Plan, origin: Origin | None) -> None:
    wanted = Requirement(NAME)
    line = lists.spelt(wanted, origin)
    listing = lists.of_runtime(plan)
    if listing:
        if not is_listed(listing):
            with listing.file.editing(f"depend on {line}"):
                listing.add(wanted, origin)
            if listing.file.path.suffix == ".in":
                plan.left.append(f"Compile {listing.file.name} again.")
    elif lists.is_workspace(plan) and plan.pyproject.get("project") is None:
        plan.left.append(f"Run this command in each member of the workspace that uses {NAME}.")
    elif f"{NAME} @" not in plan.text_of("setup.py"):
        plan.left.append(
            f'See that the project depends on "{line}". This command cannot edit dependencies '
            "that setup.py or a plugin computes, or that have hashes."
        )


def is_listed(listing: Listing) -> bool:
    """Tell if swarm-types is there, if only as a path or a URL without a name."""
    unnamed = [entry for entry in listing.entries() if not lists.parse(entry)]
    return any(_ours(listing)) or any(re.search(r"swarm[-_]types", entry) for entry in unnamed)


def _add_to_development(plan: Plan, origin: Origin | None) -> None:
    """uv and Poetry remove what the project does not name, and so would remove mypy."""
    listing = lists.of_development(plan)
    if not listing:
        return
    installed = [*_ours(listing), *_ours(lists.of_runtime(plan) or listing)]
    if not any(wanted.extras & {"mypy", "migrate"} for _, wanted in installed):
        with listing.file.editing(f"install {NAME}[mypy] for development"):
            listing.add(Requirement(f"{NAME}[mypy]"), origin)


def _allow_urls(plan: Plan) -> None:
    if "hatchling" not in (plan.pyproject.string("build-system", "build-backend") or ""):
        return
    own = plan.open("hatch.toml", Toml)  # Each of its tables replaces that of pyproject.toml.
    file, keys = (plan.pyproject, ("tool", "hatch")) if own.get("metadata") is None else (own, ())
    with file.editing("let hatchling accept a dependency with a URL"):
        file.put((*keys, "metadata", "allow-direct-references"), True)
