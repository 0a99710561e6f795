"""mypy's nodes, where the plugin makes or completes one as mypy itself would."""

from mypy import fastparse, nodes, types
from mypy.options import Options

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
