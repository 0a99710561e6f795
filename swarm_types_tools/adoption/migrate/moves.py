"""What a migration may do, as data between the rules that plan it and the code that edits."""

from dataclasses import dataclass
from typing import NamedTuple

from .program import Class, Module


class Unsafe(Exception):
    """The code must stay as it is. The message says why."""


class Left(NamedTuple):
    path: str
    line: int
    subject: str
    reason: str


class Import(NamedTuple):
    module: str
    """Empty for a plain `import`."""
    name: str
    guard: str = ""
    """How the module spells `TYPE_CHECKING`, if only annotations need the name."""


@dataclass(frozen=True, eq=False)
class Move:
    """A method that becomes a group method of `element`."""

    owner: Class
    name: str
    element: Class
    attribute: str
    group: str
    """How the element's module spells the decorator."""
    cls: str | None
    """The name of the parameter to add for the class."""
    imports: set[Import]
    """What the element's module lacks."""

    @property
    def subject(self) -> str:
        return f"{self.owner.name}.{self.name}"

    @property
    def line(self) -> int:
        return self.owner.methods[self.name][-1].lineno

    @property
    def modules(self) -> tuple[Module, Module]:
        return self.element.module, self.owner.module


@dataclass(frozen=True, eq=False)
class Rebase:
    """How a list subclass becomes a swarm, once a method has left it."""

    base: str | None
    """How its module spells `SwarmList` or `Swarm`, unless it is a swarm already."""
    keeps_list: bool
    """Whether `base` joins `list`, or takes its place."""
    additions: list[str]
    """Statements for its body."""
    imports: set[Import]


@dataclass(frozen=True, eq=False)
class ListMove(Move):
    """A method that also leaves its list subclass."""

    rebase: Rebase
    receiver: str
    """The new name of `self`."""
    annotation: str | None
    quoted: set[str]
    """The parameters, and "return", whose annotations cannot be evaluated in the new place."""
    aliases: dict[str, str]
    """From each other name of the method to its attribute in the element's class."""


def left(cls: Class, method: str | None, reason: object) -> Left:
    if method is None:
        return Left(str(cls.module.path), cls.node.lineno, cls.name, str(reason))
    line = cls.methods[method][-1].lineno
    return Left(str(cls.module.path), line, f"{cls.name}.{method}", str(reason))
