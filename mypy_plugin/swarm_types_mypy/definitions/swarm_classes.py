"""Users' subclasses and aliases of `Swarm`: what the run time needs of them."""

from collections.abc import Iterator

from mypy import nodes, types

from .. import fullnames
from ..model import lookup, syntax
from ..model.records import Record
from ..model.registry import Registry

_ROOM = "__orig_class__", "__dict__"
_MODULES_WITH_SLOTS = "abc", "builtins", "collections", "typing", fullnames.PACKAGE


def note_class(node: nodes.ClassDef, record: Record) -> None:
    if not node.info.has_base(fullnames.SWARM):
        return
    record.swarms.append(node.info.fullname)
    if _has_quoted_base(node):
        record.quoted.append(node.info.fullname)
    for decorator in node.decorators:
        asked = syntax.keyword(decorator, "slots")
        if asked and syntax.decorator_name(asked) == "builtins.True":
            record.slotted.append(node.info.fullname)
    for statement in node.defs.body:
        if isinstance(statement, nodes.AssignmentStmt):
            target, value = statement.lvalues[0], statement.rvalue
            name = target.name if isinstance(target, nodes.NameExpr) else ""
            items = value.items if isinstance(value, nodes.TupleExpr | nodes.ListExpr) else [value]
            slots = [item.value for item in items if isinstance(item, nodes.StrExpr)]
            if name == "__orig_class__" or (name == "__slots__" and set(slots) & set(_ROOM)):
                record.with_element_slot.append(node.info.fullname)


def has_room(registry: Registry, cls: nodes.TypeInfo) -> bool:
    """Tell if an instance of `cls` can hold its own element type."""
    for base in cls.mro:
        record = registry.record(base.module_name)
        is_slotted = "__slots__" in base.names or base.slots is not None
        is_slotted |= base.module_name.partition(".")[0] in _MODULES_WITH_SLOTS
        if base.fullname in record.with_element_slot or not (
            is_slotted or base.fullname in record.slotted
        ):
            return True
    return False


def note_alias(statement: nodes.AssignmentStmt, tree: nodes.MypyFile, record: Record) -> None:
    target = statement.lvalues[0]
    symbol = tree.names.get(target.name) if isinstance(target, nodes.NameExpr) else None
    alias = symbol.node if symbol else None
    if not isinstance(alias, nodes.TypeAlias):
        return
    is_string = isinstance(statement.rvalue, nodes.StrExpr)
    if _is_swarm(alias.target):
        is_quoted = is_string or syntax.is_quoted(statement.rvalue)
    else:
        # Any other module may have been cached by a build that did not use the package.
        is_quoted = is_string and fullnames.PACKAGE in lookup.imported_modules(tree)
    if is_quoted:
        record.quoted.append(alias.fullname)


def _is_swarm(typ: types.Type) -> bool:
    typ = types.get_proper_type(typ)
    return isinstance(typ, types.Instance) and typ.type.has_base(fullnames.SWARM)


def _has_quoted_base(node: nodes.ClassDef) -> bool:
    return any(
        named.has_base(fullnames.SWARM) and syntax.is_quoted(base)
        for base in node.base_type_exprs
        if isinstance(base, nodes.IndexExpr) and (named := syntax.named_class(base.base))
    )


def problems(node: nodes.ClassDef) -> Iterator[str]:
    cls = node.info
    if not cls.has_base(fullnames.SWARM) or cls.module_name.startswith(f"{fullnames.PACKAGE}."):
        return
    if _has_quoted_base(node) and not cls.get(fullnames.LATE_ELEMENT_TYPE):
        yield (
            f'The element type of "{cls.name}" is a string at run time; remove the quotes, '
            f"or return the class from a classmethod {fullnames.LATE_ELEMENT_TYPE}"
        )
    # An explicit ABC may leave the storage to its subclasses.
    is_abc = node.metaclass or any(base.type.fullname == "abc.ABC" for base in cls.bases)
    if not is_abc and (problem := missing_storage(cls)):
        yield problem


def missing_storage(cls: nodes.TypeInfo) -> str | None:
    real = [base for base in cls.mro if base.fullname != fullnames.STORAGE and not base.is_protocol]
    missing = [name for name in ("__iter__", "__len__") if not any(name in b.names for b in real)]
    if not missing or cls.fallback_to_any:
        return None
    return (
        f'"{cls.name}" inherits "Swarm" but has no storage; define {" and ".join(missing)}, '
        'or inherit "SwarmList" or "SwarmSet"'
    )
