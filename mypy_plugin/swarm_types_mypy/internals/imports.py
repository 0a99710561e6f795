"""Corrects mypy's record of which imports run when their module is imported.

mypy's older parser misjudges two kinds: an import in a class body runs, and one in the `else` of
`if not TYPE_CHECKING` does not.
"""

from mypy import nodes
from mypy.options import Options
from mypy.reachability import MYPY_FALSE, infer_condition_value, mark_block_mypy_only


def correct(statement: nodes.Statement, scope: nodes.Node, options: Options) -> None:
    """Mark the imports in `statement` as the native parser does."""
    if isinstance(statement, nodes.ImportBase) and isinstance(scope, nodes.ClassDef):
        is_in_function = "@" in scope.info.fullname
        statement.is_top_level |= not is_in_function
    elif isinstance(statement, nodes.IfStmt) and statement.else_body:
        # Look for the `else` of `if not TYPE_CHECKING`. mypy stores an `elif` as an `if` inside the
        # `else`, so there is only one condition here.
        value = infer_condition_value(statement.expr[0], options)
        if value == MYPY_FALSE:
            mark_block_mypy_only(statement.else_body)
