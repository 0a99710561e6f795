"""What the project's code asks of collections, and which classes it meets.

This is recorded as mypy finishes each module. To look at the code afterwards, we would have to keep
every function of every library in memory.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mypy import nodes, types
from mypy.lookup import lookup_fully_qualified

from swarm_types_mypy import fullnames
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model import elements
from swarm_types_mypy.uses.calls import is_opaque
from swarm_types_mypy.uses.listener import Listener

Typed = Mapping[nodes.Expression, types.Type]


class Clash(NamedTuple):
    """A name that a class must not gain as a group method."""

    name: str
    cls: nodes.TypeInfo
    reason: str


class Survey(Listener):
    hears_every_module = True

    def __init__(self, is_own: Callable[[nodes.MypyFile], bool]) -> None:
        self._is_own = is_own
        self.clashes: list[Clash] = []
        """The clashes of all names, as the names of group methods are not yet known."""
        self.classes: set[nodes.TypeInfo] = set()
        """Those that occur in the type of some expression."""

    def module_checked(self, chk: Checker) -> None:
        if self._is_own(chk.tree):
            typed, path = chk.checked(), Path(chk.tree.path).as_posix()
            self.clashes += [*_tests(typed, path), *_dynamic_attributes(typed, path)]
            self.classes.update(_classes(typed, chk.modules))


def _tests(typed: Typed, path: str) -> Iterator[Clash]:
    """Find each `hasattr` or `getattr` on a collection, which a group method could mislead."""
    classes: dict[object, dict[nodes.TypeInfo, None]] = defaultdict(dict)
    for node, typ in typed.items():
        for instance in _plain_collections(typ):
            # Another test may narrow a variable to a collection, before this one or after it.
            classes[_variable(node)][instance.type] = None
    for node in typed:
        match node:
            case nodes.CallExpr(
                callee=nodes.RefExpr(fullname="builtins.hasattr" | "builtins.getattr"),
                args=[value, nodes.StrExpr(value=name), *_],
            ):
                for cls in classes[_variable(value)]:
                    yield Clash(name, cls, f"{path}:{node.line} tests for that name")


def _variable(node: nodes.Expression) -> object:
    return (node.node or node) if isinstance(node, nodes.NameExpr) else node


def _dynamic_attributes(typed: Typed, path: str) -> Iterator[Clash]:
    """Find each `value.name` that `__getattr__` or an unknown base class answers."""
    for node in typed:
        if isinstance(node, nodes.MemberExpr) and node.expr in typed:
            for instance in _plain_collections(typed[node.expr]):
                if is_opaque(instance, node.name):
                    reason = f"{path}:{node.line} uses another attribute of that name"
                    yield Clash(node.name, instance.type, reason)


def has_elements(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` is a collection, a stream or a statement."""
    return bool(cls.get("__iter__") or cls.get("__aiter__") or cls.has_base(fullnames.SELECT))


def _plain_collections(typ: types.Type) -> Iterator[types.Instance]:
    for instance in map(elements.instance_of, elements.members_of(typ)):
        if instance and has_elements(instance.type) and not elements.is_swarm(instance):
            yield instance


def _classes(typed: Typed, modules: dict[str, nodes.MypyFile]) -> Iterator[nodes.TypeInfo]:
    pending: list[types.Type | None] = list(typed.values())
    seen: set[int] = set()
    while pending:
        typ = pending.pop()
        if typ is not None and id(typ) not in seen:
            seen.add(id(typ))
            pending += _parts(typ, modules)
            if isinstance(typ, types.Instance):
                yield typ.type


def _parts(typ: types.Type, modules: dict[str, nodes.MypyFile]) -> Sequence[types.Type | None]:
    match typ:
        case types.TypeAliasType() if typ.alias:
            return [typ.alias.target, *typ.args]
        case types.Instance():
            return typ.args
        case types.UnionType() | types.TupleType() | types.Overloaded():
            return typ.items
        case types.TypeVarType():
            return [typ.upper_bound]
        case types.CallableType():
            # Of an overloaded function, a call records only the overload that it has matched.
            whole = typ.definition and lookup_fully_qualified(typ.definition.fullname, modules)
            return [*typ.arg_types, typ.ret_type, whole.type if whole else None]
    return []
