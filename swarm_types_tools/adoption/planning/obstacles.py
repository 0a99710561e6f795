"""The checks that every kind of move shares. Each raises `Unsafe` if it fails."""

import ast

from mypy import nodes

from swarm_types_mypy.model.syntax import decorator_name

from ..judging.constraints import CARRIED
from ..plan import Unsafe
from ..program import Class, Program, Routine, syntax

_KEEPING_DECORATORS = {
    *("dataclass", "final", "total_ordering", "unique"),
    *("define", "frozen", "mutable", "s"),
}
"""The class decorators of the standard library and of attrs that leave other methods alone."""


def editable(program: Program, info: nodes.TypeInfo) -> Class:
    """Return a class whose methods are about to change."""
    cls = program.classes.get(info)
    if cls is None:
        raise Unsafe(f'"{info.name}" is not in the given paths')
    check_place(program, cls)
    check_making(program, info)
    return cls


def is_editable(program: Program, cls: Class) -> bool:
    try:
        editable(program, cls.info)
    except Unsafe:
        return False
    return True


def check_place(program: Program, place: Class | Routine) -> None:
    """Check that the name of a class or function always means this one definition."""
    source = place.source
    if twin := program.twins.get(source.path):
        raise Unsafe(f"{twin} has the same module name as {source.path}; pass only one")
    definitions = len(place.parts) if isinstance(place, Routine) else 1
    is_bound_again = len(source.variables.bindings(place.name)) > definitions
    if is_bound_again or place.written not in source.module.body:
        raise Unsafe(f'"{place.name}" must be defined once, at the top level of its module')


def check_making(program: Program, cls: nodes.TypeInfo) -> None:
    """Check that nothing replaces a class as it is made, or goes through its methods."""
    if not all(keeps_the_class(program, decorator) for decorator in cls.defn.decorators):
        raise Unsafe(f'a decorator of "{cls.name}" may replace it, or wrap its methods')
    hooked = [base.module_name for base in cls.mro if "__init_subclass__" in base.names]
    has_own_metaclass = cls.metaclass_type and cls.metaclass_type.type in program.classes
    if has_own_metaclass or any(_lists_attributes(program, module) for module in hooked):
        raise Unsafe(f'a metaclass or __init_subclass__ of "{cls.name}" may read its methods')
    mocked = program.mentions.mocks.words
    if "modules" in mocked and (place := mocked.get(cls.module_name.rpartition(".")[2])):
        raise Unsafe(f'{place} may replace the module of "{cls.name}" with a mock')


def keeps_the_class(program: Program, decorator: nodes.Expression) -> bool:
    """One of the project's own must declare a class as its result, and list no attributes."""
    module, _, name = decorator_name(decorator).rpartition(".")
    if name in _KEEPING_DECORATORS:
        return True
    source = program.sources.get(module)
    if source is None or _lists_attributes(program, module):
        return False
    parts = [
        part for function in source.functions if function.name == name for part in function.parts
    ]
    results = [part.returns for part in parts if part.returns]
    return not syntax.words(*results).isdisjoint({"type", "Type"})


def _lists_attributes(program: Program, module: str) -> bool:
    source = program.sources.get(module)
    for node in ast.walk(source.module) if source else ():
        match node:
            case ast.Call(callee) if syntax.last_name(callee) in ("vars", "dir", "getmembers"):
                return True
            case ast.Attribute(attr="__dict__"):
                return True
    return False


def check_method(method: Routine) -> None:
    """Check that `method` works under a new decorator and with a new first parameter."""
    if others := method.decorators - CARRIED:
        raise Unsafe(f"@{min(others)} may not work on a group method")
    for node in ast.walk(method.written):
        match node:
            case ast.Call(ast.Name("eval" | "exec" | "locals" as name)):
                raise Unsafe(f"{name}() would see other variables")
            case ast.Call(ast.Name("vars"), []):
                raise Unsafe("vars() would see other variables")


def check_name(program: Program, cls: Class, name: str, definitions: list[ast.stmt]) -> None:
    """Check that nothing but calls depends on the attribute that `definitions` give `cls`."""
    if name.startswith("__"):
        raise Unsafe("Python renames a method that starts with two underscores")
    others = [line for line in cls.written.body if line not in definitions]
    for node in syntax.evaluated(others):
        if name == (node.id if isinstance(node, ast.Name) else syntax.bound_name(node)):
            raise Unsafe(f"the class body uses it, on line {getattr(node, 'lineno', cls.line)}")
    if path := program.mentions.unparsed.get(name):
        raise Unsafe(f"{path} may use it, and cannot be parsed")
    if place := program.mentions.mocks.words.get(name):
        raise Unsafe(f"{place} may replace it with a mock")


def check_leaving(program: Program, cls: Class, name: str, definitions: list[ast.stmt]) -> None:
    """Check that only the instances of `cls` are asked for an attribute that it is to lose."""
    check_name(program, cls, name, definitions)
    if place := program.mentions.classes.taking(cls.name, name):
        raise Unsafe(f'{place} takes "{name}" from the class, or overrides it')
