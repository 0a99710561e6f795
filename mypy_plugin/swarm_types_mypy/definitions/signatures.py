"""The checks of a definition that need types: of its collection parameter, and of overrides."""

from itertools import chain

from mypy import nodes, types
from mypy.plugin import FunctionContext, MethodContext
from mypy.subtypes import is_subtype

from .. import codes, fullnames
from ..internals.checker import Checker
from ..model import binding, elements, structure, syntax
from ..model.records import Definition
from ..model.registry import Registry
from ..model.scope import imports_of
from ..model.structure import Shape
from . import hidden
from .extended import Unextendable, shape_in
from .overlaps import Overlaps
from .overrides import Overrides

Context = FunctionContext | MethodContext


def check_group(registry: Registry, ctx: Context) -> types.Type:
    """Check the signature that the mark of a group method is applied to."""
    chk, signature = Checker(ctx.api), _decorated(ctx)
    owner = chk.class_body()
    if owner and signature and (found := registry.method(owner, _name(signature))):
        context = signature.definition or ctx.context
        _check(registry, chk, found, Shape((owner,)), signature, first=1, context=context)
    return ctx.default_return_type


def check_extension(registry: Registry, ctx: Context) -> types.Type:
    """Check what an `@extend` is applied to: a function, or an object that a decorator made."""
    # In older versions of mypy the context is the whole decorated function, and not the one
    # decorator that is being applied.
    at = ctx.context
    for call in syntax.uses(at, fullnames.EXTEND) if isinstance(at, nodes.Decorator) else [at]:
        if isinstance(call, nodes.CallExpr) and call.args and ctx.arg_types[0]:
            _check_extension(registry, ctx, call)
    return ctx.default_return_type


def _check_extension(registry: Registry, ctx: Context, call: nodes.CallExpr) -> None:
    chk = Checker(ctx.api)
    try:
        owner, signature = shape_in(call), _decorated(ctx)
    except Unextendable:  # That has been reported.
        return
    function = _function_under(chk.tree, call, signature)
    found = function and registry.extensions.get(function.fullname)
    if not (function and found):
        return
    signatures = binding.signatures(chk, types.get_proper_type(ctx.arg_types[0][0]), function)
    if signature:
        _check(registry, chk, found, owner, signature, first=0, context=function)
    elif isinstance(function.type, types.CallableType):  # A decorator has made it an object.
        _check_name(registry, chk, found, owner, function.type.arg_types[0], function)
    cls = None if owner.is_structural else owner.members[0]
    overrides = Overrides(registry, chk, function)
    if cls and (problem := overrides.problem_of_definition(cls, found, signatures)):
        chk.fail(problem, function, code=codes.DEFINITION)


def _function_under(
    tree: nodes.MypyFile, decorator: nodes.Context, signature: types.CallableType | None
) -> nodes.FuncDef | None:
    named = tree.names.get(_name(signature)) if signature else None
    for symbol in chain([named] if named else [], tree.names.values()):
        if isinstance(symbol.node, syntax.Function):
            for part in syntax.parts(symbol.node):
                if decorator in part.original_decorators:
                    return part.func
    return None


def _decorated(ctx: Context) -> types.CallableType | None:
    given = types.get_proper_type(ctx.arg_types[0][0]) if ctx.arg_types[0] else None
    return given if isinstance(given, types.CallableType) else None


def _name(signature: types.CallableType) -> str:
    return (signature.name or "").partition(" ")[0]


def _check(
    registry: Registry,
    chk: Checker,
    definition: Definition,
    owner: Shape,
    signature: types.CallableType,
    first: int,
    context: nodes.Context,
) -> None:
    """Check `signature`, whose parameter number `first` takes the collection."""
    context = context.func if isinstance(context, nodes.Decorator) else context
    subject = f'Group method "{definition.name}" of "{owner.label}"'
    if len(signature.arg_types) <= first:
        return
    parameter = signature.arg_types[first]
    if not any(
        _takes(chk, member, owner) for member in elements.members_of(binding.to_bounds(parameter))
    ):
        wanted = f"Collection[{owner.label}]" if definition.is_extension else "Group[Self]"
        chk.fail(
            f'{subject} must take a collection of "{owner.label}" first, '
            f'not {chk.format(parameter)}; annotate it as "{wanted}"',
            context,
            code=codes.DEFINITION,
        )
    _check_name(registry, chk, definition, owner, parameter, context)
    _check_overlaps(registry, chk, definition, owner, context)
    if definition.is_property and any(
        kind.is_required() for kind in signature.arg_kinds[first + 1 :]
    ):
        fix = "remove property=True" if definition.takes_options else "mark it @groupmethod"
        chk.fail(
            f"{subject} is a property, so it cannot need arguments; {fix}",
            context,
            code=codes.DEFINITION,
        )


def _check_name(
    registry: Registry,
    chk: Checker,
    definition: Definition,
    owner: Shape,
    parameter: types.Type,
    context: nodes.Context,
) -> None:
    name = definition.name
    if container := hidden.by_container(registry, name, parameter):
        example = (
            f'as with name="{name}_all"' if definition.takes_options else f'such as "{name}_all"'
        )
        chk.fail(
            f'Group method "{name}" of "{owner.label}" is hidden by "{container.name}.{name}", '
            f"which would run in its place; give it another name, {example}",
            context,
            code=codes.DEFINITION,
        )


def _check_overlaps(
    registry: Registry, chk: Checker, definition: Definition, owner: Shape, context: nodes.Context
) -> None:
    if not registry.structural.get(definition.name):
        return
    overlaps = Overlaps(registry, chk, imports_of(registry, chk.tree).at_top_level.imported)
    clashes = (overlaps.clash(structure.type_of(one), definition.name) for one in owner.members)
    if why := next(filter(None, clashes), None):
        chk.fail(why, context, code=codes.DEFINITION)


def _takes(chk: Checker, parameter: types.ProperType, owner: Shape) -> bool:
    """Tell if some collection of `owner` fits `parameter`."""
    instance = owner.type
    element = elements.element_of(chk, parameter)
    if element is not None:
        return is_subtype(instance, element)
    return is_subtype(chk.instance("builtins.list", instance), parameter)
