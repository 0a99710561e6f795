"""Reads a group method or an extension into a `Definition`, or says what is wrong with it."""

from collections.abc import Callable
from keyword import iskeyword

from mypy import nodes, types

from .. import fullnames
from ..model import lookup, syntax
from ..model.quotes import Quotes
from ..model.records import CLASSMETHOD_MARKS, MARKS, Definition, short
from .extended import Unextendable, shape_in

_TRANSPARENT = {
    *types.OVERLOAD_NAMES,
    *types.FINAL_DECORATOR_NAMES,
    *types.OVERRIDE_DECORATOR_NAMES,
}
"""Decorators that leave what they decorate as it is."""

Earlier = Callable[[str], list[Definition]]
"""Takes the full name of an extension function, and gives its definitions recorded so far."""


class Malformed(Exception):
    """The definition would fail, or mean something else, at run time."""


def group_definition(module: str, function: syntax.Function, scope: syntax.Scope) -> Definition:
    name = function.name
    if not isinstance(scope, nodes.ClassDef):
        spelling = _spelling(_last_use(function, *MARKS))
        raise Malformed(f'{spelling} marks a method; for the function "{name}", use @extend')
    if scope.info.is_protocol or scope.info.typeddict_type:
        kind = "Protocol" if scope.info.is_protocol else "TypedDict"
        raise Malformed(
            f'Group method "{name}" cannot stand in a {kind}, as the values of a {kind} '
            f"need not inherit it; make it a function under @extend({scope.name})"
        )
    part = _running_part(function, *MARKS)
    for written in syntax.parts(function):
        _check_marks(written)
    (mark,) = syntax.uses(part, *MARKS)
    _check_order(part, mark)
    if name.startswith("__") and not name.endswith("__"):
        raise Malformed(f'Python renames the private method "{name}"; start it with one underscore')
    for written in syntax.parts(function):
        _check_parameters(written.func, f"def {name}(cls, items, ...)", 2)
    decorator = syntax.decorator_name(mark)
    exposed, is_property = _options(mark, name, decorator == fullnames.GROUP_PROPERTY)
    return Definition(exposed, name, is_property, scope.info.fullname, module, decorator)


def _check_marks(part: nodes.Decorator) -> None:
    """Refuse a second mark, and what `@groupmethod` and `@groupproperty` cannot be used with."""
    subject = f'Group method "{part.name}"'
    marks = syntax.uses(part, *MARKS)
    if len(marks) > 1:
        first, second = map(_spelling, marks[:2])
        has_options = any(isinstance(mark, nodes.CallExpr) for mark in marks)
        fix = "for options write @group(...), then @classmethod" if has_options else "remove one"
        raise Malformed(f"{subject} has two marks, {first} and {second}; {fix}")
    for mark in syntax.uses(part, *CLASSMETHOD_MARKS):
        spelling = _spelling(mark)
        if isinstance(mark, nodes.CallExpr):
            options = "name=..."
            if syntax.decorator_name(mark) == fullnames.GROUP_PROPERTY:
                options += ", property=True"
            raise Malformed(
                f"{spelling} takes no arguments; remove the parentheses, "
                f"or write @group({options}), then @classmethod"
            )
        if syntax.uses(part, "builtins.property"):
            raise Malformed(f"{subject} has {spelling} and @property; write only @groupproperty")
        if kinds := syntax.uses(part, "builtins.classmethod", "builtins.staticmethod"):
            extra = _spelling(kinds[0])
            raise Malformed(f"{subject} is a classmethod through {spelling}; remove {extra}")


def _check_order(part: nodes.Decorator, mark: nodes.Expression) -> None:
    """Refuse a decorator that stands above `mark`, or between `@group` and `@classmethod`."""
    decorator = syntax.decorator_name(mark)
    if decorator in CLASSMETHOD_MARKS:
        wanted, form = [decorator], _spelling(mark)
    else:
        wanted, form = [decorator, "builtins.classmethod"], "@group, then @classmethod,"
        if not (isinstance(mark, nodes.CallExpr) or part.func.is_class):
            form = f"@groupmethod, or else {form}"
    names = map(syntax.decorator_name, part.original_decorators)
    opaque = [name for name in names if name not in _TRANSPARENT]
    if opaque[: len(wanted)] != wanted:
        raise Malformed(f'Group method "{part.name}" needs {form} above any other decorator')


def extension_definitions(
    earlier: Earlier, quotes: Quotes, module: str, function: syntax.Function, scope: syntax.Scope
) -> list[Definition]:
    name = function.name
    if not isinstance(scope, nodes.MypyFile):
        raise Malformed(
            f'Extension "{name}" must stand at the top level of a module, '
            "so that an import defines it; in a class, use @groupmethod"
        )
    symbol = scope.names.get(name)
    if name == "_" or not (symbol and symbol.node is function):
        raise Malformed(f'Extension "{name}" needs a name of its own; rename it, and pass name=')
    part = _running_part(function, fullnames.EXTEND)
    if part.func.is_mypy_only:
        raise Malformed(f'Extension "{name}" never runs; move it out of "if TYPE_CHECKING"')
    calls = syntax.uses(part, fullnames.EXTEND)
    others = [
        decorator
        for decorator in part.original_decorators
        if syntax.decorator_name(decorator) not in _TRANSPARENT
    ]
    if others[: len(calls)] != calls:
        raise Malformed(f'Extension "{name}" needs @extend above any other decorator')
    for written in syntax.parts(function):
        _check_parameters(written.func, f"def {name}(items, ...)", 1)
    for call in calls:
        if isinstance(call, nodes.CallExpr) and any(map(quotes.is_string, call.args[:1])):
            raise Malformed("The argument of @extend has a string at run time; remove the quotes")
    return [_extension(earlier, module, name, call) for call in calls]


