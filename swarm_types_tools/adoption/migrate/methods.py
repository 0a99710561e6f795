"""The rules for one method of a list subclass."""

import ast
from typing import NamedTuple

from ...names import free_name
from . import receiver, syntax
from .context import Context
from .landing import Landing
from .moves import ListMove, Rebase, Unsafe
from .program import Class
from .receiver import Need

_WRITTEN = {
    *("group", "classmethod", "swarm_types", "collections"),
    *("Group", "Sequence", "Swarm", "SwarmList"),
}
"""Names that a move writes in the element's class, and that no new method there may hide."""

_PLAIN = {
    Need.COLLECTION: "swarm_types.Group",
    Need.SEQUENCE: "collections.abc.Sequence",
    Need.LIST: "builtins.list",
}
_SWARMS = {
    Need.COLLECTION: "swarm_types.Swarm",
    Need.SEQUENCE: "swarm_types.SwarmList",
    Need.LIST: "swarm_types.SwarmList",
}
"""For a method that makes group calls itself."""


class Origin(NamedTuple):
    cls: Class
    item: ast.expr
    """The `X` of its base `list[X]`."""
    element: Class
    rebase: Rebase
    moved: dict[str, Need]
    """What each method that has moved so far needs of its receiver."""


def move(context: Context, origin: Origin, name: str) -> ListMove:
    cls, element, parts = origin.cls, origin.element, origin.cls.methods[name]
    if kinds := syntax.decorator_names(parts) & {"staticmethod", "classmethod"}:
        raise Unsafe(f"a {min(kinds)} belongs to the class, not to a list")
    if "setter" in syntax.decorator_names(parts):
        raise Unsafe("a group property cannot have a setter")
    context.check_method(cls, name, {"overload", "property"})
    attributes = _attributes(context, origin, name)
    receiver.check_stateless(cls, name, element.groups.values())
    landing = Landing(context, cls, element)
    quoted = set()
    for part in parts:
        receiver.check_renamable(part)
        landing.check_body(part)
        landing.check_definition(part)
        for parameter, annotation in syntax.annotations(part).items():
            if landing.needs_quotes(annotation):
                if annotation.lineno != annotation.end_lineno:
                    raise Unsafe("an annotation of several lines would need quotes")
                quoted.add(parameter)
    need = receiver.need(cls, parts[-1], origin.moved)
    is_typed = any(map(syntax.annotations, parts))
    container = _container(context, origin, landing, name, need) if is_typed else None
    group = context.importer.spell(element, "swarm_types.group", landing.imports)
    taken = set().union(*map(syntax.identifiers, parts))
    element.groups |= {attribute: exposed for exposed, attribute in attributes.items()}
    origin.moved[name] = need
    return ListMove(
        owner=cls,
        name=name,
        element=element,
        attribute=attributes.pop(name),
        group=group,
        cls=free_name(taken.__contains__, "cls", "cls_"),
        imports=landing.imports,
        rebase=origin.rebase,
        receiver=free_name(taken.__contains__, "items", "elements"),
        annotation=container,
        quoted=quoted,
        aliases=attributes,
    )


def _attributes(context: Context, origin: Origin, name: str) -> dict[str, str]:
    """Return the attribute that the element's class gets for a method and for each alias."""
    cls, parts = origin.cls, origin.cls.methods[name]
    aliases = {
        alias: line
        for alias, line in cls.aliases.items()
        if cls.method_name(alias) == name and _can_forward(parts[-1])
    }
    attributes = {}
    for each in name, *aliases:
        known = [*parts, *aliases.values()] if each == name else [aliases[each]]
        try:
            context.check_name(cls, each, known)
            _check_callers(context, cls, each)
            attributes[each] = _attribute(context, origin, each)
            context.check_family(origin.element, each, attributes[each])
        except Unsafe as reason:
            prefix = "" if each == name else f'its alias "{each}" must stay: '
            raise Unsafe(f"{prefix}{reason}") from None
    return attributes


def _can_forward(function: syntax.Function) -> bool:
    """Tell if a second def that calls `function` would act as another name for it does."""
    defaults = [*function.args.defaults, *function.args.kw_defaults]
    is_mutable = any(isinstance(each, ast.List | ast.Dict | ast.Set) for each in defaults)
    return isinstance(function, ast.FunctionDef) and not is_mutable


def _check_callers(context: Context, cls: Class, name: str) -> None:
    """Check that only instances are asked for the method, as the class will not have it."""
    heirs = context.program.heirs(cls)
    for heir in heirs[1:]:
        if name in heir.members:
            raise Unsafe(f'"{heir.name}" overrides it')
    owners = context.spellings(cls) | {"type", "__class__"}
    for use in context.uses.of(name, owners):
        raise Unsafe(f"{use.place} looks it up on the class")
    for heir in heirs:
        if line := heir.lookups.get(name):
            raise Unsafe(f"{heir.module.path}:{line} looks it up on the class")
    # mypy speaks for a protocol that isinstance() cannot check.
    if (protocol := context.protocols.get(name)) and protocol.node.decorator_list:
        raise Unsafe(f'the protocol "{protocol.name}" may need it on the class')


def _attribute(context: Context, origin: Origin, name: str) -> str:
    """Return a name for the method that an element has no other use for."""
    relatives = context.program.relatives(origin.element)
    taken = _WRITTEN | context.uses.probed | context.protocols.keys()
    taken |= origin.cls.members - {name}
    for cls in relatives:
        taken |= cls.members | cls.groups.keys()
        if context.program.foreign_bases(cls) or "__getattr__" in cls.members:
            taken.add(name)
    # Below a method named `list`, a signature could no longer name the builtin.
    if origin.element.module.has(name) or name in origin.element.module.bindings:
        taken.add(name)
    return free_name(taken.__contains__, name, f"{name}_all")


def _container(context: Context, origin: Origin, landing: Landing, name: str, need: Need) -> str:
    """Return the annotation of the widest container that the method `name` works on."""
    cls, element = origin.cls, origin.element
    item = syntax.unquoted(origin.item)
    is_generic = not context.program.named_class(cls.module, item)
    is_plain = not (is_generic or isinstance(item, ast.Subscript))
    if is_plain or cls.type_parameters:
        argument = element.name
    else:
        argument = ast.unparse(item)
        landing.needs_quotes(item)
    containers = _SWARMS if receiver.callees(cls, name) else _PLAIN
    if origin.rebase.keeps_list and containers.get(need) == _SWARMS[Need.LIST]:
        need = Need.SUBCLASS
    if need in containers:
        container = context.importer.spell(element, containers[need], landing.imports)
    else:
        landing.needs_quotes(ast.Name(cls.name))
        container = cls.name
        argument = argument if is_generic else ""
    text = f"{container}[{argument}]" if argument else container
    return text if element.module.postpones_annotations else f'"{text}"'
