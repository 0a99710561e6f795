"""Adds a class that is not in the source."""

from mypy import nodes, types


def add_subclass(
    tree: nodes.MypyFile, name: str, base: types.Instance, variable: types.TypeVarLikeType
) -> nodes.TypeInfo:
    """Give a module a generic class that mypy caches, but that no import can reach."""
    definition = nodes.ClassDef(name, nodes.Block([]), [variable])
    definition.fullname = f"{tree.fullname}.{name}"
    cls = definition.info = nodes.TypeInfo(nodes.SymbolTable(), definition, tree.fullname)
    cls.bases, cls.mro = [base], [cls, *base.type.mro]
    cls.fallback_to_any = base.type.fallback_to_any
    tree.names[name] = nodes.SymbolTableNode(
        nodes.GDEF, cls, module_public=False, module_hidden=True, plugin_generated=True
    )
    return cls
