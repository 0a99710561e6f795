"""Makes and completes mypy's syntax nodes and symbols, in the way that mypy itself does."""

import ast

from mypy import fastparse, nodes, types
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions

from .messages import scratch_errors


def add_hidden_variable(tree: nodes.MypyFile, name: str, typ: types.Type) -> None:
    """Give a module a variable that mypy caches and compares, but that no import can reach."""
    variable = nodes.Var(name, typ)
    variable._fullname = f"{tree.fullname}.{name}"
    tree.names[name] = nodes.SymbolTableNode(
        nodes.GDEF, variable, module_public=False, module_hidden=True, plugin_generated=True
    )


def settle_type(function: nodes.Decorator, signature: types.CallableType) -> None:
    """Give a decorated function its type before mypy checks its `def`."""
    if not function.var.is_ready:
        function.var.type, function.var.is_ready = signature, True


def parse(source: bytes) -> nodes.MypyFile:
    """Return the syntax of `source`, with no name resolved. A syntax error leaves it empty."""
    options = Options()
    return fastparse.parse(source, "<source>", None, scratch_errors("", None, options), options)


def converted(function: ast.stmt, options: Options) -> nodes.FuncDef:
    """Convert a `def` to mypy's nodes, without its decorators. Lines and columns are kept."""
    errors = scratch_errors("", None, options)
    converter = fastparse.ASTConverter(options, False, errors, strip_function_bodies=False, path="")
    made = converter.visit(function)
    if isinstance(made, nodes.Decorator):
        names = {getattr(decorator, "name", "") for decorator in made.decorators}
        made = made.func
        made.is_class, made.is_static = "classmethod" in names, "staticmethod" in names
    assert isinstance(made, nodes.FuncDef)
    return made


def expressions_in(node: nodes.Node) -> list[nodes.Expression]:
    return get_subexpressions(node)
