"""Support for mypyc, which compiles a module to C from mypy's syntax tree."""

from mypy import nodes

from .. import fullnames
from ..definitions.slices import REBUILDING
from ..internals.aliases import as_written
from ..internals.checker import Checker
from ..internals.symbols import add_class_variable
from ..model import elements, syntax


def keep_subscripts(chk: Checker) -> None:
    """Keep the subscript in a call such as `SwarmList[Fish]()`.

    mypyc drops a subscript that mypy has marked as a type application, so the mark is removed.
    """
    for node, typ in chk.checked().items():
        if isinstance(node, nodes.CallExpr) and isinstance(node.callee, nodes.IndexExpr):
            made = elements.instance_of(typ)
            if made and elements.is_swarm(made):
                node.callee.analyzed = None


def keep_marks(chk: Checker) -> None:
    """Have mypyc call `@groupmethod` and `@groupproperty`, by the names that the module uses.

    It cannot compile the cast that `internals.aliases` has put around them.
    """
    for statement, _ in syntax.statements(chk.tree):
        if isinstance(statement, syntax.Function):
            for part in syntax.parts(statement):
                part.decorators = [as_written(decorator) for decorator in part.decorators]


def hide_added_methods(chk: Checker) -> None:
    """Turn the methods that `definitions.slices` has added into variables of the same type.

    mypyc would try to compile them, and they have no body.
    """
    for statement, _ in syntax.statements(chk.tree):
        if isinstance(statement, nodes.ClassDef) and statement.info.has_base(fullnames.LAZY_SWARM):
            for name, symbol in statement.info.names.items():
                if symbol.plugin_generated and name in REBUILDING:
                    add_class_variable(statement.info, name, symbol.type)
