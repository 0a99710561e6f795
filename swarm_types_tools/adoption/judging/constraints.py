"""Signatures that something else dictates: hooks, overrides, protocol members and callbacks."""

from mypy import nodes

from ..program import Program, Routine
from .callers import Callers

CARRIED = {"atomic", "classmethod", "final", "overload", "property", "staticmethod"}
"""The decorators that mean the same on a group method."""
_HARMLESS = {
    *CARRIED,
    *("asynccontextmanager", "cache", "cached_property", "contextmanager", "deprecated"),
    "lru_cache",
}
"""Any other decorator may register its function. `@groupmethod` and `@extend` do."""
_HOOK_PREFIXES = "pytest_", "test_", "on_", "_on_", "visit_", "_visit_"


class Constraints:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._protocol_members = {name for cls in program.classes for name in cls.protocol_members}
        self.callers = Callers(program)

    def reason(self, routine: Routine) -> str | None:
        """Return what dictates the signature of `routine`, if anything does."""
        if _is_named_like_a_hook(routine.name):
            return "it is named like a hook that a library looks for"
        if self._is_part_of_a_protocol(routine):
            return "a protocol has its name"
        if others := routine.decorators - _HARMLESS:
            return f"it has the decorator @{min(others)}"
        if self.callers.is_callback(routine):
            return "it is passed as a callback"
        for base in routine.owner.info.mro[1:] if routine.owner else ():
            if routine.name in base.names:
                return f'it overrides "{base.name}.{routine.name}"'
        return None

    def rival(self, cls: nodes.TypeInfo, name: str) -> nodes.TypeInfo | None:
        """Return a subclass of `cls`, or another base of a subclass, that has its own `name`."""
        bases = [base for heir in self._program.heirs[cls] for base in heir.mro]
        return next((base for base in bases if name in base.names and base not in cls.mro), None)

    def _is_part_of_a_protocol(self, routine: Routine) -> bool:
        if routine.name in self._protocol_members:
            return True
        # A swarm has its group methods as attributes, so `getattr` still finds a moved method.
        is_asked_for = routine.name in self._program.mentions.questions.asked
        return is_asked_for and not routine.is_instance_method


def _is_named_like_a_hook(name: str) -> bool:
    is_special = len(name) > 1 and name.startswith("_") and name.endswith("_")
    return is_special or name.startswith(_HOOK_PREFIXES)
