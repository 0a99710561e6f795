"""Static helpers, classmethods and functions that take a collection first."""

from collections.abc import Iterator

from mypy import nodes, types

from .constraints import Constraints
from .containers import element_class
from .findings import Code, Finding, Move
from .forms import Forms
from .program import Def, Function, Program, Source, defs
from .spelling import spelling
from .subject import is_subject
from .usage import positional


def find(
    program: Program, source: Source, constraints: Constraints, forms: Forms
) -> Iterator[Finding]:
    for function, scope in source.statements:
        # A nested function may need the variables around it.
        if not isinstance(function, Function) or isinstance(scope, nodes.FuncDef):
            continue
        cls = scope.info if isinstance(scope, nodes.ClassDef) else None
        written, running = source.written(function), defs(function)[-1]
        if not written or (cls is not None and not (running.is_static or running.is_class)):
            continue
        element = _element(program, function)
        code = Code.FUNCTION if cls is None else Code.STATIC_HELPER
        if (
            element is None
            or not is_subject(program, running, written, element)
            or constraints.has_fixed_signature(function, cls)
            or constraints.is_callback(function)
            or (cls is not None and cls is not element and constraints.must_stay(function, cls))
            or source.is_silenced(code, written.lineno)
        ):
            continue
        move, advice = _suggest(source, forms, running, written, element)
        if cls is element and constraints.is_called_on_instance(function):
            advice += ", and call it on the class, not on one element"
        name = function.name if cls is None else f"{cls.name}.{function.name}"
        kind = "Function" if cls is None else "Classmethod" if running.is_class else "Static helper"
        message = f'{kind} "{name}" takes a collection of "{element.name}"; {advice}'
        yield Finding(source.path, move.line, code, name, element.fullname, message, [move])


def _element(program: Program, function: Function) -> nodes.TypeInfo | None:
    """Return the element class of the first parameter, if every overload requires the same."""
    found = set()
    for each in defs(function):
        first = int(each.is_class)
        is_required = each.arg_kinds[first : first + 1] == [nodes.ARG_POS]
        if not (is_required and isinstance(each.type, types.CallableType)):
            return None
        found.add(element_class(program, each.type.arg_types[first]))
    return found.pop() if len(found) == 1 else None


def _suggest(
    source: Source, forms: Forms, function: nodes.FuncDef, written: Def, element: nodes.TypeInfo
) -> tuple[Move, str]:
    """Prefer the form that leaves the code in its module, where the names that it needs are."""
    is_method, first = bool(function.info), int(function.is_class)
    is_beside = is_method and element.module_name == source.tree.fullname
    if not is_beside and (spelled := spelling(source, element, written.lineno)):
        move = forms.extension(written, element, spelled)
        return move, f"{'make it a function, and ' * is_method}write {move.form} above it"
    is_in_place, receiver = function.info is element, positional(written)[first].arg
    move = forms.method(written, element, receiver, skipped=first + 1, is_in_place=is_in_place)
    verb = "write it" if is_in_place else f'move it to "{element.name}"'
    return move, f"{verb} as {move.form}"
