"""Corrects mypy's record of which imports set a global when their module is imported.

One of mypy's two parsers counts an import in a class body, and the other one in the `else` of
`if not TYPE_CHECKING`.
"""

from mypy import nodes
from mypy.options import Options
from mypy.reachability import MYPY_FALSE, infer_condition_value, mark_block_mypy_only


def correct(
    tree: nodes.MypyFile, statement: nodes.Statement, scope: nodes.Node, options: Options
) -> None:
    """Mark the imports in `statement` that set no global."""
    if isinstance(statement, nodes.ImportBase) and isinstance(scope, nodes.ClassDef):
        # The native parser lists copies of the statements.
        for listed in tree.imports:
            listed.is_top_level &= listed.line != statement.line
    elif isinstance(statement, nodes.IfStmt) and statement.else_body:
        # Look for the `else` of `if not TYPE_CHECKING`. mypy stores an `elif` as an `if` inside the
        # `else`, so there is only one condition here.
        value = infer_condition_value(statement.expr[0], options)
        if value == MYPY_FALSE:
            mark_block_mypy_only(statement.else_body)
