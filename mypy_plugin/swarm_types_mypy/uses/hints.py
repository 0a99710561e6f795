"""Adds a note to mypy's error for a missing attribute, if an extension was probably meant."""

from itertools import chain

from mypy import errorcodes, nodes, types

from ..definitions.written import Index
from ..internals.checker import Checker
from ..model import elements, structure
from ..model.registry import Registry
from .calls import is_opaque


def explain_miss(
    registry: Registry,
    index: Index,
    chk: Checker,
    receiver: types.Type,
    node: nodes.MemberExpr,
    imported: set[str],
) -> None:
    """Add a note to mypy's error for `node`, with what would fix it."""
    name, instance = node.name, elements.instance_of(receiver)
    is_extension = index.named(name) or name in registry.structural
    if not is_extension or instance is None or is_opaque(instance, name):
        return
    element = elements.element_of(chk, receiver)
    if not (element and elements.element_classes(chk, element)):
        return
    hint = _missing_import(index, chk, name, element, imported)
    if hint := hint or _near_fit(registry, chk, name, element, imported):
        # The note has the code of mypy's error, so one `type: ignore` covers both.
        is_item = chk.is_looking_up_on_union()
        chk.note(hint, node, code=errorcodes.UNION_ATTR if is_item else errorcodes.ATTR_DEFINED)


def _missing_import(
    index: Index, chk: Checker, name: str, element: types.Type, imported: set[str]
) -> str | None:
    """Say which import would bring an extension for `element`."""
    candidates = [one for one in index.named(name) if not (one.overrides or one.module in imported)]
    cls = elements.element_classes(chk, element)[0].type
    bases = [*(base.name for base in cls.mro), *elements.promotions(cls)]
    nominal = ((base, one) for base in bases for one in candidates if one.owner == base)
    structural = ((index.fitted_by(one, element), one) for one in candidates)
    for extended, written in chain(nominal, structural):
        if extended:
            return (
                f'Group method "{name}" of "{extended}" is an extension from another module; '
                f'add "import {written.module}" at the top, outside TYPE_CHECKING and not '
                'lazy, with "# noqa: F401" so that no linter removes it'
            )
    return None


def _near_fit(
    registry: Registry, chk: Checker, name: str, element: types.Type, imported: set[str]
) -> str | None:
    """Say why `element` lacks a structural extension, if it has the names or a member that fits."""
    cases = structure.cases(element)
    for shape in structure.extensions(registry, chk, element, name, imported).values():
        unfit = [case for case in cases if not shape.takes(case)]
        if not unfit:
            continue
        if shape.fit(unfit[0]) is structure.Fit.DECLARED:
            fix = f'to see why, assign one to a variable of type "{shape.label}"'
        elif len(unfit) < len(cases):
            fix = "leave such elements out"
        else:
            continue
        return (
            f'Group method "{name}" is for elements that fit "{shape.label}", '
            f"and {chk.format(unfit[0])} does not; {fix}"
        )
    return None
