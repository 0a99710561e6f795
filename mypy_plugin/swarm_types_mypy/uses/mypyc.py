"""mypyc, which compiles a module to C from mypy's syntax tree."""

from mypy import nodes

from ..internals.checker import Checker
from ..model import elements


def keep_subscripts(chk: Checker) -> None:
    """Have mypyc evaluate `SwarmList[Fish]` in a call. It drops what it takes for a type."""
    for node, typ in chk.checked().items():
        if isinstance(node, nodes.CallExpr) and isinstance(node.callee, nodes.IndexExpr):
            made = elements.instance_of(typ)
            if made and elements.is_swarm(made):
                node.callee.analyzed = None
