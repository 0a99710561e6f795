"""What the body of a function does with a collection."""

import ast
import re
from enum import Enum, auto

from .syntax import Def

_LOOPING_BUILTINS = {"all", "any", "enumerate", "filter", "frozenset", "iter", "list", "map"}
_LOOPING_BUILTINS |= {"max", "min", "set", "sorted", "sum", "tuple", "zip"}


class Use(Enum):
    LOOPS = auto()  # Goes through its elements, which any collection allows.
    MEASURES = auto()  # Asks for its length, or whether it is empty, which any allows too.
    INDEXES = auto()  # Reads one element by its position, or reverses it.
    OPERATES = auto()  # Slices it, changes it, or calls one of its methods.
    DELEGATES = auto()  # Passes it as the first argument of a function.
    HANDS_OVER = auto()  # Stores it, returns it, or passes it in another way.
    REBINDS = auto()


class Body:
    def __init__(self, function: Def) -> None:
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def mentions(self, name: str) -> list[ast.Name]:
        return [node for node in self.parents if isinstance(node, ast.Name) and node.id == name]

    def uses(self, name: str) -> set[Use]:
        """Return what the body does with a variable, also under a second name."""
        found = self.mentions(name)
        for parent in [self.parents[mention] for mention in found]:
            match parent:
                case ast.Assign([ast.Name(alias)], ast.Name(value)) if value == name:
                    found += self.mentions(alias)
        return set(map(self.use, found))

    def use(self, node: ast.Name | ast.Attribute) -> Use:
        if not isinstance(node.ctx, ast.Load):
            return Use.REBINDS
        match self.parents[node]:
            case ast.For(iter=found) | ast.comprehension(iter=found) if found is node:
                return Use.LOOPS
            case ast.Starred() | ast.YieldFrom() | ast.Assign([ast.Tuple() | ast.List()]):
                return Use.LOOPS
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[found]) if found is node:
                return Use.LOOPS
            case ast.Call(ast.Name(name)) if name in _LOOPING_BUILTINS:
                return Use.LOOPS
            case ast.Call(ast.Name("len" | "bool")) | ast.UnaryOp(ast.Not()):
                return Use.MEASURES
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Assert(test):
                return Use.MEASURES if test is node else Use.HANDS_OVER
            case ast.Subscript(slice=ast.Slice()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                return Use.OPERATES
            case ast.Subscript() | ast.Call(ast.Name("reversed")):
                return Use.INDEXES
            case ast.Attribute() | ast.BinOp() | ast.Match():
                return Use.OPERATES
            case ast.Call(callee, [first, *_]) if first is node and _is_function(callee):
                return Use.DELEGATES
        return Use.HANDS_OVER


def _is_function(callee: ast.expr) -> bool:
    """Tell by its spelling if `callee` is neither a class nor a method of another object."""
    is_plain = re.fullmatch(r"((cls|_*[A-Z]\w*)\.)?_*[^\W_A-Z]\w*", text := ast.unparse(callee))
    return bool(is_plain) and text not in ("cls", "isinstance")
