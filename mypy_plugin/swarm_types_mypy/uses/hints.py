"""Adds a note to mypy's error for a missing attribute, if an import would bring an extension."""

from itertools import chain

from mypy import errorcodes, nodes, types

from ..definitions.written import Index
from ..internals.checker import Checker
from ..model import elements
from .calls import is_opaque


def explain_miss(
    index: Index,
    chk: Checker,
    name: str,
    receiver: types.Type,
    node: nodes.Context,
    imported: set[str],
) -> None:
    """Add a note to mypy's error for `receiver.name`, with the import that would fix it."""
    candidates = [one for one in index.named(name) if not (one.overrides or one.module in imported)]
    instance = elements.instance_of(receiver)
    if not candidates or instance is None or is_opaque(instance, name):
        return
    element = elements.element_of(chk, receiver)
    classes = elements.element_classes(chk, element) if element else []
    if not (element and classes):
        return
    cls = classes[0].type
    bases = [*(base.name for base in cls.mro), *elements.promotions(cls)]
    nominal = ((base, one) for base in bases for one in candidates if one.owner == base)
    structural = ((index.fitted_by(one, element), one) for one in candidates)
    for extended, written in chain(nominal, structural):
        if extended:
            # The note has the code of mypy's error, so one `type: ignore` covers both.
            is_item = chk.is_looking_up_on_union()
            chk.note(
                f'Group method "{name}" of "{extended}" is an extension from another module; '
                f'add "import {written.module}" at the top, outside TYPE_CHECKING and not '
                'lazy, with "# noqa: F401" so that no linter removes it',
                node,
                code=errorcodes.UNION_ATTR if is_item else errorcodes.ATTR_DEFINED,
            )
            return
