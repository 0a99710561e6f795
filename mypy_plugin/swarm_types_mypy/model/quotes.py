"""Types in quotes. mypy reads them as types, but at run time they are strings."""

from collections.abc import Callable
from typing import NamedTuple

from mypy import nodes, types

from .. import fullnames
from . import elements, syntax
from .records import Record


class Quotes(NamedTuple):
    record_of: Callable[[str], Record]
    """Gives the record of a module, which lists its aliases that have quotes."""

    def is_string(self, written: nodes.Expression) -> bool:
        """Tell if a type or a member of a union is in quotes, here or in an alias."""
        if isinstance(written, nodes.OpExpr):
            return self.is_string(written.left) or self.is_string(written.right)
        named, arguments = _parts(written)
        form = syntax.decorator_name(named)
        if form in ("typing.Union", "typing.Optional"):
            return any(map(self.is_string, arguments))
        if form in types.ANNOTATED_TYPE_NAMES:
            return any(map(self.is_string, arguments[:1]))
        if alias := _alias(named):
            given = _given_for(alias, alias.target, arguments)
            is_listed = alias.fullname in self.record_of(alias.module).strings
            return is_listed or any(map(self.is_string, given))
        return isinstance(written, nodes.StrExpr)

    def has_string_element(self, swarm: nodes.Expression) -> bool:
        """Tell if the subscript of a swarm, here or in an alias, has its element in quotes."""
        named, arguments = _parts(swarm)
        if syntax.decorator_name(named) in types.ANNOTATED_TYPE_NAMES:
            return any(map(self.has_string_element, arguments[:1]))
        if cls := syntax.named_class(named):
            is_swarm = cls.has_base(fullnames.LAZY_SWARM)
            wanted = elements.element_parameters(cls) if is_swarm else []
            return any(self.is_string(one) for at, one in enumerate(arguments) if at in wanted)
        if alias := _alias(named):
            target = elements.instance_of(alias.target)
            element = target and elements.argument_for(target, fullnames.LAZY_SWARM)
            given = _given_for(alias, element, arguments) if element else []
            is_listed = alias.fullname in self.record_of(alias.module).quoted
            return is_listed or any(map(self.is_string, given))
        return False


def _parts(written: nodes.Expression) -> tuple[nodes.Expression, list[nodes.Expression]]:
    """Return what stands before a subscript, and what stands in it."""
    if not isinstance(written, nodes.IndexExpr):
        return written, []
    index = written.index
    return written.base, list(index.items) if isinstance(index, nodes.TupleExpr) else [index]


def _alias(named: nodes.Expression) -> nodes.TypeAlias | None:
    node = named.node if isinstance(named, nodes.RefExpr) else None
    return node if isinstance(node, nodes.TypeAlias) else None


def _given_for(
    alias: nodes.TypeAlias, typ: types.Type, arguments: list[nodes.Expression]
) -> list[nodes.Expression]:
    """Return the `arguments` of a generic alias that become `typ`, or a member of that union.

    `typ` is the alias's target or a part of it, written in the alias's type variables.
    """
    wanted = {one.id for one in elements.members_of(typ) if isinstance(one, types.TypeVarType)}
    pairs = zip(alias.alias_tvars, arguments, strict=False)
    return [argument for variable, argument in pairs if variable.id in wanted]
