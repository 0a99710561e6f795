"""Reads an `@group` or `@extend` into a `Definition`, or says what is wrong with it."""

from collections.abc import Callable
from keyword import iskeyword

from mypy import nodes, types

from .. import fullnames
from ..model import elements, lookup, syntax
from ..model.records import Definition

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
        raise Malformed(f'@group marks a classmethod; for the function "{name}", use @extend')
    if scope.info.is_protocol or scope.info.typeddict_type:
        kind = "Protocol" if scope.info.is_protocol else "TypedDict"
        raise Malformed(
            f'Group method "{name}" cannot stand in a {kind}, as the values of a {kind} '
            "need not inherit it; move it to a base class"
        )
    part = _running_part(function, fullnames.GROUP)
    names = [syntax.decorator_name(decorator) for decorator in part.original_decorators]
    opaque = [used for used in names if used not in _TRANSPARENT]
    if opaque[:2] != [fullnames.GROUP, "builtins.classmethod"] or fullnames.GROUP in opaque[1:]:
        raise Malformed(
            f'Group method "{name}" needs @group, then @classmethod, above any other decorator'
        )
    if name.startswith("__") and not name.endswith("__"):
        raise Malformed(f'Python renames the private method "{name}"; start it with one underscore')
    for written in syntax.parts(function):
        _check_parameters(written.func, f"def {name}(cls, items, ...)", 2)
    exposed, is_property = _options(syntax.uses(part, fullnames.GROUP)[0], name, False)
    return Definition(exposed, name, is_property, scope.info.fullname, module)


def extension_definitions(
    earlier: Earlier, module: str, function: syntax.Function, scope: syntax.Scope
) -> list[Definition]:
    name = function.name
    if not isinstance(scope, nodes.MypyFile):
        raise Malformed(
            f'Extension "{name}" must stand at the top level of a module, '
            "so that an import defines it; in a class, use @group"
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
    return [_extension(earlier, module, name, call) for call in calls]


def _extension(earlier: Earlier, module: str, name: str, call: nodes.Expression) -> Definition:
    owner = (
        syntax.named_class(call.args[0]) if isinstance(call, nodes.CallExpr) and call.args else None
    )
    if owner is None:
        raise Malformed("@extend takes the name of a class, as in @extend(Decimal)")
    if owner.is_newtype or owner.typeddict_type or elements.is_virtual(owner):
        raise Malformed(
            f'Cannot extend "{owner.name}", as its subtypes need not be its subclasses; '
            "extend each concrete class"
        )
    overrides = syntax.keyword(call, "overrides")
    if overrides is None:
        exposed, is_property = _options(call, name, False)
        return Definition(exposed, name, is_property, owner.fullname, module, True)
    target = overrides.fullname if isinstance(overrides, nodes.RefExpr) else ""
    others = [old for old in earlier(target) if old.owner != owner.fullname]
    above = next((old for old in others if lookup.passes_for(owner, old.owner)), None)
    if above is None:
        raise Malformed(
            f'overrides= takes a function that extends a base class of "{owner.name}", '
            "as in overrides=total"
        )
    exposed, is_property = _options(call, above.name, above.is_property)
    if exposed != above.name:
        raise Malformed(f'"{module}.{name}" must keep name="{above.name}" from "{above.label}"')
    return Definition(exposed, name, is_property, owner.fullname, module, True, target)


def _running_part(function: syntax.Function, decorator: str) -> nodes.Decorator:
    """Return the `def` whose decorator counts: the implementation, or in a stub an overload."""
    marked = [part for part in syntax.parts(function) if syntax.uses(part, decorator)]
    if isinstance(function, nodes.OverloadedFuncDef) and function.impl not in (None, *marked):
        raise Malformed(
            f'The implementation of "{function.name}" needs @{decorator.rpartition(".")[2]} '
            "too, as Python drops the overloads"
        )
    return marked[-1]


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
        raise Malformed(
            f'A group method cannot be named "{name}", as Python gives names that start with '
            'two underscores its own meaning; pass one like name="total"'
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
