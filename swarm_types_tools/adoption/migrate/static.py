"""The rules for a static method or classmethod that takes a collection of its own class."""

import ast
from collections.abc import Iterator

from ...names import free_name
from . import syntax
from .context import Context
from .moves import Import, Left, Move, Unsafe, left
from .program import Class

_KINDS = {"staticmethod", "classmethod"}
_COLLECTIONS = {
    *("Iterable", "Collection", "Reversible", "Sequence", "MutableSequence", "list", "List"),
    *("AbstractSet", "Set", "MutableSet", "set", "frozenset", "FrozenSet", "deque", "Deque"),
    *("Group", "Swarm", "SwarmList", "SwarmSet"),
}


def plan(context: Context, cls: Class) -> Iterator[Move | Left]:
    for name, parts in cls.methods.items():
        if syntax.is_dunder(name) or name in cls.groups:
            continue
        if all(_takes_collection(context, cls, part) for part in parts):
            try:
                yield _move(context, cls, name)
            except Unsafe as reason:
                yield left(cls, name, reason)


def _takes_collection(context: Context, cls: Class, function: syntax.Function) -> bool:
    kinds = syntax.decorator_names([function]) & _KINDS
    parameters = syntax.positional(function)["classmethod" in kinds :]
    if not (kinds and parameters and parameters[0].annotation):
        return False
    annotation = syntax.unquoted(parameters[0].annotation)
    container = context.program.fullname(cls.module, annotation).rpartition(".")[2]
    match annotation:
        case ast.Subscript(slice=ast.Tuple([item, ast.Constant()])) if container.lower() == "tuple":
            pass
        case ast.Subscript(slice=item) if container in _COLLECTIONS:
            pass
        case _:
            return False
    is_self = context.program.fullname(cls.module, item) == "typing.Self"
    # By its name too, to report a class that no module-level name stands for.
    is_named = ast.unparse(syntax.unquoted(item)) == cls.name
    return is_self or is_named or context.program.element_class(cls, item) is cls


def _move(context: Context, cls: Class, name: str) -> Move:
    parts = cls.methods[name]
    is_static = "staticmethod" in syntax.decorator_names(parts)
    context.check_class(cls)
    context.check_method(cls, name, _KINDS | {"overload", "final", "override"})
    context.check_name(cls, name, parts)
    context.check_family(cls, name, name)
    for relative in context.program.relatives(cls):
        _check_relative(relative, name)
    if is_static:
        for use in context.uses.of(name, context.spellings(cls) | {"cls"}):
            if not use.is_call:
                raise Unsafe(f"{use.place} takes it for a function, and it would become a method")
        if any({"locals", "vars"} & syntax.identifiers(part) for part in parts):
            raise Unsafe("it may read its own variables, and would see one more")
    imports: set[Import] = set()
    group = context.importer.spell(cls, "swarm_types.group", imports)
    taken = set().union(*map(syntax.identifiers, parts))
    cls.groups[name] = name
    parameter = free_name(taken.__contains__, "cls", "cls_") if is_static else None
    return Move(cls, name, cls, name, group, parameter, imports)


def _check_relative(cls: Class, name: str) -> None:
    if name in cls.members and not syntax.decorator_names(cls.methods.get(name, [])) & _KINDS:
        raise Unsafe(f'"{cls.name}.{name}" is neither a static method nor a classmethod')
    for node in ast.walk(cls.node):
        match node:
            case ast.Attribute(ast.Name("self"), attribute) if attribute == name:
                raise Unsafe(
                    f"{cls.module.path}:{node.lineno} calls it on one element; "
                    f"write type(self).{name} there"
                )
