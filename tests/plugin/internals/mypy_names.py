"""Finds each name of mypy that our code relies on. Run this file to write them to `needs.py`."""

import ast
import os
import textwrap
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from mypy import build, nodes, types
from mypy.find_sources import create_source_list
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions

PACKAGES = "swarm_types_mypy", "swarm_types_tools"
BY_TEXT = "builtins.getattr", "builtins.hasattr", "builtins.setattr"
NOT_MYPYS = {"modules", "source"}
"""Words of our own, in a string or read through `Any`, which a class of mypy has by chance."""
HEAD = '''\
"""Each name of mypy that we rely on. `python tests/plugin/internals/mypy_names.py` writes this.

A table goes from a module, or a `module:Class`, to its attributes. `name(keyword)` is a parameter
that we pass by its name. The commands need the names in both tables.
"""
'''


class Use(NamedTuple):
    place: str
    name: str

    def __str__(self):
        return f"mypy.{self.place.replace(':', '.')}.{self.name}"


def folders():
    return [str(Path(find_spec(name).origin).parent) for name in PACKAGES]


def uses_by_module(paths):
    """Type-check `paths`, and return what each module there uses."""
    options = Options()
    options.export_types = options.preserve_asts = True
    options.cache_dir = os.devnull
    options.per_module_options = {
        "mypy.*": {"preserve_asts": False},  # Or mypy would check its own function bodies.
        **{f"{name}.*": {"follow_imports": "skip"} for name in ("libcst", "pytest", "_pytest")},
    }
    sources = create_source_list(paths, options)
    result = build.build(sources, options)
    finders = {source.module: Finder(result, result.files[source.module]) for source in sources}
    found = {module: set(finder.uses()) for module, finder in finders.items()}
    typed = set().union(*found.values())
    for module, finder in finders.items():
        found[module] |= set(finder.untyped_uses(typed))
    return found


def is_mypys(fullname):
    return fullname.startswith("mypy.")


def is_dunder(name):
    return name.endswith("__")


def place_of(cls):
    return f"{cls.module_name.removeprefix('mypy.')}:{cls.name}"


def classes_of(typ):
    """Yield each class of which a value of this type may be an instance, or which it may be."""
    match types.get_proper_type(typ):
        case types.Instance(type=cls):
            yield cls
        case types.UnionType(items=items):
            for item in items:
                yield from classes_of(item)
        case types.TupleType(partial_fallback=inner) | types.TypeType(item=inner):
            yield from classes_of(inner)
        case types.TypeVarType(upper_bound=inner) | types.LiteralType(fallback=inner):
            yield from classes_of(inner)
        case types.FunctionLike() as function if function.is_type_obj():
            yield function.type_object()


def attribute_of(cls, name):
    """Yield the use of `name` on `cls`, which may be our own subclass of one of mypy's."""
    for base in cls.mro:
        symbol = base.get(name)
        if (
            is_mypys(base.fullname)
            and symbol
            and is_mypys(symbol.fullname or "")
            and not is_dunder(name)
        ):
            yield Use(place_of(base), name)
            return


