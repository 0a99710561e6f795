"""Holds the answers for a half-typed caller against the model's."""

from collections import defaultdict
from typing import NamedTuple

from . import model, receivers


class Run(NamedTuple):
    """What the probe says of one run of a call."""

    outcome: str
    message: str
    items_left: int | None


def outcomes(part):
    """Yield the rule that decides each call."""
    for site in part.sites:
        for receiver in site.receivers:
            yield f"half typed: {model.compiled(site, receiver, part).reason}"


def comparisons(batch, answers, name):
    """Yield the place, who is asked, what is expected and what is found."""
    part, said = batch.half_typed[name], defaultdict(set)
    for message in answers.messages[name]:
        place = batch.sources[name].places.get(message["line"], [None])
        said[place[0]].add(message["code"])
    for index, site in enumerate(part.sites):
        place = f"{name}.site{index}"
        yield place, "mypy", _codes(site, part), said.pop(site, set())
        given = site.receivers, answers.plain[name][index], answers.compiled[name][index]
        for number, (receiver, plain, compiled) in enumerate(zip(*given, strict=True)):
            for runs in zip(map(Run._make, plain), map(Run._make, compiled), strict=True):
                for compared in _compare_runs(site, receiver, part, *runs):
                    yield f"{place}, receiver {number}", *compared
    yield name, "mypy", set(), set().union(*said.values())


def _codes(site, part):
    """Return the codes of what a plain run of mypy reports for the call."""
    if not (model.is_checked(site, part) and site.declared):
        return set()
    # With that error ignored, the elements decide a call on a `list[Any]`.
    return {"swarm-plain-call"} if site.declared.element else {"attr-defined"}


def _compare_runs(site, receiver, part, plain, compiled):
    if expected := model.uncompiled(site, receiver, part):
        yield "python", expected, plain.outcome
    reason, expected = model.compiled(site, receiver, part)
    if expected == model.AS_UNCOMPILED and _may_change_its_message(site, receiver, part, reason):
        expected = plain.outcome
    if expected == model.AS_UNCOMPILED:
        yield "compiled", plain, compiled
        return
    if expected == model.ASKS_FOR_A_TYPE:
        yield "compiled", expected, expected if _asks_for_a_type(site, part, compiled) else compiled
    else:
        yield "compiled", expected, compiled.outcome
    if receiver.container and receivers.is_iterator(receiver.container):
        yield "compiled", f"{len(receiver.items)} items left", f"{compiled.items_left} items left"


def _may_change_its_message(site, receiver, part, reason):
    if reason == "a swarm":  # It says more once another call has loaded the name's module.
        return site.name in part.rare.names
    # Python names a subclass in the error of a builtin method only if the method is bound first.
    is_builtin = receiver.container and hasattr(receiver.container.builtin, site.name)
    return is_builtin and model.is_typed(site, part)


def _asks_for_a_type(site, part, run):
    if run.outcome != "AttributeError" or "annotate" not in run.message.lower():
        return False
    # A name that all programs share has more candidates than a message can list.
    named = model.candidates(site.name, part) if site.name in part.rare.names else []
    return all(each.owner.name in run.message or each.label in run.message for each in named)
