"""The sites of one file: those that mypy has resolved, and those that the elements decide."""

from collections.abc import Callable
from typing import NamedTuple

from ..plans.plan import Site, UntypedSite
from ..rewriting.scopes import problems
from .report import Report
from .vocabulary import Vocabulary


class Sites(NamedTuple):
    declared: list[Site]
    untyped: list[UntypedSite]
    problems: list[tuple[Site, str]]
    """The declared sites that cannot be compiled, each with why."""


def sites_of(report: Report, vocabulary: Vocabulary, read: Callable[[], bytes]) -> Sites:
    untyped = {
        (name, (line, column)): vocabulary.site((line, column), name, why)
        for name in report.summary.untyped.keys() & vocabulary.names
        for why, places in report.summary.untyped[name].items()
        for line, column in places
    }
    unfit = dict(problems(read(), report.sites)) if report.sites else {}
    declared = []
    for site in report.sites:
        # Only a site in skipped code is listed as untyped too. mypy accepts anything there.
        if site in unfit and (site.name, site.end) in untyped:
            del unfit[site]
        else:
            untyped.pop((site.name, site.end), None)
            declared.append(site._replace(labels=vocabulary.labels(site.name)))
    return Sites(declared, list(untyped.values()), sorted(unfit.items()))
