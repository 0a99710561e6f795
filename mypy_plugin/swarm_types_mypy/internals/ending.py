"""How the plugin gets a turn when mypy has checked a module, though there is no hook for that.

The module gains a hidden function that reads a planted name. Its hook defers the function until
mypy's last pass, and so until every other part of the module has been checked.
"""

from mypy import nodes, types
from mypy.checker import TypeChecker
from mypy.plugin import AttributeContext

NAME = "_swarm-types-end"
"""Of the function, and of the attribute that it reads, which must be planted."""


def await_end(tree: nodes.MypyFile, function_type: types.Instance) -> None:
    """Add the function to `tree`, whose semantic analysis is over."""
    body = nodes.Block([nodes.ExpressionStmt(nodes.MemberExpr(nodes.StrExpr(""), NAME))])
    signature = types.CallableType([], [], [], types.NoneType(), function_type)
    function = nodes.FuncDef(NAME, [], body, signature)
    function._fullname = f"{tree.fullname}.{NAME}"
    function.set_line(0)
    # mypy finds the bodies to check among the statements or among the names, by its settings.
    tree.defs = [function, *_others(tree)]
    tree.names[NAME] = nodes.SymbolTableNode(
        nodes.GDEF, function, module_public=False, module_hidden=True, no_serialize=True
    )


def has_ended(ctx: AttributeContext) -> bool:
    """Tell the hook of `NAME` if this is the last pass. If not, it will be called again."""
    checker = ctx.api
    assert isinstance(checker, TypeChecker)
    is_daemon = checker.options.fine_grained_incremental
    if checker.pass_num < (1 if is_daemon else checker.last_pass):  # After an edit it stops at 1.
        function = checker.scope.top_level_function()
        assert isinstance(function, nodes.FuncDef)
        checker.defer_node(function, None)
        return False
    checker.tree.defs = _others(checker.tree)
    if not is_daemon:  # The daemon asks again for its messages.
        checker.tree.names.pop(NAME, None)
    return True


def _others(tree: nodes.MypyFile) -> list[nodes.Statement]:
    return [one for one in tree.defs if not (isinstance(one, nodes.FuncDef) and one.name == NAME)]
