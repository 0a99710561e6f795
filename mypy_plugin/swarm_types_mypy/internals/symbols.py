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


def add_class_variable(cls: nodes.TypeInfo, name: str, typ: types.Type | None) -> None:
    variable = nodes.Var(name, typ)
    variable.info, variable._fullname = cls, f"{cls.fullname}.{name}"
    variable.is_classvar = variable.is_initialized_in_class = True
    cls.names[name] = nodes.SymbolTableNode(nodes.MDEF, variable, plugin_generated=True)


def add_method(cls: nodes.TypeInfo, name: str, signatures: list[types.CallableType]) -> None:
    """Give a class a method without a body, which mypy caches and does not check."""
    fullname, is_overloaded = f"{cls.fullname}.{name}", len(signatures) > 1
    functions = [nodes.FuncDef(name, [], nodes.Block([]), signature) for signature in signatures]
    for function, signature in zip(functions, signatures, strict=True):
        function.info, function._fullname, function.is_decorated = cls, fullname, is_overloaded
        function.arg_names, function.arg_kinds = signature.arg_names, signature.arg_kinds
        signature.definition = function
    method: nodes.FuncDef | nodes.OverloadedFuncDef = functions[0]
    if is_overloaded:
        method = nodes.OverloadedFuncDef([_overload(function) for function in functions])
        method.info, method._fullname, method.type = cls, fullname, types.Overloaded(signatures)
    cls.names[name] = nodes.SymbolTableNode(nodes.MDEF, method, plugin_generated=True)


def _overload(function: nodes.FuncDef) -> nodes.Decorator:
    variable = nodes.Var(function.name, function.type)
    variable.info, variable._fullname = function.info, function.fullname
    overload = nodes.Decorator(function, [], variable)
    overload.is_overload = True
    return overload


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
