"""What the moves leave of the query sets and managers: what goes, and what becomes a swarm."""

import ast
from collections.abc import Sequence

from ...judging.django import forwarders
from ...judging.django.families import Kind
from ...judging.django.makers import DEFAULT, is_made_for_own_model
from ...plan import Unsafe
from ...program import Class, Code, Routine, syntax
from .. import obstacles
from ..planner import Planner
from .dependents import Dependents


class Leftovers:
    def __init__(self, planner: Planner, losing: Sequence[Class]) -> None:
        """`losing` are the classes that lose a method to their model."""
        self._planner = planner
        self._families = planner.facts.families
        self._wiring = planner.facts.wiring
        self.methods: dict[Routine, str] = {}
        """The needless methods of managers, each with the reason."""
        self.gone: list[Class] = []

        involved = list(dict.fromkeys(one for cls in losing for one in self._wiring.partners(cls)))
        query_sets = self._changeable(involved, Kind.QUERY_SET)
        managers = self._changeable(involved, Kind.MANAGER)
        self._dependents = Dependents(planner, managers, self._leaves)
        # Each step may free the next: a manager needs its query set until that has gone.
        for manager in managers:
            self._drop_forwarders(manager)
        self.gone += filter(self._can_go, query_sets)
        for manager in managers:
            self._drop_default_get_queryset(manager)
        self.gone += filter(self._can_go, managers)
        self.new_swarms = self._needing_a_base(involved, losing)

    def is_default(self, manager: Class, value: ast.AST | None) -> bool:
        """Tell if `value` will be just what the `get_queryset` of a `SwarmManager` returns."""
        if value is None or not (is_made_for_own_model(value) and _has_usual_arguments(value)):
            return False
        if self._has_own_base(manager) or self._wiring.declared_for(manager) != {DEFAULT}:
            return False
        return self._families.named(manager.source, value.func).cls in self.gone

    def _changeable(self, classes: list[Class], kind: Kind) -> list[Class]:
        return [
            cls
            for cls in classes
            if self._families.kind(cls) is kind
            and not self._families.library_base(cls)
            and not cls.source.silence.covers_header(Code.QUERY_SET, cls.written)
            and obstacles.is_editable(self._planner.program, cls)
        ]

    def _drop_forwarders(self, manager: Class) -> None:
        query_set = self._wiring.sole_query_set(manager)
        for name, method in manager.methods.items():
            callee = query_set.methods.get(name) if query_set else None
            if callee and self._is_spare(manager, method, callee):
                self.methods[method] = "the manager passes the call on by itself"

    def _is_spare(self, manager: Class, method: Routine, callee: Routine) -> bool:
        if not self._planner.will_move(callee):
            return False
        if not (forwarders.is_forwarder(method) and forwarders.takes_the_same(method, callee)):
            return False
        if method.name.startswith("_"):  # A manager withholds a private group method.
            return False
        relatives = [one for one in self._families.family(manager) if one is not manager]
        if any(method.name in relative.info.names for relative in relatives):
            return False
        try:
            obstacles.check_leaving(self._planner.program, manager, method.name, [*method.parts])
        except Unsafe:
            return False
        return True

    def _drop_default_get_queryset(self, manager: Class) -> None:
        maker = manager.methods.get("get_queryset")
        if maker is None or maker.decorators:
            return
        if self.is_default(manager, syntax.returned(maker.written)):
            self.methods[maker] = "a SwarmManager does the same"

    def _can_go(self, cls: Class) -> bool:
        is_needless = self._is_emptied(cls) and self._adds_only_a_name(cls)
        return is_needless and self._dependents.can_do_without(cls)

    def _is_emptied(self, cls: Class) -> bool:
        leaving = {name: one for name, one in cls.methods.items() if self._leaves(one)}
        lines: list[ast.stmt] = [part for method in leaving.values() for part in method.parts]
        lines += [alias.line for alias in cls.aliases.values() if alias.method in leaving]
        return all(line in lines for line in syntax.code(cls.written))

    def _leaves(self, method: Routine) -> bool:
        return self._planner.will_move(method) or method in self.methods

    def _adds_only_a_name(self, cls: Class) -> bool:
        """Tell if `cls` without its methods is the same as a class of swarm-types."""
        if self._families.heirs(cls):
            return False
        if cls.written.decorator_list or cls.written.keywords or self._has_own_base(cls):
            return False
        given = [base.query_set for base in self._families.bases(cls).values() if base.query_set]
        return all(query_set.cls in self.gone for query_set in given)

    def _has_own_base(self, cls: Class) -> bool:
        return self._families.lineage(cls) != [cls]

    def _needing_a_base(self, involved: list[Class], losing: Sequence[Class]) -> list[Class]:
        """Return the classes that stay, and must become swarms for the group calls to work."""
        managers = [cls for cls in involved if self._families.kind(cls) is Kind.MANAGER]
        found = [made.cls for cls in losing for made in self._wiring.made_by(cls) if made.cls]
        found += filter(self._must_be_a_swarm_manager, managers)
        found = [cls for cls in found if cls not in self.gone and not self._families.is_swarm(cls)]
        # The heirs of one of them inherit its new base.
        return [cls for cls in found if set(found).isdisjoint(self._families.lineage(cls)[1:])]

    def _must_be_a_swarm_manager(self, manager: Class) -> bool:
        # A manager that is given its query set passes group calls on, whatever its base is.
        if DEFAULT not in self._wiring.declared_for(manager):
            return False
        if any(self._leaves(method) for method in manager.methods.values()):
            return True
        return any(self.is_default(manager, node) for node in ast.walk(manager.written))


def _has_usual_arguments(call: ast.Call) -> bool:
    """Without `using`, a query set ignores the database of `db_manager()`."""
    given = {ast.unparse(one) for one in [*call.args, *call.keywords]}
    return given - {"self.model", "model=self.model", "hints=self._hints"} == {"using=self._db"}
