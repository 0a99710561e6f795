"""How a missing attribute reaches the plugin, though mypy has no hook for one.

`TypeInfo.get_method` also finds an entry named `<name>-redefinition`, which `TypeInfo.get`, and
so protocols and suggestions, do not. Such an entry on `builtins.object` sends every lookup of
`<name>` that would fail to `get_attribute_hook`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from mypy import nodes, types
from mypy.plugin import AttributeContext

MISSING_OWNER = "swarm_types.<missing>"
"""The class that `get_attribute_hook` is told a planted name belongs to."""


class _Key(str):
    """A planted entry's key. It poses as empty, so that "maybe you meant" never offers it."""

    def __len__(self) -> int:
        return 0

    def __iter__(self) -> Iterator[str]:
        return iter(())


def plant(root: nodes.TypeInfo, name: str, carrier: nodes.TypeInfo) -> None:
    """Send failing lookups of `name` to our hook. `root` is `object`, `carrier` is `tuple`."""
    key = _Key(f"{name}-redefinition")
    if key in root.names:
        return
    top = types.Instance(root, [])
    owner = _new_class(MISSING_OWNER, root)
    # The hook's `ctx.type` is a whole union; `tuple[Self]` carries the item being looked up.
    owner.self_type = types.TypeVarType(
        "Self", f"{MISSING_OWNER}.Self", types.TypeVarId(0), [], top,
        types.AnyType(types.TypeOfAny.from_omitted_generics),
    )  # fmt: skip
    var = nodes.Var(name, types.TupleType([owner.self_type], types.Instance(carrier, [top])))
    var.info = owner
    getter = nodes.FuncDef(name, [], nodes.Block([]))
    getter.is_property = True
    entry = nodes.OverloadedFuncDef([nodes.Decorator(getter, [], var)])
    entry.is_property, entry.info = True, root
    root.metadata.setdefault("swarm_types", {})  # mypy looks only in classes with metadata.
    root.names[key] = nodes.SymbolTableNode(
        nodes.MDEF, entry, plugin_generated=True, no_serialize=True
    )


def _new_class(fullname: str, *bases: nodes.TypeInfo) -> nodes.TypeInfo:
    definition = nodes.ClassDef(fullname.rpartition(".")[2], nodes.Block([]))
    definition.fullname = fullname
    info = nodes.TypeInfo(nodes.SymbolTable(), definition, "")
    info.mro = [info, *bases]
    return info


def receiver_of(ctx: AttributeContext) -> types.ProperType:
    """Return the type, or the item of a union, on which a planted name was looked up."""
    carried = types.get_proper_type(ctx.default_attr_type)
    assert isinstance(carried, types.TupleType)
    receiver = types.get_proper_type(carried.items[0])
    # On `self` and `super()`, mypy leaves `Self` as it is.
    is_unbound = isinstance(receiver, types.TypeVarType) and MISSING_OWNER in receiver.fullname
    return ctx.type if is_unbound else receiver


@contextmanager
def lifted(root: nodes.TypeInfo, name: str) -> Iterator[None]:
    """Let lookups of the planted `name` fail as they would without the plugin."""
    key = _Key(f"{name}-redefinition")
    entry = root.names.pop(key)
    try:
        yield
    finally:
        root.names[key] = entry


def try_out() -> None:
    root = _new_class("builtins.object")
    plant(root, "probe", root)
    if root.get_method("probe") is None or root.get("probe") is not None:
        raise TypeError("it cannot pass a missing attribute to a plugin")
