"""The name by which compiled code finds the element class of a call, or a structural extension."""

from pathlib import Path

from mypy import nodes
from mypy.lookup import lookup_fully_qualified

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model.lookup import passes_for
from swarm_types_mypy.model.places import Place
from swarm_types_mypy.model.records import Definition
from swarm_types_mypy.uses.calls import GroupCall, class_parameter

from ..plans.plan import Site
from .exports import Global, Read, lasting


def site_for(chk: Checker, call: GroupCall, end: Place, read: Read) -> Site:
    """Return the site of `call`, with a name for its element class that holds at that place."""
    definition = call.definition
    assert definition and call.cls
    if definition.shape:
        return _structural_site(chk, definition, end)
    cls = _real_class(chk, call.cls, definition.owner)
    attribute = definition.name if _is_method_of_that_name(definition) else ""
    site = Site(end, definition.name, attribute, "", "", cls.fullname, definition.label)
    if parameter := class_parameter(chk, call.element):
        return site._replace(qualname=parameter.name, defined_at=parameter.line, is_on_cls=True)
    if _lacks_global_name(chk, cls):
        return _with_local_name(chk, site, cls)
    return _with_global_name(chk, site, cls, read)


def _structural_site(chk: Checker, extension: Definition, end: Place) -> Site:
    """Return a site that names the function, as a structural extension belongs to no class."""
    module = "" if extension.module == chk.tree.fullname else extension.module
    site = Site(end, extension.name, "", module, extension.attribute, is_structural=True)
    return site._replace(element=extension.shape_label, method=extension.label)


def _real_class(chk: Checker, cls: nodes.TypeInfo, owner: str) -> nodes.TypeInfo:
    """Return `cls`, or if it does not exist at run time, a base on the way up to `owner`."""
    while _is_made_up(chk, cls) and cls.fullname != owner:
        bases = [base.type for base in cls.bases]
        cls = next((base for base in bases if passes_for(base, owner)), bases[0])
    return cls


def _is_method_of_that_name(definition: Definition) -> bool:
    """Tell if compiled code may call `Fish.name(fishes)` in place of `fishes.name()`."""
    if definition.is_property or definition.is_extension:
        return False
    return definition.attribute == definition.name


def _lacks_global_name(chk: Checker, cls: nodes.TypeInfo) -> bool:
    """Tell if the code that is being checked cannot reach `cls` through a module."""
    if "@" in cls.fullname:  # mypy marks a class that is defined in a function in this way.
        return True
    # While the body of an outer class runs, that class has no name yet.
    body = chk.class_body()
    return body is not None and _holds(body, cls)


def _with_local_name(chk: Checker, site: Site, cls: nodes.TypeInfo) -> Site:
    """Name `cls` by a variable. `rewriting/scopes.py` checks that the site can see that."""
    chain = _enclosing(chk, cls, chk.class_body())
    qualname = ".".join(link.name.partition("@")[0] for link in chain)
    if cls.module_name != chk.tree.fullname:
        return site._replace(qualname=qualname, defined_at=-1)  # No line here defines it.
    return site._replace(qualname=qualname, defined_at=chain[0].line)


def _with_global_name(chk: Checker, site: Site, cls: nodes.TypeInfo, read: Read) -> Site:
    """Name `cls` by a module that has it, or that has the outermost class around it."""
    qualname = cls.fullname.removeprefix(f"{cls.module_name}.")
    if cls.module_name == chk.tree.fullname:
        return site._replace(qualname=qualname)
    outermost, dot, inner = qualname.partition(".")
    module, name = lasting(chk, Global(cls.module_name, outermost), read)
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
