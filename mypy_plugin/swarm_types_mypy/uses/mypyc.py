"""Support for mypyc, which compiles a module to C from mypy's syntax tree."""

from mypy import nodes

from ..internals.checker import Checker
from ..model import elements


def keep_subscripts(chk: Checker) -> None:
    """Keep the subscript in a call such as `SwarmList[Fish]()`.

    mypyc drops a subscript that mypy has marked as a type application, so the mark is removed.
    """
    for node, typ in chk.checked().items():
        if isinstance(node, nodes.CallExpr) and isinstance(node.callee, nodes.IndexExpr):
            made = elements.instance_of(typ)
            if made and elements.is_swarm(made):
                node.callee.analyzed = None
