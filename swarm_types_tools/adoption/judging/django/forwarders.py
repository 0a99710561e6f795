"""The methods of a manager that only pass a call on to its query set."""

import ast

from ...program import Routine, syntax


def is_forwarder(method: Routine) -> bool:
    """Tell if `method` is just `return self.get_queryset().method(...)`, with its own arguments."""
    match syntax.returned(method.written):
        case ast.Call(ast.Attribute(ast.Call(start, [], []), method.name)) as call:
            is_on_all_rows = syntax.dotted_name(start) == ["self", "get_queryset"]
            return is_on_all_rows and not method.decorators and _passes_all(method.written, call)
    return False


def takes_the_same(forwarder: Routine, callee: Routine) -> bool:
    """Tell if each call that `forwarder` accepts would mean the same to `callee`."""
    if len(forwarder.positional) == 1 and not forwarder.written.args.kwonlyargs:
        return True  # It has no names or defaults of its own.
    # In another module, a default that is spelled the same may have another value.
    variables = syntax.identifiers(*syntax.defaults(callee.written))
    if variables and forwarder.source is not callee.source:
        return False
    return _shape(forwarder.written) == _shape(callee.written)


def _passes_all(function: syntax.Def, call: ast.Call) -> bool:
    """Tell if `call` passes each parameter of `function` in its own place or under its own name."""
    passed = [ast.unparse(argument) for argument in call.args]
    for keyword in call.keywords:
        is_own_name = syntax.dotted_name(keyword.value) == [keyword.arg]
        passed.append(str(keyword.arg) if is_own_name else ast.unparse(keyword))
    return passed == syntax.starred_names(function)[1:]


def _shape(function: syntax.Def) -> tuple[list[str], int, list[str]]:
    defaults = [ast.unparse(default) for default in syntax.defaults(function)]
    return syntax.starred_names(function), len(syntax.positional(function)), defaults
