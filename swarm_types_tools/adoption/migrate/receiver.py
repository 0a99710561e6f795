"""What a method of a list subclass does with `self`, and so which container it needs."""

import ast
import re
from collections.abc import Collection, Mapping
from enum import IntEnum

from . import syntax
from .moves import Unsafe
from .program import Class

_ITERATING = {
    *("all", "any", "bool", "enumerate", "filter", "frozenset", "iter", "len", "list", "map"),
    *("max", "min", "set", "sorted", "sum", "tuple", "zip"),
}


class Need(IntEnum):
    """Each kind of container serves those before it."""

    COLLECTION = 0
    SEQUENCE = 1
    LIST = 2
    SUBCLASS = 3


def need(cls: Class, function: syntax.Function, moved: Mapping[str, Need]) -> Need:
    """Return what `function` needs, given what the methods that have moved before it need."""
    name = syntax.positional(function)[0].arg
    needs = [
        _need(cls, parent, node, moved)
        for parent in ast.walk(function)
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Name) and node.id == name
    ]
    return max(needs, default=Need.COLLECTION)


def _need(cls: Class, parent: ast.AST, node: ast.Name, moved: Mapping[str, Need]) -> Need:
    match parent:
        case ast.For() | ast.comprehension() | ast.Starred() | ast.YieldFrom():
            return Need.COLLECTION
        case ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
            return Need.COLLECTION
        case ast.IfExp(test) | ast.Compare(_, [ast.In() | ast.NotIn()], [test]) if test is node:
            return Need.COLLECTION
        case ast.Call(ast.Name(name)) if cls.module.origin(name) == f"builtins.{name}":
            if name == "reversed":
                return Need.SEQUENCE
            return Need.COLLECTION if name in _ITERATING else Need.SUBCLASS
        case ast.Subscript(slice=ast.Slice()):
            return Need.SUBCLASS if "__getitem__" in cls.members else Need.LIST
        case ast.Subscript():
            return Need.SEQUENCE if isinstance(parent.ctx, ast.Load) else Need.LIST
        case ast.Attribute(attr=name) if name != "__class__":
            is_inherited = hasattr(list, name) and name not in cls.members
            return Need.LIST if is_inherited else moved.get(cls.method_name(name), Need.SUBCLASS)
    return Need.SUBCLASS


def callees(cls: Class, name: str) -> list[str]:
    """Return the methods of `cls` that the method `name` uses on `self`."""
    used = (cls.method_name(each.attr) for each in _attributes(cls.methods[name][-1]))
    return [each for each in used if each in cls.methods]


def check_stateless(cls: Class, name: str, groups: Collection[str]) -> None:
    """Check that neither the method nor one that it calls uses data other than the elements."""
    behaviour = {*dir(list), *cls.methods, *cls.aliases, *groups}
    reached = [name]
    for method in reached:
        for attribute in _attributes(cls.methods[method][-1]):
            if not (isinstance(attribute.ctx, ast.Load) and attribute.attr in behaviour):
                through = "" if method == name else f', through "{method}"'
                raise Unsafe(f'it uses the list\'s state "{attribute.attr}"{through}')
        reached += (each for each in callees(cls, method) if each not in reached)


def _attributes(function: syntax.Function) -> list[ast.Attribute]:
    names = [each.arg for each in syntax.positional(function)[:1]]
    return [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in names
    ]


def check_renamable(function: syntax.Function) -> None:
    """Check that the body means the same in another class, with another name for `self`."""
    parameters = syntax.positional(function)
    if not parameters or parameters[0].annotation:
        raise Unsafe("it has no plain self parameter")
    own = parameters[0]
    names = syntax.identifiers(function)
    if found := names & {"super", "__class__"}:
        raise Unsafe(f"{min(found)} would mean the element class")
    if found := names & {"locals", "vars", "eval", "exec"}:
        raise Unsafe(f"{min(found)}() would see other variables")
    for node in ast.walk(function):
        name = getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "arg", "")
        if syntax.is_mangled(name or ""):
            raise Unsafe(f'Python renames "{name}" after the class that it stands in')
        is_parameter = isinstance(node, ast.arg) and node is not own and node.arg == own.arg
        is_declared = isinstance(node, ast.Nonlocal | ast.Global) and own.arg in node.names
        if is_parameter or is_declared or syntax.bound_name(node) == own.arg:
            raise Unsafe(f'it binds "{own.arg}" again')
        texts = syntax.strings(node) if isinstance(node, ast.JoinedStr) else ()
        if any(re.search(rf"\b{own.arg}\b.*=\s*$", text) for text in texts):
            raise Unsafe(f'an f-string prints the name "{own.arg}"')