class Finder:
    def __init__(self, result, tree):
        self.trees, self.types, self.tree = result.files, result.types, tree
        self.syntax = list(ast.walk(ast.parse(Path(tree.path).read_bytes())))
        self.expressions = get_subexpressions(tree)
        self.globals = list(self.imported())
        self.knows_mypy = (
            bool(self.globals) or "mypy.nodes" in result.graph[tree.fullname].dependencies
        )

    def uses(self):
        yield from self.globals
        yield from self.overrides(self.tree)
        yield from self.options()
        for expression in self.expressions:
            yield from self.attributes(expression)
            if isinstance(expression, nodes.CallExpr):
                for callee in self.callees(expression.callee):
                    for keyword in filter(None, expression.arg_names):
                        yield Use(callee.place, f"{callee.name}({keyword})")
        yield from self.patterns()

    def imported(self):
        """Yield the globals of mypy's modules. mypy keeps no expression of an annotation."""
        modules = {}
        for node in self.syntax:
            if isinstance(node, ast.ImportFrom) and node.module == "mypy":
                modules |= {alias.asname or alias.name: alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and is_mypys(node.module or ""):
                yield from (Use(node.module.removeprefix("mypy."), one.name) for one in node.names)
        for node in self.syntax:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
                module = modules[node.value.id]
                if node.attr in self.trees[f"mypy.{module}"].names and not is_dunder(node.attr):
                    yield Use(module, node.attr)

    def attributes(self, expression):
        if isinstance(expression, nodes.MemberExpr):
            for cls in classes_of(self.types.get(expression.expr)):
                yield from attribute_of(cls, expression.name)
            inner = getattr(expression.expr, "node", None)
            is_global = isinstance(inner, nodes.MypyFile) and not is_dunder(expression.name)
            if is_global and is_mypys(inner.fullname):
                yield Use(inner.fullname.removeprefix("mypy."), expression.name)
            # As in `get_search_dirs.cache_clear`.
            if isinstance(inner, nodes.Decorator) and is_mypys(inner.fullname):
                module, _, name = inner.fullname.removeprefix("mypy.").rpartition(".")
                yield Use(module, f"{name}.{expression.name}")
        elif isinstance(expression, nodes.SuperExpr) and expression.info:
            yield from attribute_of(expression.info, expression.name)

    def callees(self, callee):
        node = getattr(callee, "node", None)
        if isinstance(node, nodes.TypeAlias):
            node = next(classes_of(node.target), None)
        if node and is_mypys(node.fullname):
            yield Use(*node.fullname.removeprefix("mypy.").rsplit(".", 1))
        else:
            yield from self.attributes(callee)

    def overrides(self, scope):
        for symbol in scope.names.values():
            cls = symbol.node
            if isinstance(cls, nodes.TypeInfo) and cls.fullname.startswith(f"{scope.fullname}."):
                for name in cls.names:
                    yield from attribute_of(cls, name)
                yield from self.overrides(cls)

    def options(self):
        """Yield the options that are named in a string or a keyword, as in a module's section."""
        settings = self.trees["mypy.options"].names["Options"].node.names
        for node in self.syntax if self.knows_mypy else ():
            name = node.value if isinstance(node, ast.Constant) else None
            name = node.arg if isinstance(node, ast.keyword) and "_" in (node.arg or "") else name
            if (
                isinstance(name, str)
                and name in settings.keys() - NOT_MYPYS
                and not is_dunder(name)
            ):
                yield Use("options:Options", name)

    def patterns(self):
        for node in self.syntax:
            if isinstance(node, ast.MatchClass):
                first, *others = ast.unparse(node.cls).split(".")
                symbol = self.tree.names.get(first)
                for name in others:
                    symbol = symbol and symbol.node.names.get(name)
                if symbol and isinstance(symbol.node, nodes.TypeInfo):
                    for name in node.kwd_attrs:
                        yield from attribute_of(symbol.node, name)

    def untyped_uses(self, typed):
        """Yield what is reached through `getattr` or `Any`, on each class that may be meant.

        Nothing is added if the name is among the `typed` uses of one of those classes.
        """
        trees = self.trees["mypy.nodes"], self.trees["mypy.types"]
        symbols = [symbol.node for tree in trees for symbol in tree.names.values()]
        classes = [one for one in symbols if isinstance(one, nodes.TypeInfo)]
        for receiver, name in self.untyped_reads() if self.knows_mypy else ():
            if name in NOT_MYPYS:
                continue
            typ = types.get_proper_type(self.types.get(receiver))
            declared = [cls for cls in classes_of(typ) if is_mypys(cls.fullname)]
            sure = {use for cls in declared for use in attribute_of(cls, name)}
            items = getattr(typ, "items", [typ]) if isinstance(typ, types.UnionType) else [typ]
            is_any = any(isinstance(types.get_proper_type(one), types.AnyType) for one in items)
            meant = [cls for cls in classes if is_any or set(declared) & set(cls.mro)]
            possible = {use for cls in meant for use in attribute_of(cls, name)}
            own = {use for cls in meant if name in cls.names for use in attribute_of(cls, name)}
            yield from sure or (() if possible & typed else own)

    def untyped_reads(self):
        for one in self.expressions:
            if isinstance(one, nodes.MemberExpr):
                if isinstance(types.get_proper_type(self.types.get(one.expr)), types.AnyType):
                    yield one.expr, one.name
            elif isinstance(one, nodes.CallExpr) and getattr(one.callee, "fullname", "") in BY_TEXT:
                receiver, name, *_ = one.args
                if isinstance(name, nodes.StrExpr):
                    yield receiver, name.value


def is_for_commands(module):
    """Tell if only the commands load `module`. Such a part of `internals` probes their table."""
    source = Path(find_spec(module).origin).read_text() if ".internals." in module else ""
    return module.startswith("swarm_types_tools") or "probe(COMMAND_NEEDS)" in source


def tables(by_module):
    """Return the uses of the plugin, and those that only the commands have."""
    plugin, commands = set(), set()
    for module, uses in by_module.items():
        (commands if is_for_commands(module) else plugin).update(uses)
    return plugin, commands - plugin


def written(title, uses):
    by_place = defaultdict(list)
    for place, name in sorted(uses):
        by_place[place].append(name)
    lines = [f"{title} = {{"]
    for place, names in by_place.items():
        line = f'    "{place}": "{" ".join(names)}",'
        if len(line) > 100:
            wrapped = textwrap.indent(textwrap.fill(" ".join(names), 88), " " * 8)
            line = f'    "{place}": """\n{wrapped}""",'
        lines.append(line)
    return "\n".join([*lines, "}\n"])


if __name__ == "__main__":
    plugin, commands = tables(uses_by_module(folders()))
    parts = HEAD, written("PLUGIN_NEEDS", plugin), written("COMMAND_NEEDS", commands)
    Path(folders()[0], "internals", "needs.py").write_text("\n".join(parts))