def _extension(earlier: Earlier, module: str, name: str, call: nodes.Expression) -> Definition:
    try:
        shape = shape_in(call)
    except Unextendable as problem:
        raise Malformed(str(problem)) from None
    overrides = syntax.keyword(call, "overrides")
    if shape.is_structural and overrides:
        raise Malformed(
            f'An extension of "{shape.label}" cannot have overrides=, which is for a class; '
            "write one @extend for each class, or give it a name of its own"
        )
    if shape.is_structural:
        exposed, is_property = _options(call, name, False)
        new = Definition(exposed, name, is_property, "builtins.object", module, fullnames.EXTEND)
        return new._replace(shape=shape.fullnames)
    (owner,) = filter(None, shape.members)
    if overrides is None:
        exposed, is_property = _options(call, name, False)
        return Definition(exposed, name, is_property, owner.fullname, module, fullnames.EXTEND)
    target = overrides.fullname if isinstance(overrides, nodes.RefExpr) else ""
    others = [old for old in earlier(target) if old.owner != owner.fullname]
    # Every class passes for the owner of a structural extension. `Overrides` checks that it fits.
    above = next((old for old in others if lookup.passes_for(owner, old.owner)), None)
    if above is None:
        raise Malformed(
            f'overrides= takes a function that extends a base class of "{owner.name}", '
            "or what that fits, as in overrides=total"
        )
    exposed, is_property = _options(call, above.name, above.is_property)
    if exposed != above.name:
        raise Malformed(f'"{module}.{name}" must keep name="{above.name}" from "{above.label}"')
    return Definition(exposed, name, is_property, owner.fullname, module, fullnames.EXTEND, target)


def _running_part(function: syntax.Function, *decorators: str) -> nodes.Decorator:
    """Return the `def` whose decorator counts: the implementation, or in a stub an overload."""
    marked = [part for part in syntax.parts(function) if syntax.uses(part, *decorators)]
    if isinstance(function, nodes.OverloadedFuncDef) and function.impl not in (None, *marked):
        spelling = _spelling(_last_use(function, *decorators))
        raise Malformed(
            f'The implementation of "{function.name}" needs {spelling} '
            "too, as Python drops the overloads"
        )
    return marked[-1]


def _last_use(function: syntax.Function, *decorators: str) -> nodes.Expression:
    return [use for part in syntax.parts(function) for use in syntax.uses(part, *decorators)][-1]


def _spelling(decorator: nodes.Expression) -> str:
    return f"@{short(syntax.decorator_name(decorator))}"


def _check_parameters(function: nodes.FuncDef, form: str, count: int) -> None:
    kinds = function.arg_kinds
    if sum(kind.is_positional() for kind in kinds) < count and nodes.ARG_STAR not in kinds:
        raise Malformed(
            f'Group method "{function.name}" has no parameter for its collection; write {form}'
        )


def _options(decorator: nodes.Expression, name: str, is_property: bool) -> tuple[str, bool]:
    """Return `name=` and `property=` of `decorator`, given their defaults."""
    if isinstance(decorator, nodes.CallExpr):
        if nodes.ARG_STAR2 in decorator.arg_kinds:
            raise Malformed("Write out name= and property=, so that mypy can read them")
        if (
            decorator.arg_names[:1] == [None]
            and syntax.decorator_name(decorator) == fullnames.GROUP
        ):
            raise Malformed('@group takes keywords only, as in @group(name="total")')
    name = exposed_name(decorator, name)
    if given := syntax.keyword(decorator, "property"):
        value = given.fullname if isinstance(given, nodes.NameExpr) else ""
        if value not in ("builtins.True", "builtins.False"):
            raise Malformed("property= takes True or False, written out")
        is_property = value == "builtins.True"
    if name.startswith("__"):
        takes_options = syntax.decorator_name(decorator) not in CLASSMETHOD_MARKS
        fix = 'pass one like name="total"' if takes_options else "rename it"
        raise Malformed(
            f'A group method cannot be named "{name}", as Python gives names that start with '
            f"two underscores its own meaning; {fix}"
        )
    return name, is_property


def exposed_name(decorator: nodes.Expression, default: str) -> str:
    given = syntax.keyword(decorator, "name")
    if given is None:
        return default
    name = given.value if isinstance(given, nodes.StrExpr) else ""
    if not name.isidentifier() or iskeyword(name):
        raise Malformed('name= takes an identifier in a string literal, as in name="total"')
    return name
