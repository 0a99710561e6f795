"""Sums a module up once mypy has checked it: what it defines, and what it leaves untyped."""

import ast
from collections import defaultdict
from collections.abc import Callable, Container, Iterator

from mypy import nodes

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model import lookup
from swarm_types_mypy.model.places import Places, place_of
from swarm_types_mypy.model.records import short
from swarm_types_mypy.model.registry import Registry
from swarm_types_mypy.session import Session
from swarm_types_mypy.uses.calls import GroupCall

from ...project import classes_in
from .attributes import UNCHECKED, OnAttribute, Receivers, attributes, may_be_rewritten
from .report import NOTHING, Summary
from .skipped import Copies, Key
from .written import Written, of_chainable, written_in


def summarise(
    chk: Checker,
    session: Session,
    sites: Container[Key],
    is_wanted: Callable[[str], bool],
    on_skipped_call: Callable[[GroupCall, nodes.MemberExpr], None],
    on_attribute: OnAttribute,
) -> Summary:
    """`sites` are the calls that mypy has resolved. Skipped code is checked for wanted names."""
    places = Places(chk.tree, session.registry.build.read(chk.path))
    if places.syntax is None:
        return NOTHING.summary
    judged = _visited(chk, session, places, on_attribute)
    reasons: dict[Key, str | None] = {}
    skipped: list[list[ast.AST]] = []
    copied = set()
    for node, path in attributes(places.syntax):
        key = node.attr, place_of(node)
        why = None if key in sites else judged.get(key, UNCHECKED)
        if why and may_be_rewritten(node, path):
            reasons[key] = why
            if why == UNCHECKED and is_wanted(node.attr):
                skipped.append([*path, node])
                copied.add(node.attr)
    in_copies = Copies(chk, session, on_skipped_call, on_attribute).check(skipped)
    # A site in a copy stays listed, in case its element class has no name in the real code.
    reasons |= {key: why for key, why in in_copies.items() if key in reasons and key not in sites}
    untyped: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for (name, place), why in sorted(reasons.items()):
        if why:
            untyped[name][why].append(place)
    return Summary(_definitions(chk, session, places), untyped, sorted(copied))


def _visited(
    chk: Checker, session: Session, places: Places, on_attribute: OnAttribute
) -> dict[Key, str | None]:
    """Judge the attributes that mypy has visited. It may visit one place with several types."""
    judged: dict[Key, str | None] = {}
    for node, why in Receivers(chk, session.registry).judged(chk.checked()):
        if why != UNCHECKED and (place := places.of(node)):
            judged[node.name, place] = why or judged.get((node.name, place))
            on_attribute(node, place, chk.checked())
    return judged


def _definitions(chk: Checker, session: Session, places: Places) -> list[Written]:
    module = chk.tree.fullname
    record = session.registry.record(module)
    # mypy knows a decorator under any name, and the text shows what mypy skips.
    found = {Written(one.name, module, one.label) for one in record.definitions}
    found |= written_in(module, places.source, places.syntax)
    found.update(_overrides(chk.tree, session.registry))
    return sorted(found | of_chainable() if record.chainables else found)


def _overrides(tree: nodes.MypyFile, registry: Registry) -> Iterator[Written]:
    """Yield the module's overrides of group methods, as one without a mark has no record."""
    for cls in classes_in(tree):
        for attribute in registry.attributes.intersection(cls.names):
            for inherited in lookup.by_attribute(registry, cls, attribute)[:1]:
                yield Written(inherited.name, tree.fullname, f"{short(cls.fullname)}.{attribute}")
