"""The name by which compiled code finds the element class of a call, or a structural extension."""

from pathlib import Path

from mypy import nodes
from mypy.lookup import lookup_fully_qualified

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model.lookup import passes_for
from swarm_types_mypy.model.places import Place
from swarm_types_mypy.uses.calls import GroupCall, class_parameter

from ..plans.plan import Site
from .exports import Global, Read, lasting


def site_for(chk: Checker, call: GroupCall, end: Place, read: Read) -> Site:
    definition = call.definition
    assert definition and call.cls
    if definition.shape:
        module = "" if definition.module == chk.tree.fullname else definition.module
        site = Site(end, definition.name, "", module, definition.attribute, is_structural=True)
        return site._replace(element=definition.shape_label, method=definition.label)
    cls = call.cls
    while _is_made_up(chk, cls) and cls.fullname != definition.owner:
        bases = [base.type for base in cls.bases]
        cls = next((base for base in bases if passes_for(base, definition.owner)), bases[0])
    is_method = not (definition.is_property or definition.is_extension)
    attribute = definition.name if is_method and definition.attribute == definition.name else ""
    site = Site(end, definition.name, attribute, "", "", cls.fullname, definition.label)
    if parameter := class_parameter(chk, call.element):
        return site._replace(qualname=parameter.name, defined_at=parameter.line, is_on_cls=True)
    is_here = cls.module_name == chk.tree.fullname
    body = chk.class_body()
    if "@" in cls.fullname or (body and _holds(body, cls)):  # The outer class has no name yet.
        chain = _enclosing(chk, cls, body)
        qualname = ".".join(link.name.partition("@")[0] for link in chain)
        return site._replace(qualname=qualname, defined_at=chain[0].line if is_here else -1)
    outermost, dot, inner = cls.fullname.removeprefix(f"{cls.module_name}.").partition(".")
    defined = Global(cls.module_name, outermost)
    module, name = ("", outermost) if is_here else lasting(chk, defined, read)
    return site._replace(module=module, qualname=f"{name}{dot}{inner}")


def _is_made_up(chk: Checker, cls: nodes.TypeInfo) -> bool:
    """Tell if a plugin has invented `cls`, as django-stubs does with `Order@AnnotatedWith`."""
    name, _, suffix = cls.name.partition("@")
    # A suffix of digits marks a local class, which is real.
    if not name.isidentifier() or (suffix and not suffix.isdigit()):
        return True
    if "@" in cls.fullname:
        return False
    symbol = lookup_fully_qualified(cls.fullname, chk.modules)
    if symbol is None or not symbol.plugin_generated:
        return symbol is None
    # A plugin also stands in for a class that the program makes, as in `Base = make_base()`.
    return name.encode() not in Path(chk.modules[cls.module_name].path).read_bytes()


def _enclosing(
    chk: Checker, cls: nodes.TypeInfo, body: nodes.TypeInfo | None
) -> list[nodes.TypeInfo]:
    """Return the local classes around `cls`, outermost first, and then `cls` itself.

    The list stops short of `body`, the class that is being defined, as that has no name yet.
    """
    # mypy lists a local class among the module's names as `Fish@12`, for its line.
    for name, symbol in chk.tree.names.items():
        outer = symbol.node if "@" in name else None
        if isinstance(outer, nodes.TypeInfo) and outer is not body and _holds(outer, cls):
            return [*_enclosing(chk, outer, body), cls]
    return [cls]


def _holds(outer: nodes.TypeInfo, cls: nodes.TypeInfo) -> bool:
    symbol = outer.names.get(cls.name.partition("@")[0])
    is_inside = outer.module_name == cls.module_name and outer.line < cls.line
    return is_inside and symbol is not None and symbol.node is cls
