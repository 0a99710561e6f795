"""Which imports run with their module. mypy's older parser misjudges two kinds of them."""

from mypy import nodes
from mypy.options import Options
from mypy.reachability import MYPY_FALSE, infer_condition_value, mark_block_mypy_only


def correct(statement: nodes.Statement, scope: nodes.Node, options: Options) -> None:
    """Mark the imports in `statement` as the native parser does."""
    if isinstance(statement, nodes.ImportBase) and isinstance(scope, nodes.ClassDef):
        is_in_function = "@" in scope.info.fullname
        statement.is_top_level |= not is_in_function
    elif isinstance(statement, nodes.IfStmt) and statement.else_body:
        # The `else` of `if not TYPE_CHECKING`. An `elif` is an `if` inside it.
        value = infer_condition_value(statement.expr[0], options)
        if value == MYPY_FALSE:
            mark_block_mypy_only(statement.else_body)
