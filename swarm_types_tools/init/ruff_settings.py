"""Tell ruff that group methods are classmethods, if the project has chosen a rule that asks."""

from .documents.settings import Keys, Section
from .plan import Plan

_DECORATORS = "swarm_types.groupmethod", "swarm_types.groupproperty"
_RULES = "N805", "B019"


def set_up(plan: Plan) -> None:
    own = plan.nearest([".ruff.toml", "ruff.toml"], "ruff")
    if not own:
        return
    lineage = plan.lineage(own, "extend", "ruff")
    if not any(_is_selected(rule, lineage) for rule in _RULES):
        return
    # The project's list replaces the one that it inherits.
    lists = (one.file.strings(*_decorators_at(one)) for one in lineage)
    listed = next(filter(None, lists), [])
    if not set(_DECORATORS) <= set(listed):
        with own.file.editing("have ruff take group methods for classmethods"):
            for name in *listed, *_DECORATORS:
                own.file.add(_decorators_at(own), name)


def _is_selected(rule: str, lineage: list[Section]) -> bool:
    """The nearest file that speaks of `rule` decides, and there the most specific selector."""
    for section in lineage:
        selected = _closeness(rule, section, "select", "extend-select")
        ignored = _closeness(rule, section, "ignore", "extend-ignore")
        if selected or ignored or section.file.get(*_at(section, "select")) is not None:
            return selected > ignored
    return False


def _closeness(rule: str, section: Section, *options: str) -> int:
    """Return how specific the best selector for `rule` is. It is 0 if there is none."""
    named = {name for option in options for name in section.file.strings(*_at(section, option))}
    selectors = ["ALL", *(rule[:length] for length in range(1, len(rule) + 1))]
    return max((rank for rank, name in enumerate(selectors, 1) if name in named), default=0)


def _decorators_at(section: Section) -> Keys:
    return *_at(section, "pep8-naming"), "classmethod-decorators"


def _at(section: Section, option: str) -> Keys:
    """ruff still reads the options of `lint` from the top level, where they used to be."""
    old, new = section.at(option), section.at("lint", option)
    is_old = section.file.get(*new) is None and section.file.get(*old) is not None
    return old if is_old else new
