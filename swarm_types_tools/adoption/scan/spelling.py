"""How a module can name a class at run time, as a decorator or a base must."""

from mypy import nodes

from .program import Source


def spelling(source: Source, cls: nodes.TypeInfo, line: int) -> str | None:
    """Return an expression for `cls` that runs at the top level of `source`, before `line`."""
    tree, qualname = source.tree, cls.fullname.removeprefix(f"{cls.module_name}.")
    if cls.module_name == tree.fullname:
        return qualname if cls.line < line else None
    names: list[str] = []
    typing_only: set[str] = set()
    for statement in tree.imports:
        if statement.is_mypy_only:
            typing_only.update(_imported(statement, cls))
        elif statement.is_top_level and not statement.is_unreachable and statement.line < line:
            names += _imported(statement, cls)
    names = [name for name in names if name not in typing_only]
    # A module other than its own, or a package around that, may import it only for typing.
    dotted = [
        f"{name}.{qualname}"
        for name in names
        if (home := _lookup(tree, name)) and cls.fullname.startswith(f"{home.fullname}.")
    ]
    found = [each for each in [*names, *dotted] if _lookup(tree, each) is cls]
    # After `import a.b`, mypy does not list `b` among the names of `a`.
    found += [cls.fullname] * ("." in cls.module_name and cls.module_name in names)
    return found[0] if found else None


def _imported(statement: nodes.ImportBase, cls: nodes.TypeInfo) -> list[str]:
    if isinstance(statement, nodes.Import):
        return [alias or name for name, alias in statement.ids]
    if isinstance(statement, nodes.ImportFrom):
        return [alias or name for name, alias in statement.names]
    return [cls.name]


def _lookup(tree: nodes.MypyFile, dotted: str) -> nodes.SymbolNode | None:
    node: nodes.SymbolNode | None = tree
    for name in dotted.split("."):
        symbol = node.names.get(name) if isinstance(node, nodes.MypyFile | nodes.TypeInfo) else None
        node = symbol.node if symbol else None
    return node
