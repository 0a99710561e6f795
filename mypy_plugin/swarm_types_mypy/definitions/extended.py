"""Reads the first argument of `@extend`, or says what to write in its place."""

from collections.abc import Iterator

from mypy import nodes, types

from ..model import elements, syntax
from ..model.structure import Member, Shape

_TAKES = "@extend takes a class, a Protocol, a TypedDict or a union of them"


class Unextendable(Exception):
    """Python could not tell which elements the extension is for."""


def shape_in(decorator: nodes.Expression) -> Shape:
    """Return what the decorator `@extend(...)` extends."""
    arguments = decorator.args if isinstance(decorator, nodes.CallExpr) else []
    members = tuple(dict.fromkeys(_written(arguments[0]))) if arguments else ()
    if not any(members):
        raise _no_class()
    for cls in filter(None, members):
        _check(cls)
    return Shape(members)


def _written(written: nodes.Expression) -> Iterator[Member]:
    if isinstance(written, nodes.OpExpr) and written.op == "|":
        yield from _written(written.left)
        yield from _written(written.right)
    elif isinstance(written, nodes.IndexExpr):
        yield from _subscripted(written)
    elif not isinstance(written, nodes.RefExpr):
        raise _no_class()
    elif written.fullname == "builtins.None":
        yield None
    elif written.fullname == "typing.Any":
        raise _any()
    elif cls := syntax.named_class(written):
        yield cls
    elif isinstance(written.node, nodes.TypeAlias):
        yield from map(_aliased, types.flatten_nested_unions([written.node.target]))
    else:
        raise _no_class()


def _subscripted(written: nodes.IndexExpr) -> Iterator[Member]:
    form = syntax.decorator_name(written.base)
    index = written.index
    items = index.items if isinstance(index, nodes.TupleExpr) else [index]
    if form in ("typing.Union", "typing.Optional"):
        for item in items:
            yield from _written(item)
        if form == "typing.Optional":
            yield None
    elif cls := syntax.named_class(written.base):
        if not all(map(_is_anything, items)):
            raise _has_subscript(cls)
        yield cls
    else:
        raise _no_class()


def _is_anything(argument: nodes.Expression) -> bool:
    is_any = isinstance(argument, nodes.RefExpr) and argument.fullname == "typing.Any"
    return is_any or isinstance(argument, nodes.EllipsisExpr)


def _aliased(member: types.Type) -> Member:
    member = types.get_proper_type(member)
    if isinstance(member, types.NoneType):
        return None
    if isinstance(member, types.AnyType):
        raise _any()
    instance = elements.instance_of(member)
    if instance is None or isinstance(member, types.LiteralType | types.TypeVarType):
        raise _no_class()
    if not all(map(_is_left_out, instance.args, instance.type.defn.type_vars)):
        raise _has_subscript(instance.type)
    return instance.type


def _is_left_out(argument: types.Type, variable: types.TypeVarLikeType) -> bool:
    is_any = isinstance(types.get_proper_type(argument), types.AnyType)
    return is_any or argument == variable.default


def _check(cls: nodes.TypeInfo) -> None:
    if cls.is_newtype:
        base = next(base for base in cls.mro if not base.is_newtype)
        raise Unextendable(
            f'Cannot extend the NewType "{cls.name}", which is no class at run time; '
            f'extend "{base.name}", or make "{cls.name}" a subclass of it'
        )
    if elements.is_virtual(cls) and not cls.is_protocol:
        raise Unextendable(
            f'Cannot extend "{cls.name}", as its subtypes need not be its subclasses; '
            "extend a union of concrete classes, or a Protocol with the members that you use"
        )


def _has_subscript(cls: nodes.TypeInfo) -> Unextendable:
    _check(cls)
    return Unextendable(
        f'Cannot extend "{cls.name}" for some type arguments only; '
        f'write "{cls.name}" without a subscript, and keep that in the first parameter'
    )


def _any() -> Unextendable:
    return Unextendable('Cannot extend "Any", which is no class; extend "object"')


def _no_class() -> Unextendable:
    return Unextendable(f"{_TAKES}; name the class of the elements, as in @extend(Decimal)")
