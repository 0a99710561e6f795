"""The methods of a query set or a manager that would do the same as group methods of the model."""

import ast

from ...program import Body, Class, Routine, Use, syntax
from ..constraints import Constraints
from ..methods import Method, Sorter, Tied
from . import names
from .families import Families
from .forwarders import is_forwarder
from .sharing import Sharing
from .wiring import Wiring


class _DjangoSorter(Sorter):
    def __init__(
        self, cls: Class, constraints: Constraints, families: Families, query_sets: list[Class]
    ) -> None:
        super().__init__(cls, constraints)
        self._relatives = [one for one in families.family(cls) if one is not cls]
        self._own_names = {name for one in families.family(cls) for name in one.info.names}
        self._query_set_names = {name for one in query_sets for name in one.info.names}

    def inherits(self, name: str) -> bool:
        return name in names.OF_QUERY_SETS_AND_MANAGERS or name not in self._own_names

    def why_fixed(self, routine: Routine) -> str | None:
        if routine.name in names.OF_QUERY_SETS_AND_MANAGERS:
            return f'it overrides "{routine.name}" of Django'
        if routine.name in names.HOOKS_OF_MANAGERS:
            return "Django calls it on the manager"
        if reason := super().why_fixed(routine):
            return reason
        for other in self._relatives:
            if routine.name in other.info.names:
                return f'"{other.name}" has it too'
        return None

    def read_attribute(self, method: Method, body: Body, attribute: ast.Attribute) -> None:
        if attribute.attr != "model" or not isinstance(attribute.ctx, ast.Load):
            self.read_use_of_rows(method, body, attribute)

    def read_use_of_rows(self, method: Method, body: Body, attribute: ast.Attribute) -> None:
        super().read_attribute(method, body, attribute)

    def read_rest(self, method: Method, body: Body) -> None:
        """A group method runs on any query set of the model, and another would lack an override."""
        super().read_rest(method, body)
        overrides = self._query_set_names & names.OF_QUERY_SETS_AND_MANAGERS
        if relied_on := overrides & syntax.attributes(method.routine.written):
            raise Tied(f'it relies on the override "{min(relied_on)}"')


class QuerySetSorter(_DjangoSorter):
    """`self` stays the same object after a move, so whatever is no state may be used."""

    def __init__(self, cls: Class, constraints: Constraints, families: Families) -> None:
        super().__init__(cls, constraints, families, families.family(cls))

    def why_pointless(self, method: Method, methods: list[Method]) -> str | None:
        """One that ignores the rows moves along with the others, so that the class can go."""
        return None if any(other.uses for other in methods) else "no method uses the rows"


class ManagerSorter(_DjangoSorter):
    """After a move, `self` is a query set, which has only what the manager passes on to one."""

    def __init__(
        self, cls: Class, constraints: Constraints, families: Families, wiring: Wiring
    ) -> None:
        query_sets = wiring.query_sets_behind(cls)
        super().__init__(cls, constraints, families, query_sets)
        self._sharing = Sharing(families.family(cls), query_sets)

    def sort_out(self) -> tuple[list[Method], dict[Routine, str]]:
        methods, staying = super().sort_out()
        for method in methods:
            method.obstacle = method.obstacle or self._sharing.obstacle(method)
        return methods, staying

    def why_fixed(self, routine: Routine) -> str | None:
        reason = super().why_fixed(routine)
        if reason is None and routine.name in self._query_set_names:
            return "its query set has a method of that name"
        return reason

    def why_pointless(self, method: Method, methods: list[Method]) -> str | None:
        """As a group method, it would seem to heed the filters before it, and would not."""
        callers = [other for other in methods if method.routine in other.calls]
        is_needed = any(other.uses for other in [method, *callers])
        return None if is_needed else "it does not query the rows of the manager"

    def read_self(self, method: Method, body: Body, mention: ast.Name) -> None:
        match body.parents[mention]:
            case ast.Call(ast.Name("super")):
                return
        raise Tied("it needs the manager itself")

    def read_use_of_rows(self, method: Method, body: Body, attribute: ast.Attribute) -> None:
        name, call = attribute.attr, body.call_of(attribute)
        callee = self.own_method(name)
        if callee and callee not in self.fixed:
            method.calls.add(callee)
        elif call and self._makes_a_new_query_set(call):
            method.uses.add(Use.OPERATES)
            method.stand_ins.append(call)
        else:
            self._check_passed_on(name, callee)
            method.uses.add(Use.OPERATES)

    def read_rest(self, method: Method, body: Body) -> None:
        supers = body.mentions("super")
        if supers and all(_asks_for_all_rows(body, one) for one in supers):
            method.uses.add(Use.OPERATES)
            method.obstacle = (
                "super().get_queryset() skips the filter of a related manager; "
                "write self.get_queryset() if that is meant"
            )
        else:
            super().read_rest(method, body)

    def _makes_a_new_query_set(self, call: ast.Call) -> bool:
        """`all()` of a manager makes no copy, so it keeps the rows that were prefetched."""
        name = syntax.last_name(call.func)
        is_djangos_all = name == "all" and name not in self._own_names
        return (name == "get_queryset" or is_djangos_all) and not (call.args or call.keywords)

    def _check_passed_on(self, name: str, callee: Routine | None) -> None:
        """Raise `Tied`, unless the manager passes `name` on to a new query set and does no more."""
        if name in names.CREATING:
            raise Tied(f'"{name}" of a related manager also links the row, unlike a query set\'s')
        if callee and is_forwarder(callee):
            return
        is_query = name in names.QUERIES or name not in names.OF_QUERY_SETS_AND_MANAGERS
        if name in self._own_names or "__getattr__" in self._own_names or not is_query:
            raise Tied(f'it needs "{name}" of the manager')


def _asks_for_all_rows(body: Body, mention: ast.Name) -> bool:
    call = body.call_of(mention)
    return call is not None and syntax.last_name(body.parents[call]) == "get_queryset"
