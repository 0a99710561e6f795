"""How a collection subclass becomes a swarm: it gains the base `Swarm`, and keeps its others.

So its slices, its copies and its `repr` stay what they were.
"""

import ast

from mypy import nodes, types

from swarm_types_mypy import fullnames

from ..findings import Move, Unsafe
from ..judging.containers import is_collection, item_type
from ..program import Class, syntax
from .context import Context

_KNOWN_MODULES = "builtins", "collections", "abc", "typing", fullnames.PACKAGE
_LOOKUP = f"@classmethod\ndef {fullnames.LATE_ELEMENT_TYPE}(cls) -> type:"
_SIGNS_OF_PYDANTIC = {"arbitrary_types_allowed", "fastapi", "pydantic", "sqlmodel"}


def base_argument(cls: Class, element: nodes.TypeInfo) -> tuple[str, bool]:
    """Return the `X` for `Swarm[X]`, and whether that is the element class at run time."""
    if isinstance(item := item_type(cls.info), types.TypeVarType):
        return item.name, False
    name = cls.source.variables.spelling(element, cls.line)
    # A name such as `sea.Fish` may not exist yet in an import cycle, unless a base has it already.
    if name and ("." not in name or any(f"[{name}" in ast.unparse(b) for b in cls.written.bases)):
        return name, True
    return f'"{_variable_for(element, cls) or element.name}"', False


def rebase(context: Context, move: Move, cls: Class, element: Class) -> None:
    """Plan the changes to `cls` that `move` needs."""
    if not cls.info.has_base(fullnames.SWARM):
        _check(context, cls)
        _check_subscript(context, cls)
        context.gains.check_swarm(cls.info, move.element)
        argument, is_known = base_argument(cls, move.element)
        move.base = f"{context.importer.spell(move, 'swarm_types.Swarm', cls)}[{argument}]"
        move.late_lookup = "" if is_known else _late_lookup(context, cls, element)
    if move.late_lookup or cls.info.get(fullnames.LATE_ELEMENT_TYPE):
        _check_unused(move, cls, element)


def _check(context: Context, cls: Class) -> None:
    program, mentions, info = context.program, context.program.mentions, cls.info
    for base in sorted(program.relatives(info), key=lambda base: base.fullname):
        is_known = base.module_name.partition(".")[0] in _KNOWN_MODULES
        if base.fallback_to_any or not (is_known or base in program.classes):
            raise Unsafe(f'"{base.name}" has code from elsewhere, which may hide a group method')
        if not is_known and (base.defn.decorators or "__init_subclass__" in base.names):
            raise Unsafe(f'a decorator or __init_subclass__ of "{base.name}" may read its methods')
        if sum(is_collection(one.type) and one.type in program.classes for one in base.bases) > 1:
            raise Unsafe(f'"{base.name}" joins two collection classes, so two element classes')
    is_generic = any(other.type_vars for other in program.classes if other.name == cls.name)
    if not is_generic and (place := mentions.on_class(cls.name, "__class_getitem__")):
        raise Unsafe(f'{place} gives "{cls.name}" a subscript, which a swarm would refuse')
    has_pydantic = "pydantic" in program.modules or mentions.words & _SIGNS_OF_PYDANTIC
    for name in mentions.spellings(cls.name):
        if place := mentions.mocked.get(name):
            raise Unsafe(f'{place} may mock "{name}", and the mock would lose the methods')
        if (place := mentions.fields.get(name)) and has_pydantic:
            raise Unsafe(f"pydantic may read the annotation at {place}, and would convert a swarm")


def _check_subscript(context: Context, cls: Class) -> None:
    """A generic class of swarms makes instances of a subclass, which some code can tell apart."""
    program = context.program
    if not cls.info.is_generic():
        return
    fixed = {one.name for one in program.relatives(cls.info) if not one.is_generic()}
    for name in program.mentions.spellings(cls.name):
        if name not in fixed and (place := program.mentions.exact.get(name)):
            raise Unsafe(f'{place} needs exactly "{name}", and a subscript would make a subclass')


def _variable_for(element: nodes.TypeInfo, cls: Class) -> str:
    return next((name for name, one in cls.source.tree.names.items() if one.node is element), "")


def _late_lookup(context: Context, cls: Class, element: Class) -> str:
    """Return the method by which `cls` finds its element class at a group call."""
    name = _variable_for(element.info, cls)
    if place := context.program.mentions.mocked.get(name):
        raise Unsafe(f'{place} may mock "{name}", on which the method would be looked up')
    if cls.source.variables.has(name):
        return f"{_LOOKUP}\n    return {name}"
    # An import under TYPE_CHECKING closes no cycle in a call. But it would run a script again.
    is_script = "." not in element.info.module_name or "__main__" in element.source.text
    if (binding := cls.source.variables.only(name)) and binding.imported and not is_script:
        return f"{_LOOKUP}\n    {binding.imported}\n\n    return {name}"
    raise Unsafe(f'{cls.source.path} does not always import "{element.name}" by name at run time')


def _check_unused(move: Move, cls: Class, element: Class) -> None:
    """Check that nothing can call the method while the element class is still being imported."""
    lines = [(one, line) for one in {cls.source, element.source} for line in one.module.body]
    early = [s for file, s in lines if file is not element.source or s.lineno <= element.line]
    early += [inner for line in early if isinstance(line, ast.ClassDef) for inner in line.body]
    running = {n for n in syntax.evaluated(early) if type(n) in (ast.Call, ast.Attribute)}
    # A call of a class may run any of its methods.
    waiting = {n for _, line in lines for n in ast.walk(line) if isinstance(n, ast.stmt)}
    while running:
        read = set().union(*map(syntax.attributes, running))
        if read & {move.name, *move.aliases}:
            raise Unsafe(f'it may be called during the import, before "{element.name}" exists')
        names = read | syntax.identifiers(*running)  # A bare name is never a method.
        running = {n for n in waiting if syntax.bound_name(n) in (read if n.col_offset else names)}
        waiting -= running
