"""The attributes whose receiver mypy does not know, and why. The build of a wheel records them.

That build lacks the project's dependencies, and at first its other plugins. So what is `Any` there
may have a type in the project's own mypy.
"""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from mypy import nodes, types

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model import elements
from swarm_types_mypy.model.places import Place

from .attributes import Checked, imported_modules, names_module
from .narrowing import narrowed_by_any, variable_of


class Cause(StrEnum):
    UNANNOTATED = auto()
    """Nothing gives the receiver a type, in any environment."""
    WRITTEN = auto()
    """An annotation says `Any`. If it is in a library's stub, a plugin may know better."""
    UNKNOWN = auto()
    """mypy has failed to find a type."""
    LACKING = auto()
    """The receiver is a collection without this attribute, and an import hides its elements."""
    WIDE = auto()
    """The receiver has a type, which an import's own types might have narrowed."""


_CAUSES = {
    types.TypeOfAny.unannotated: Cause.UNANNOTATED,
    types.TypeOfAny.explicit: Cause.WRITTEN,
    types.TypeOfAny.from_omitted_generics: Cause.WRITTEN,
}


class Doubt(NamedTuple):
    end: Place
    name: str
    cause: Cause
    origin: str
    """The module whose failed import hides the type, if mypy can trace that."""


class Doubts:
    """Finds the doubts of one module."""

    def __init__(self, chk: Checker) -> None:
        self._chk = chk
        self._modules = imported_modules(chk.tree)
        self._narrowed = narrowed_by_any(chk)
        self.found: set[Doubt] = set()

    def consider(self, node: nodes.MemberExpr, end: Place, checked: Checked) -> None:
        if node.expr in checked and not names_module(node.expr, self._modules):
            for receiver in elements.members_of(checked[node.expr]):
                for cause, origin in self._causes(receiver, node.name):
                    if cause is Cause.UNKNOWN and not origin:
                        origin = self._origin_in_chain(node.expr, checked)
                    self.found.add(Doubt(end, node.name, cause, origin))
        variable = variable_of(node.expr)
        narrower = self._narrowed.get(variable) if variable else None
        if narrower and self._cause(narrower) is Cause.UNKNOWN:
            self.found.add(Doubt(end, node.name, Cause.WIDE, self._origin(narrower)))

    def _causes(self, receiver: types.ProperType, name: str) -> Iterator[tuple[Cause, str]]:
        """Yield each reason why `receiver.name` may be a group call that mypy cannot resolve."""
        if isinstance(receiver, types.AnyType):
            yield self._cause(receiver), self._origin(receiver)
            return
        instance = elements.instance_of(receiver)
        if instance is None or instance.type.get(name) or elements.is_swarm(instance):
            return
        if instance.type.fallback_to_any:
            yield Cause.UNKNOWN, self._origin_of_base(instance.type)
            return
        element = elements.element_of(self._chk, receiver)
        for member in elements.members_of(element) if element else ():
            if isinstance(member, types.AnyType):
                cause = Cause.LACKING if member.missing_import_name else self._cause(member)
                yield cause, self._origin(member)
            elif (known := elements.instance_of(member)) and known.type.fallback_to_any:
                yield Cause.LACKING, self._origin_of_base(known.type)

    def _cause(self, unknown: types.AnyType) -> Cause:
        return _CAUSES.get((unknown.source_any or unknown).type_of_any, Cause.UNKNOWN)

    def _origin(self, unknown: types.AnyType) -> str:
        """An `Any` records only the full name of the variable that the failed import has set."""
        importer, _, variable = (unknown.missing_import_name or "").rpartition(".")
        tree = self._chk.modules.get(importer)
        for statement in tree.imports if tree else ():
            if isinstance(statement, nodes.Import):
                for module, alias in statement.ids:
                    if variable == (alias or module.partition(".")[0]):
                        return module
            elif isinstance(statement, nodes.ImportFrom) and not statement.relative:
                for name, alias in statement.names:
                    if variable == (alias or name):
                        return f"{statement.id}.{name}"
        return ""

    def _origin_of_base(self, cls: nodes.TypeInfo) -> str:
        for written in (expression for base in cls.mro for expression in base.defn.base_type_exprs):
            variable = getattr(_chain(written)[-1], "node", None)
            unknown = types.get_proper_type(getattr(variable, "type", None))
            if isinstance(unknown, types.AnyType) and (origin := self._origin(unknown)):
                return origin
        return ""

    def _origin_in_chain(self, receiver: nodes.Expression, checked: Checked) -> str:
        """What a class inherits from an unknown base has no origin, as in `Order.objects.all()`."""
        for link in _chain(receiver):
            known = types.get_proper_type(checked.get(link))
            if isinstance(known, types.CallableType) and known.is_type_obj():
                return self._origin_of_base(known.type_object())
            if isinstance(known, types.TypeType):
                known = known.item
            if known and (instance := elements.instance_of(known)):
                return self._origin_of_base(instance.type)
        return ""


def _chain(expression: nodes.Expression) -> list[nodes.Expression]:
    """Return `a.b(c)[d]`, `a.b(c)`, `a.b` and `a`."""
    links = [expression]
    while True:
        match links[-1]:
            case nodes.MemberExpr() as attribute:
                links.append(attribute.expr)
            case nodes.CallExpr() as call:
                links.append(call.callee)
            case nodes.IndexExpr() as item:
                links.append(item.base)
            case _:
                return links
