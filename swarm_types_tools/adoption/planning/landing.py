"""Whether a method means the same at the end of the element's class."""

import ast
import re
import symtable
from copy import deepcopy

from ..findings import Move, Unsafe
from ..program import Class, Source, syntax
from .context import Context

_SETTLED = ast.Constant | ast.Name | ast.Attribute | ast.UnaryOp | ast.unaryop | ast.expr_context
_LITERAL = ast.Tuple | ast.List | ast.Set | ast.Dict
"""A default value may be made of these. Any other expression may give another value later."""


def check(context: Context, move: Move, function: syntax.Def, owner: Class, target: Class) -> None:
    mentions, names = context.program.mentions, _globals(function)
    _check_text(function, owner.source, target.source)
    defaults = [one for one in syntax.defaults(function) if syntax.identifiers(one) - {"float"}]
    early = list(syntax.evaluated([*defaults, *function.decorator_list]))
    for node in early:
        if syntax.last_name(node) in mentions.replaced or not isinstance(node, _SETTLED | _LITERAL):
            raise Unsafe("a default value would be evaluated at another time")
    evaluated = {node.id for node in early if isinstance(node, ast.Name)}
    typed = set().union(*map(syntax.type_names, syntax.annotations(function).values()))
    for cls in owner, target:
        if found := (evaluated | typed) & cls.info.names.keys():
            raise Unsafe(f'its signature uses "{min(found)}", an attribute of "{cls.name}"')
    inner = [node.annotation for node in ast.walk(function) if isinstance(node, ast.AnnAssign)]
    own = {"__class__", *(parameter.name for parameter in owner.info.defn.type_args or ())}
    for name in sorted((running := names | evaluated).union(typed, *map(syntax.type_names, inner))):
        if name in own or owner.source.variables.meaning(name).endswith(".Self"):
            raise Unsafe(f'"{name}" would mean something else in the element class')
        is_imported = bring(context, move, name, target, must_run=name in running)
        is_ready = is_imported or target.source.variables.has(name, target.line)
        if name in evaluated and not (is_ready and owner.source.variables.has(name, owner.line)):
            raise Unsafe(f'"{name}" is not defined before "{target.name}"')


def bring(context: Context, move: Move, name: str, target: Class, must_run: bool = False) -> bool:
    """Let `target` see a variable of the method's module. Tell if that takes a new import."""
    source, mentions = move.routine.source, context.program.mentions
    here, there = source.variables, target.source.variables
    if here is there:
        return False
    if must_run and (place := mentions.mocked.get(name) or mentions.replaced.get(name)):
        raise Unsafe(f'{place} may replace "{name}" in {source.path} alone')
    # `import a.b` and `import a.c` both bind `a`, and load different modules.
    old, new = ({binding.imported for binding in v.bindings.get(name, ())} for v in (here, there))
    is_loaded = not any(re.fullmatch(r"import \w+\.[\w.]+", text) for text in old - new)
    is_same = is_loaded and here.meaning(name) == there.meaning(name)
    if is_same and (there.has(name) or not must_run):
        return False
    if not context.importer.carry(move, name, target, must_run):
        raise Unsafe(f'"{name}" cannot safely be imported in {target.source.path}')
    return True


def _check_text(function: syntax.Def, source: Source, target: Source) -> None:
    own, left_behind = syntax.positional(function)[0], source.tree.names.keys() - target.tree.names
    if own.annotation:
        raise Unsafe(f'it has an annotation for "{own.arg}"')
    if any(node.lineno != node.end_lineno for node in syntax.annotations(function).values()):
        raise Unsafe("an annotation of several lines may need quotes")
    for node in ast.walk(function):
        name = syntax.last_name(node) or getattr(node, "arg", None) or ""
        if name.startswith("__") and not name.endswith("__"):
            raise Unsafe(f'Python renames "{name}" after the class that it stands in')
        texts = [str(getattr(part, "value", "")) for part in getattr(node, "values", ())]
        if any(re.search(rf"\b{own.arg}\b.*=\s*$", one) for one in texts):
            raise Unsafe(f'an f-string may print the name "{own.arg}"')
        code = str(node.value).partition(">>> ")[2] if isinstance(node, ast.Constant) else ""
        lost = left_behind.intersection(re.findall(r"\w+", code))
        is_tied = lost or isinstance(node, ast.Global) or getattr(node, "level", None)
        if is_tied and source is not target:
            raise Unsafe("a doctest, `global` or relative import in it is tied to its module")


def _globals(function: syntax.Def) -> set[str]:
    """Return the globals that the body reads."""
    bare = deepcopy(function)  # Since Python 3.14, annotations have a scope that would count.
    bare.returns = None
    for node in ast.walk(bare.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    tables = symtable.symtable(ast.unparse(bare), function.name, "exec").get_children()
    for table in tables:
        tables += table.get_children()
    return {name.get_name() for table in tables for name in table.get_symbols() if name.is_global()}
