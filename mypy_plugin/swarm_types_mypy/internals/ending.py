"""Calls the plugin when mypy has finished checking a module. mypy has no hook for that.

The module gains a hidden function that reads a planted name (see `planting.py`). The hook for that
name defers the function until mypy's last pass, and so until every other part of the module has
been checked.
"""

from mypy import nodes, types
from mypy.checker import DEFAULT_LAST_PASS, TypeChecker
from mypy.plugin import AttributeContext

NAME = "_swarm-types-end"
"""The name of the hidden function, and of the attribute that it reads, which must be planted."""


def await_end(tree: nodes.MypyFile, function_type: types.Instance) -> None:
    """Add the function to `tree`, whose semantic analysis is over."""
    body = nodes.Block([nodes.ExpressionStmt(nodes.MemberExpr(nodes.StrExpr(""), NAME))])
    signature = types.CallableType([], [], [], types.NoneType(), function_type)
    function = nodes.FuncDef(NAME, [], body, signature)
    function._fullname = f"{tree.fullname}.{NAME}"
    function.set_line(0)
    # Depending on its settings, mypy finds the functions to check either among the module's
    # statements or in its symbol table, so add the function to both.
    tree.defs = [function, *_others(tree)]
    tree.names[NAME] = nodes.SymbolTableNode(
        nodes.GDEF, function, module_public=False, module_hidden=True, no_serialize=True
    )


def has_ended(ctx: AttributeContext) -> bool:
    """Tell if this is mypy's last pass. If not, have mypy call the hook of `NAME` in the next."""
    checker = ctx.api
    assert isinstance(checker, TypeChecker)
    is_daemon = checker.options.fine_grained_incremental
    # The daemon checks an edited module in only two passes, which are numbered 0 and 1. When it
    # checks parts of another module again, it raises `last_pass`, and makes them all.
    is_edited = is_daemon and checker.last_pass == DEFAULT_LAST_PASS
    if checker.pass_num < (1 if is_edited else checker.last_pass):
        function = checker.scope.top_level_function()
        assert isinstance(function, nodes.FuncDef)
        checker.defer_node(function, None)
        return False
    checker.tree.defs = _others(checker.tree)
    # The daemon needs the symbol, as it checks the function again to renew its messages.
    if not is_daemon:
        checker.tree.names.pop(NAME, None)
    return True


def _others(tree: nodes.MypyFile) -> list[nodes.Statement]:
    return [one for one in tree.defs if not (isinstance(one, nodes.FuncDef) and one.name == NAME)]
