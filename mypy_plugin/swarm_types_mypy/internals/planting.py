"""Sends the lookup of a missing attribute to the plugin. mypy has no hook for that.

`TypeInfo.get_method` also finds an entry named `<name>-redefinition`. `TypeInfo.get` does not, so
protocols and suggestions never see one. To *plant* a name is to add such an entry to
`builtins.object`. Every lookup of `<name>` that would fail then goes to `get_attribute_hook`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from mypy import nodes, types
from mypy.plugin import AttributeContext

MISSING_OWNER = "swarm_types.<missing>"
"""The made-up class that owns every planted name. `get_attribute_hook` gets it in `fullname`."""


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
    # On a union, the hook's `ctx.type` is the whole union. The attribute has the type
    # `tuple[Self]`, so that mypy fills in the item that it is looking at. `receiver_of` reads it.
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
    # mypy looks for such an entry only in a class that has metadata.
    root.metadata.setdefault("swarm_types", {})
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
