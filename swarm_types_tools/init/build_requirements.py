"""Give an isolated build the dependencies that may define group methods.

Such a dependency requires swarm-types, directly or through another, by its installed metadata.
"""

from collections.abc import Iterator
from importlib.metadata import Distribution, distributions

from packaging.requirements import Requirement

from . import origins, uv_sources
from . import requirement_lists as lists
from .dependency import NAME
from .origins import Origin
from .plan import Plan


def add(plan: Plan) -> None:
    dependencies = _dependencies(plan)
    if dependencies is None:
        plan.left.append(
            'If a dependency defines group methods, add it to "requires" in [build-system].'
        )
        return
    missing: dict[str, None] = {}
    for wanted in dependencies:
        if lists.name_of(wanted) == NAME:
            continue
        needed = list(_with_all_that_it_needs(wanted, set()))
        if NAME in map(lists.name_of, needed):
            _add_with_sources(plan, wanted, needed[1:])
        elif _applies(wanted, set()) and not _installed(wanted):
            missing[wanted.name] = None
    if missing:
        plan.left.append(
            f"Not installed here: {', '.join(missing)}. If one of them defines group methods, "
            "install it and run this command again."
        )


def _add_with_sources(plan: Plan, wanted: Requirement, needed: list[Requirement]) -> None:
    _require(plan, wanted, f"as it requires {NAME} and so may define group methods")
    # The build installs these in any case, and would look for a bare name on an index.
    for indirect in needed:
        if not indirect.url and lists.name_of(indirect) != NAME and _origin(indirect):
            why = f"as {wanted.name} needs it and it came from no index"
            _require(plan, Requirement(indirect.name), why)


def _require(plan: Plan, wanted: Requirement, why: str) -> None:
    requires = lists.InToml(plan.pyproject, lists.BUILD)
    if lists.name_of(wanted) in map(lists.name_of, lists.requirements(requires).values()):
        return
    origin = _origin(wanted)
    with plan.pyproject.editing(f"build with {wanted.name}, {why}"):
        requires.add(wanted, origin)
    if origin:
        uv_sources.add(plan, lists.name_of(wanted), origin)
        plan.left += origin.remarks(wanted.name)


def _origin(wanted: Requirement) -> Origin | None:
    installed = _installed(wanted)
    return origins.of_requirement(wanted) or (
        origins.of_installed(installed) if installed else None
    )


def _dependencies(plan: Plan) -> list[Requirement] | None:
    """Where code computes them, the installed project has the result."""
    if listing := lists.of_runtime(plan):
        return list(lists.requirements(listing).values())
    for installed in distributions():
        origin = origins.of_installed(installed)
        if origin and origin.path and origin.path.resolve() == plan.root:
            return list(_required_by(installed, set()))
    return None


def _with_all_that_it_needs(
    wanted: Requirement, seen: set[tuple[str, frozenset[str]]]
) -> Iterator[Requirement]:
    key = lists.name_of(wanted), frozenset(wanted.extras)
    if key in seen:
        return
    seen.add(key)
    yield wanted
    if lists.name_of(wanted) != NAME and (installed := _installed(wanted)):
        for required in _required_by(installed, wanted.extras):
            yield from _with_all_that_it_needs(required, seen)


def _required_by(installed: Distribution, extras: set[str]) -> Iterator[Requirement]:
    parsed = filter(None, map(lists.parse, installed.requires or ()))
    return (wanted for wanted in parsed if _applies(wanted, extras))


def _applies(wanted: Requirement, extras: set[str]) -> bool:
    marker = wanted.marker
    return not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras))


def _installed(wanted: Requirement) -> Distribution | None:
    return next(iter(distributions(name=wanted.name)), None)
