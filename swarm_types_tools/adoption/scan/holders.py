"""Which classes exist to hold elements of one class: collection subclasses and wrappers."""

import ast
from typing import NamedTuple

from mypy import nodes, types
from mypy.typevars import fill_typevars

from swarm_types_mypy import fullnames
from swarm_types_mypy.model import elements

from .containers import element_class, is_collection, is_element
from .program import Function, Program, Source

_SUFFIXES = "List", "Set", "Collection", "Group", "s", "es"
_STATELESS_BASES = "builtins", "abc", "typing"


class Holder(NamedTuple):
    cls: nodes.TypeInfo
    element: nodes.TypeInfo
    container: nodes.TypeInfo
    """The collection class that it inherits or wraps."""
    storage: str | None = None
    """The attribute that a wrapper keeps its collection in."""
    is_iterable: bool = True
    """Whether a loop over the holder is a loop over its elements."""


def holder(program: Program, source: Source, cls: nodes.TypeInfo) -> Holder | None:
    if cls.has_base(fullnames.SWARM) or cls.is_protocol or cls.tuple_type or cls.is_enum:
        return None
    base = _container_base(program, cls)
    is_abstract = base is None or base.module_name == "typing"
    found = _wrapper(program, source, cls) if is_abstract else None
    if base and not found:
        element = element_class(program, fill_typevars(cls)) or _namesake(program, source, cls)
        found = Holder(cls, element, base) if element else None
    # A composite, such as a node with children, is one element and not a group of them.
    return None if found is None or cls.has_base(found.element.fullname) else found


def item_type(cls: nodes.TypeInfo) -> types.Type | None:
    """Return the type that the bases of `cls` give its elements."""
    instance = elements.instance_of(fill_typevars(cls))
    return elements.argument_for(instance, "typing.Iterable") if instance else None


def _container_base(program: Program, cls: nodes.TypeInfo) -> nodes.TypeInfo | None:
    return next(
        (each for each in cls.mro if is_collection(each) and not program.is_own(each)), None
    )


def _namesake(program: Program, source: Source, cls: nodes.TypeInfo) -> nodes.TypeInfo | None:
    """Return `Fish` for a `class FishList(list)`, whose base names no element type."""
    if is_collection(cls) and isinstance(types.get_proper_type(item_type(cls)), types.AnyType):
        for suffix in filter(cls.name.endswith, _SUFFIXES):
            symbol = source.tree.names.get(cls.name.removesuffix(suffix))
            if symbol and isinstance(symbol.node, nodes.TypeInfo):
                return symbol.node if is_element(program, symbol.node) else None
    return None


def _wrapper(program: Program, source: Source, cls: nodes.TypeInfo) -> Holder | None:
    """A wrapper's collection is all its state, or else the one that it is iterated by."""
    state = {
        name: symbol.node
        for base in cls.mro
        if base.module_name not in _STATELESS_BASES
        for name, symbol in base.names.items()
        if isinstance(symbol.node, nodes.Var)
        and not (symbol.node.is_classvar or name.isupper() or name.endswith("__"))
    }
    iterated = _iterated(source, cls) & state.keys()
    candidates = iterated or state.keys()
    if len(candidates) != 1:
        return None
    (storage,) = candidates
    declared = state[storage].type
    element = element_class(program, declared)
    instance = elements.instance_of(declared) if declared else None
    if not (element and instance) or elements.is_swarm(instance) or _yields_other(cls, element):
        return None
    return Holder(cls, element, instance.type, storage, is_iterable=bool(iterated))


def _iterated(source: Source, cls: nodes.TypeInfo) -> set[str]:
    """Return the attributes that a loop over an instance of `cls` reads."""
    symbol = cls.names.get("__iter__") or (is_collection(cls) and cls.names.get("__getitem__"))
    written = symbol and isinstance(symbol.node, Function) and source.written(symbol.node)
    found = ast.walk(written) if written else ()
    return {each.attr for each in found if isinstance(each, ast.Attribute)}


def _yields_other(cls: nodes.TypeInfo, element: nodes.TypeInfo) -> bool:
    """Tell if `cls` declares that a loop over it gives something else than `element`."""
    match cls.names.get("__iter__"):
        case nodes.SymbolTableNode(node=nodes.FuncDef(type=types.CallableType(ret_type=result))):
            iterator = elements.instance_of(result)
            item = elements.argument_for(iterator, "typing.Iterable") if iterator else None
            found = elements.instance_of(item) if item else None
            return found is not None and found.type is not element
    return False
