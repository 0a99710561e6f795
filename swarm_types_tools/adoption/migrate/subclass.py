"""The rules for a list subclass as a whole: whether it can become a swarm, and which kind."""

import ast
from collections.abc import Iterator
from itertools import filterfalse

from . import methods, receiver, syntax
from .context import Context
from .moves import Import, Left, Move, Rebase, Unsafe, left
from .program import Class

_LISTS = "builtins.list", "typing.List"
_SWARM, _SWARM_LIST = "swarm_types.Swarm", "swarm_types.SwarmList"


def plan(context: Context, cls: Class) -> Iterator[Move | Left]:
    bases = [context.program.fullname(cls.module, base) for base in cls.node.bases]
    is_list = {*bases} & {*_LISTS, _SWARM_LIST}
    if not is_list or all(map(syntax.is_dunder, cls.methods)):
        return
    try:
        _check(context, cls, bases)
        item, element = _element(context, cls)
        rebase = _rebase(context, cls, bases, item, element)
    except Unsafe as reason:
        yield left(cls, None, reason)
        return
    origin = methods.Origin(cls, item, element, rebase, {})
    for name in filterfalse(syntax.is_dunder, _callees_first(cls)):
        try:
            yield methods.move(context, origin, name)
        except Unsafe as reason:
            yield left(cls, name, reason)


def _callees_first(cls: Class) -> list[str]:
    """Order the methods so that each knows if those that it calls have moved."""
    seen, order = set(), []

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for callee in receiver.callees(cls, name):
                visit(callee)
            order.append(name)

    for name in cls.methods:
        visit(name)
    return order


def _check(context: Context, cls: Class, bases: list[str]) -> None:
    context.check_class(cls)
    if cls.node.decorator_list or cls.node.keywords:
        raise Unsafe("its decorator or metaclass may depend on its methods")
    if bases[0] not in (*_LISTS, _SWARM_LIST) or {*bases[1:]} - {_SWARM, "typing.Generic"}:
        raise Unsafe("its methods may override those of its other base")
    for heir in context.program.heirs(cls)[1:]:
        if sum(syntax.last_name(base) != "Generic" for base in heir.node.bases) > 1:
            raise Unsafe(f'another base of its subclass "{heir.name}" may hide a group method')
    if mocked := context.spellings(cls) & context.uses.specs.keys():
        raise Unsafe(f"the mock at {context.uses.specs[min(mocked)]} would lose the methods")


def _element(context: Context, cls: Class) -> tuple[ast.expr, Class]:
    base = cls.node.bases[0]
    if not isinstance(base, ast.Subscript):
        raise Unsafe("its base names no element class; write one, as in list[<element class>]")
    element = context.program.element_class(cls, base.slice)
    if element is None:
        item = ast.unparse(syntax.unquoted(base.slice))
        raise Unsafe(f'its element type "{item}" is not a class in the given paths')
    if element in context.program.relatives(cls):
        raise Unsafe("it is a list of its own kind")
    context.check_class(element)
    return base.slice, element


def _rebase(
    context: Context, cls: Class, bases: list[str], item: ast.expr, element: Class
) -> Rebase:
    imports: set[Import] = set()
    additions = []
    if {*bases} & {_SWARM, _SWARM_LIST}:
        base, keeps_list = None, _SWARM in bases
    else:
        keeps_list = any(map(_changes_list, context.program.heirs(cls)))
        base = context.importer.spell(cls, _SWARM if keeps_list else _SWARM_LIST, imports)
        additions += [] if keeps_list else ["__repr__ = list.__repr__"]
    is_generic = not context.program.named_class(cls.module, item)
    if is_generic and "__slots__" in cls.members:
        raise Unsafe("its __slots__ leave no room for an element type")
    if (is_generic or isinstance(item, ast.Constant)) and "__element_type__" not in cls.members:
        body = "\n    ".join(_late_lookup(context, cls, element))
        additions.append(f"@classmethod\ndef __element_type__(cls) -> type:\n    {body}")
    return Rebase(base, keeps_list, additions, imports)


def _changes_list(cls: Class) -> bool:
    """Tell if a slice or a copy would act differently as a `cls`, as a `SwarmList` makes it."""
    special = {name for name in cls.members if syntax.is_dunder(name) or hasattr(list, name)}
    match cls.methods.get("__getstate__"):
        case [ast.FunctionDef(body=[ast.Raise()])]:
            special.remove("__getstate__")
    if (parts := cls.methods.get("__getitem__")) and _wraps_slices(parts[-1]):
        special.remove("__getitem__")
    return bool(special - {"__init__"})


def _wraps_slices(getitem: syntax.Function) -> bool:
    """Tell if a `__getitem__` singles out slices, and hands each index to the list as it is."""
    index = next((each.arg for each in syntax.positional(getitem)[1:]), None)
    for node in ast.walk(getitem):
        match node:
            case ast.Call(ast.Attribute(attr="__getitem__"), [*_, given]):
                if ast.unparse(given) != index:
                    return False
            case ast.Name(name, ast.Store()) if name == index:
                return False
    return "slice" in syntax.identifiers(getitem)


def _late_lookup(context: Context, cls: Class, element: Class) -> list[str]:
    """Return the statements by which `cls` finds `element` when a group method is called."""
    module = cls.module
    for name, bindings in module.bindings.items():
        if module.has(name) and context.program.named_class(module, ast.Name(name)) is element:
            _check_unused(cls, element, before=bindings[-1].line)
            return [f"return {name}"]
    # An import under TYPE_CHECKING would close a cycle if it ran there, but not in a call.
    for node in syntax.evaluated(module.tree.body):
        if not isinstance(node, ast.ImportFrom):
            continue
        for alias in node.names:
            name = alias.asname or alias.name
            if context.program.named_class(module, ast.Name(name)) is element:
                statement = ast.ImportFrom(node.module, [alias], node.level)
                return [f"{ast.unparse(statement)}\n", f"return {name}"]
    raise Unsafe(f'{module.path} does not import "{element.name}" by name')


def _check_unused(cls: Class, element: Class, before: int) -> None:
    """Check that no code of the module can call a method of `cls` before a line."""
    module = cls.module
    early = [each for each in module.tree.body if cls.node.lineno < each.lineno <= before]
    early += [inner for each in early if isinstance(each, ast.ClassDef) for inner in each.body]
    for node in syntax.evaluated(early):
        callee = syntax.last_name(node.func) if isinstance(node, ast.Call) else ""
        if callee in module.bindings and module.origin(callee) == f"{module.name}.{callee}":
            raise Unsafe(f'"{callee}" runs before "{element.name}" exists, and may use it')
