"""Restores the declared element type where `isinstance(fishes, list)` narrows to `list[Any]`."""

from mypy import nodes, types
from mypy.typevars import fill_typevars

from ..internals.checker import Checker
from ..model import elements


def with_declared_elements(chk: Checker, typ: types.Type, receiver: nodes.Expression) -> types.Type:
    """Return `typ`, the narrowed type of `receiver`, with the element type that it has lost."""
    members = elements.members_of(typ)
    if not any(_has_lost_elements(chk, member) for member in members):
        return typ
    declared = _declared_element(chk, receiver)
    if declared is None:
        return typ
    return types.UnionType.make_union([_with_element(chk, one, declared) for one in members])


def _has_lost_elements(chk: Checker, typ: types.ProperType) -> bool:
    if not (isinstance(typ, types.Instance) and (typ.args or typ.type.is_intersection)):
        return False
    return isinstance(types.get_proper_type(elements.element_of(chk, typ)), types.AnyType)


def _declared_element(chk: Checker, receiver: nodes.Expression) -> types.Type | None:
    declared = chk.declared_type(receiver)
    members = elements.members_of(declared) if declared else []
    found = [element for member in members if (element := elements.element_of(chk, member))]
    return types.UnionType.make_union(list(dict.fromkeys(found))) if found else None


def _with_element(chk: Checker, typ: types.ProperType, element: types.Type) -> types.Type:
    if not (isinstance(typ, types.Instance) and _has_lost_elements(chk, typ)):
        return typ
    # The bases of an intersection are the declared class, then the class that was tested for.
    if typ.type.is_intersection:
        return _with_element(chk, typ.type.bases[-1], element)
    generic = elements.instance_of(fill_typevars(typ.type))
    assert generic
    parameter = elements.element_of(chk, generic)
    pairs = zip(generic.args, typ.args, strict=False)
    return typ.copy_modified(args=[element if one == parameter else old for one, old in pairs])
