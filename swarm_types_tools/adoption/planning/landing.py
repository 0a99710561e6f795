"""Whether the text of a method means the same at the end of the element's class."""

import ast
import symtable
from collections.abc import Collection
from copy import deepcopy

from ..plan import Unsafe
from ..program import Class, Imported, Routine, Source, syntax
from ..program.variables import imports_in
from . import signatures
from .planner import Planner

_SETTLED = ast.Constant | ast.Name | ast.Attribute | ast.UnaryOp | ast.unaryop | ast.expr_context
_LITERAL = ast.Tuple | ast.List | ast.Set | ast.Dict
"""A default value may be made of these. Any other expression may give another value later."""


def land(
    planner: Planner, function: syntax.Def, owner: Class, target: Class, typed: Collection[str]
) -> None:
    """Give `target` the variables that `function` needs. Its annotations read `typed`."""
    _check_receiver(function)
    _check_private_names(function)
    if owner.source is not target.source:
        _check_ties(function, owner.source, target.source)
    early = _read_by_the_def_statement(planner, function)
    for cls in owner, target:
        if hidden := early.union(typed) & cls.info.names.keys():
            raise Unsafe(f'its signature uses "{min(hidden)}", an attribute of "{cls.name}"')

    running = early | _globals(function)
    inner = [node.annotation for node in ast.walk(function) if isinstance(node, ast.AnnAssign)]
    for name in sorted(running.union(typed, signatures.needed_names(inner))):
        if _is_bound_to_its_class(name, owner):
            raise Unsafe(f'"{name}" would mean something else in the element class')
        planner.importer.bring(name, owner.source, target, must_run=name in running)
    for name in sorted(early):
        was_ready = owner.source.variables.has(name, owner.line)
        if not (was_ready and planner.importer.is_ready(name, target)):
            raise Unsafe(f'"{name}" is not defined before "{target.name}"')


def needless_imports(method: Routine, target: Class) -> list[ast.ImportFrom]:
    """Return the imports by which `method` got around a cycle with the module that it goes to."""
    imports = [node for node in method.written.body if isinstance(node, ast.ImportFrom)]
    return [
        line
        for line in imports
        if all(_is_at_hand(one, method, target) for one in imports_in(line))
    ]


def _is_at_hand(imported: Imported, method: Routine, target: Class) -> bool:
    is_from_there = method.source.absolute(imported).module == target.source.name
    bindings = [
        node for node in ast.walk(method.written) if syntax.bound_name(node) == imported.name
    ]
    is_only_binding = len(bindings) == 1 and not imported.alias
    return is_from_there and is_only_binding and target.source.variables.has(imported.name)


def _is_bound_to_its_class(name: str, owner: Class) -> bool:
    parameters = [parameter.name for parameter in owner.info.defn.type_args or ()]
    is_self = name == "Self" or owner.source.variables.meaning(name).endswith(".Self")
    return is_self or name == "__class__" or name in parameters


def _check_receiver(function: syntax.Def) -> None:
    receiver = syntax.positional(function)[0]
    if receiver.annotation:
        raise Unsafe(f'it has an annotation for "{receiver.arg}"')
    for node in syntax.walk(*function.body):
        if isinstance(node, ast.arg) and node.arg == receiver.arg:
            raise Unsafe(f'a function inside it has its own "{receiver.arg}"')
        if isinstance(node, ast.JoinedStr) and _may_print(receiver.arg, node):
            raise Unsafe(f'an f-string may print the name "{receiver.arg}"')


def _may_print(name: str, string: ast.JoinedStr) -> bool:
    """Python parses `f"{self=}"` as if it were `f"self={self!r}"`."""
    texts = [str(part.value) for part in string.values if isinstance(part, ast.Constant)]
    return any(text.rstrip().endswith("=") and name in syntax.words_in(text) for text in texts)


def _check_private_names(function: syntax.Def) -> None:
    for node in ast.walk(function):
        name = node.arg if isinstance(node, ast.arg | ast.keyword) else syntax.last_name(node)
        if name and name.startswith("__") and not name.endswith("__"):
            raise Unsafe(f'Python renames "{name}" after the class that it stands in')


def _check_ties(function: syntax.Def, source: Source, target: Source) -> None:
    """Check that nothing in `function` depends on the module that it stands in."""
    left_behind = source.tree.names.keys() - target.tree.names.keys()
    for node in ast.walk(function):
        match node:
            case ast.Global():
                raise Unsafe("`global` ties it to its module")
            case ast.ImportFrom(level=level) if level and source.package != target.package:
                raise Unsafe("a relative import ties it to its package")
            case ast.Constant(str(text)):
                examples = text.partition(">>> ")[2]
                if left_behind.intersection(syntax.words_in(examples)):
                    raise Unsafe("a doctest ties it to its module")


def _read_by_the_def_statement(planner: Planner, function: syntax.Def) -> set[str]:
    """Return the variables in the defaults and decorators, which will run at another time."""
    # A value without variables, such as `60 * 60` or `float("inf")`, is always the same.
    values = [one for one in syntax.defaults(function) if syntax.identifiers(one) - {"float"}]
    for decorator in function.decorator_list:
        values.append(syntax.without_call(decorator))
        if isinstance(decorator, ast.Call):
            values += [*decorator.args, *(keyword.value for keyword in decorator.keywords)]
    replaced = planner.program.mentions.modules.replaced
    for node in syntax.walk(*values):
        if syntax.last_name(node) in replaced or not isinstance(node, _SETTLED | _LITERAL):
            raise Unsafe("a default value would be evaluated at another time")
    return syntax.identifiers(*values)


def _globals(function: syntax.Def) -> set[str]:
    """Return the globals that the body reads."""
    bare = deepcopy(function)  # Since Python 3.14, annotations have a scope that would count.
    bare.returns = None
    for parameter in syntax.parameters(bare):
        parameter.annotation = None
    tables = symtable.symtable(ast.unparse(bare), function.name, "exec").get_children()
    for table in tables:
        tables += table.get_children()
    return {name.get_name() for table in tables for name in table.get_symbols() if name.is_global()}
