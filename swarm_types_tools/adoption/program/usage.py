"""What the body of a function does with a collection."""

import ast
from enum import Enum, auto

from . import syntax

_LAZY_BUILTINS = {"enumerate", "filter", "iter", "map", "zip"}
_LOOPING_BUILTINS = {
    *_LAZY_BUILTINS,
    *("all", "any", "frozenset", "list", "max", "min", "set", "sorted", "sum", "tuple"),
}


class Use(Enum):
    LOOPS = auto()  # Goes through its elements, which any collection allows.
    MEASURES = auto()  # Asks for its length, or whether it is empty, which any allows too.
    INDEXES = auto()  # Reads one element by its position, or reverses it.
    OPERATES = auto()  # Slices it, changes it, or calls one of its methods.
    DELEGATES = auto()  # Passes it as the first argument of a function.
    HANDS_OVER = auto()  # Stores it, returns it, or passes it in another way.
    REBINDS = auto()


class Body:
    def __init__(self, function: syntax.Def) -> None:
        self.parents: dict[ast.AST, ast.AST] = {}
        for statement in function.body:
            self.parents |= syntax.parents(statement)

    def mentions(self, name: str) -> list[ast.Name]:
        return [node for node in self.parents if isinstance(node, ast.Name) and node.id == name]

    def uses(self, name: str) -> set[Use]:
        """Return what the body does with a variable, also under a second name."""
        found = self.mentions(name)
        for mention in self.mentions(name):
            match self.parents[mention]:
                case ast.Assign([ast.Name(alias)], value) if value is mention:
                    found += self.mentions(alias)
        return {self.use(mention) for mention in found}

    def use(self, node: ast.expr) -> Use:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return Use.REBINDS
        parent = self.parents[node]
        if _loops_over(parent, node):
            return Use.LOOPS
        if _measures(parent, node):
            return Use.MEASURES
        match parent:
            case ast.Subscript(slice=ast.Slice()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                return Use.OPERATES
            case ast.Subscript() | ast.Call(ast.Name("reversed")):
                return Use.INDEXES
            case ast.Attribute() | ast.BinOp() | ast.Match():
                return Use.OPERATES
            case ast.Call(callee, [first, *_]) if first is node and _is_function(callee):
                return Use.DELEGATES
        return Use.HANDS_OVER

    def call_of(self, callee: ast.expr) -> ast.Call | None:
        parent = self.parents[callee]
        return parent if isinstance(parent, ast.Call) and parent.func is callee else None

    def keeps_an_iterator(self, collection: ast.expr) -> bool:
        """Tell if an iterator over `collection` is stored or returned, and not used up at once."""
        parent = self.parents[collection]
        match parent:
            case ast.comprehension() if isinstance(made := self.parents[parent], ast.GeneratorExp):
                iterator: ast.expr = made
            case ast.Call(ast.Name(name)) if name in _LAZY_BUILTINS:
                iterator = parent
            case _:
                return False
        is_used = self.use(iterator) is Use.LOOPS or isinstance(self.parents[iterator], ast.Call)
        return not is_used or self.keeps_an_iterator(iterator)

    def may_repeat(self, node: ast.AST) -> bool:
        """Tell if `node` may run more than once in one call of the function."""
        while parent := self.parents.get(node):
            if _repeats(parent, node):
                return True
            node = parent
        return False


def _repeats(parent: ast.AST, child: ast.AST) -> bool:
    match parent:
        case ast.While() | ast.Lambda() | ast.FunctionDef() | ast.AsyncFunctionDef():
            return True
        case ast.For(iter=source) | ast.AsyncFor(iter=source) | ast.comprehension(iter=source):
            return child is not source
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return child is not parent.generators[0]
    return False


def _loops_over(parent: ast.AST, node: ast.expr) -> bool:
    match parent:
        case ast.For(iter=source) | ast.comprehension(iter=source):
            return source is node
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[source]):
            return source is node
        case ast.Starred() | ast.YieldFrom() | ast.Assign([ast.Tuple() | ast.List()]):
            return True
        case ast.Call(ast.Name("max" | "min"), [_, _, *_]):  # It compares its arguments.
            return False
        case ast.Call(ast.Name("sum"), [source, _]):  # The second is the start.
            return source is node
        case ast.Call(ast.Name(name)):
            return name in _LOOPING_BUILTINS
    return False


def _measures(parent: ast.AST, node: ast.expr) -> bool:
    match parent:
        case ast.Call(ast.Name("len" | "bool")) | ast.UnaryOp(ast.Not()):
            return True
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Assert(test):
            return test is node
    return False


def _is_function(callee: ast.expr) -> bool:
    """Tell by its spelling if `callee` is neither a class nor a method of another object."""
    match syntax.dotted_name(callee):
        case [name]:
            return name != "isinstance" and not _names_a_class(name)
        case [owner, name]:
            return _names_a_class(owner) and not _names_a_class(name)
    return False


def _names_a_class(name: str) -> bool:
    return name == "cls" or name.lstrip("_")[:1].isupper()
