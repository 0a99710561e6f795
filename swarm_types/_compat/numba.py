"""Numba compiles a function's bytecode, and refuses one whose attribute reads are rewritten."""

import ast

_DECORATORS = frozenset(
    {"cfunc", "guvectorize", "jit", "jitclass", "njit", "register_jitable", "stencil", "vectorize"}
)


def compiles(node: ast.AST) -> bool:
    """Tell if `node` defines a function or class under a decorator with a name of Numba's.

    Only the name can tell, as the same cell may be the one that imports the decorator.
    """
    return any(_name(one) in _DECORATORS for one in getattr(node, "decorator_list", ()))


def _name(decorator: ast.expr) -> str | None:
    match decorator:
        case ast.Call(func=called):
            return _name(called)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return None
