"""A group method as a method of the swarm, whose `self` says which elements it is for."""

from collections.abc import Sequence
from typing import NamedTuple

from mypy import nodes, types
from mypy.expandtype import expand_type
from mypy.typeops import get_all_type_vars, map_type_from_supertype
from mypy.typevars import fill_typevars

from swarm_types_mypy.model.records import Definition
from swarm_types_mypy.model.structure import Shape

from .imports import Imports
from .receivers import ANY, for_elements


class Signature(NamedTuple):
    receiver: types.Type | None
    """`None` if the definition does not say which collections it takes."""
    element: types.Type
    call: types.CallableType
    """What remains once the receiver is bound."""
    written: list[nodes.Argument]
    """The parameters of `call` in the source, unless a decorator has changed them."""
    docstring: str | None


def for_shape(
    shape: Shape, definition: Definition, node: nodes.SymbolNode, imports: Imports
) -> list[Signature]:
    """Return the overloads of `node`, which is what `definition` runs for elements of `shape`."""
    cls = next(filter(None, shape.members))  # Only an extension may be for more than this class.
    above = [] if definition.is_extension else [base.names.get(node.name) for base in cls.mro]
    documented = [node, *(symbol.node for symbol in above if symbol)]
    inherited = next(filter(None, map(_docstring, documented)), None)
    overloads: Sequence[tuple[nodes.FuncDef | None, types.CallableType]] = _overloads(node)
    found = []
    for function, call in overloads or [(None, _anything(cls))]:
        self_type = None
        if function and not definition.is_extension:
            is_spelled_out = _uses_class_parameters(function, call)
            call = _mapped(call, cls, function.info)
            if not function.is_static:
                self_type, call = _self_type(call), _without_first(call)
            if self_type and is_spelled_out:
                call, self_type = expand_type(call, {self_type.id: fill_typevars(cls)}), None
        receiver, element, call = for_elements(shape, call, self_type, imports)
        call = _without_first(call)
        docstring = _docstring(function) or inherited
        found.append(Signature(receiver, element, call, _written(function, call), docstring))
    return found


def varies_by_subclass(definition: Definition, node: nodes.SymbolNode) -> bool:
    """Tell if each subclass needs a signature of its own, as no `TypeVar` can stand for `Self`.

    That is so where `Self` means `Box[T]` and `T` is used as well: a bound cannot be generic.
    """
    return not definition.is_extension and any(
        _self_type(call) and _uses_class_parameters(function, call)
        for function, call in _overloads(node)
    )


def _overloads(node: nodes.SymbolNode) -> list[tuple[nodes.FuncDef, types.CallableType]]:
    if isinstance(node, nodes.OverloadedFuncDef):
        return [overload for item in node.items for overload in _overloads(item)]
    decorated = types.get_proper_type(node.type) if isinstance(node, nodes.Decorator) else None
    if isinstance(node, nodes.Decorator) and isinstance(decorated, types.FunctionLike):
        return [(node.func, item) for item in decorated.items]
    return []


def _anything(cls: nodes.TypeInfo) -> types.CallableType:
    """Return the signature of a method that a decorator has made some other kind of object."""
    kinds, top = [nodes.ARG_STAR, nodes.ARG_STAR2], types.Instance(cls.mro[-1], [])
    return types.CallableType([ANY, ANY], kinds, ["args", "kwargs"], ANY, top)


def _self_type(call: types.CallableType) -> types.TypeVarType | None:
    first = types.get_proper_type(call.arg_types[0]) if call.arg_types else None
    item = first.item if isinstance(first, types.TypeType) else None
    return item if isinstance(item, types.TypeVarType) else None


def _uses_class_parameters(function: nodes.FuncDef, call: types.CallableType) -> bool:
    used = {variable.id for variable in get_all_type_vars(call)}
    return any(variable.id in used for variable in function.info.defn.type_vars)


def _mapped(
    call: types.CallableType, cls: nodes.TypeInfo, base: nodes.TypeInfo
) -> types.CallableType:
    mapped = types.get_proper_type(map_type_from_supertype(call, cls, base))
    assert isinstance(mapped, types.CallableType)
    return mapped


def _without_first(call: types.CallableType) -> types.CallableType:
    if not (call.arg_kinds and call.arg_kinds[0].is_positional()):
        return call
    return call.copy_modified(call.arg_types[1:], call.arg_kinds[1:], call.arg_names[1:])


def _written(function: nodes.FuncDef | None, call: types.CallableType) -> list[nodes.Argument]:
    last = function.arguments[::-1][: len(call.arg_kinds)][::-1] if function else []
    return last if [argument.kind for argument in last] == call.arg_kinds else []


def _docstring(node: nodes.SymbolNode | None) -> str | None:
    if isinstance(node, nodes.OverloadedFuncDef):
        return next(filter(None, map(_docstring, [node.impl, *node.items])), None)
    function = node.func if isinstance(node, nodes.Decorator) else node
    return function.docstring if isinstance(function, nodes.FuncDef) else None
