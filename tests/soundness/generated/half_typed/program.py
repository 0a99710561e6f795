"""The half-typed part of a program, as data."""

from dataclasses import dataclass, field
from functools import cached_property

from .. import model
from ..containers import Container
from ..program import Class, Declared, Module
from .settings import SETTINGS


@dataclass(frozen=True)
class Receiver:
    recipe: str
    """The expression that makes it from the list `items`."""
    items: tuple[Class, ...]
    container: Container | None = None
    """`None` for an ordinary object."""
    element: Class | None = None
    """The element type that a swarm is made with."""


@dataclass(frozen=True)
class Absent:
    """How a declared class fails to be, at run time, the one that mypy saw."""

    condition: str | None
    """The test under which it is defined. `None` if it is in a module that cannot be imported."""
    replacement: Class | None = None
    """The class that the `else` branch defines under its name."""


@dataclass(eq=False)
class Site:
    """One group call in the source. It runs on each of `receivers`."""

    setting: str
    name: str
    arguments: str
    declared: Declared | None
    """The type that the setting tells mypy. Its element is `()` for `Any`."""
    absent: Absent | None
    expression: str
    position: str
    branch: str | None
    """The code that makes mypy skip the call."""
    receivers: list[Receiver] = field(default_factory=list)

    @property
    def is_annotated(self):
        return SETTINGS[self.setting].is_annotated


@dataclass
class RareNames:
    """Names that no other program has, so that a build has few definitions of each."""

    names: list[str]
    imported: Module
    aside: Module
    """The compiler checks it, and nothing imports it."""
    executed: Module
    """The caller runs it from a string, so the compiler does not see it."""

    @property
    def modules(self):
        return [self.imported, self.aside, self.executed]


@dataclass
class HalfTyped:
    caller: Module
    relays: list[Module]
    rare: RareNames
    shared: list[Module]
    """The modules of the typed part that define classes and extensions."""
    checks_untyped_defs: bool
    sites: list[Site] = field(default_factory=list)

    @cached_property
    def loaded_extensions(self):
        return model.extensions_in(model.loaded(self.caller))
