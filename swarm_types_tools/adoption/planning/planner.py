"""The state of one round of planning."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from ..findings import Finding
from ..judging.facts import Facts
from ..plan import Plan, Unsafe
from ..program import Routine
from .gains import Gains
from .importer import Importer
from .names import Names


class Planner:
    def __init__(
        self, facts: Facts, findings: Sequence[Finding], left: Mapping[Routine, str]
    ) -> None:
        self.facts = facts
        self.program = facts.program
        self.plan = Plan(dict(left))
        self.names = Names(facts)
        self.gains = Gains(facts)
        self.importer = Importer(facts.program, self.plan)
        self._hopeful = {one for finding in findings for one in finding.routines} - left.keys()

    def will_move(self, routine: Routine) -> bool:
        """Tell if `routine` moves, as far as the earlier rounds have shown."""
        return routine in self._hopeful

    @contextmanager
    def attempt(self, *routines: Routine) -> Iterator[None]:
        """Take an `Unsafe` as the reason to leave `routines`."""
        try:
            yield
        except Unsafe as reason:
            for routine in routines:
                self.plan.left.setdefault(routine, str(reason))
