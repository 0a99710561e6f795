"""What the analysis finds: the data between the rules and the two commands."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from mypy import nodes

from .program import Class, Code, Routine, Source


class Unsafe(Exception):
    """`migrate` must leave the code as it is. The message says why."""


class Import(NamedTuple):
    source: Source  # The file that needs the import.
    statement: str
    guard: str = ""  # How that file spells `TYPE_CHECKING`, if only annotations need the name.


@dataclass(eq=False)
class Move:
    """A function or method that could be a group method, and the form that it would have."""

    routine: Routine
    element: nodes.TypeInfo
    name: str  # What collections call it.
    attribute: str  # The name after `def`.
    cls: str  # The names of its first two parameters.
    receiver: str
    annotation: str = ""  # A new annotation for the receiver.
    marker: str = "group"  # How its module spells `group` or `extend`.
    extended: str = ""  # For an extension, how its module spells the element class.
    obstacle: str = ""  # Why `migrate` leaves it.
    imports: set[Import] = field(default_factory=set)

    # Only a method that leaves its collection class has these.
    target: Class | None = None
    base: str = ""  # The base that makes the collection class a swarm, unless it is one.
    late_lookup: str = ""  # The method `__element_type__`, if the collection class needs it.
    aliases: dict[str, str] = field(default_factory=dict)  # Its other names, with their attributes.

    @contextmanager
    def planning(self) -> Iterator[None]:
        """Take an `Unsafe` as this move's obstacle. The move is still a finding."""
        try:
            yield
        except Unsafe as reason:
            self.obstacle = str(reason)

    @property
    def decorator(self) -> str:
        arguments = [self.extended] if self.extended else []
        arguments += [f'name="{self.name}"'] if self.name != self.attribute else []
        arguments += ["property=True"] if self.routine.is_property else []
        return f"{self.marker}({', '.join(arguments)})" if arguments else self.marker

    @property
    def form(self) -> str:
        keyword = "async def" if isinstance(self.routine.written, ast.AsyncFunctionDef) else "def"
        receiver = ": ".join(filter(None, [self.receiver, self.annotation]))
        rest = ", ..." if self.routine.has_arguments else ""
        head = f" @classmethod {keyword} {self.attribute}({self.cls}, {receiver}{rest})"
        return f"@{self.decorator}{'' if self.extended else head}"

    @property
    def new_call(self) -> str:
        """The call that a helper allows once it is a group method."""
        rest = "..." if self.routine.has_arguments else ""
        return f"Swarm[{self.element.name}]({self.receiver}).{self.name}({rest})"

    @property
    def sources(self) -> list[Source]:
        """The files that it changes."""
        return [(self.target or self.routine).source, self.routine.source]


class Finding(NamedTuple):
    file: str
    line: int
    code: Code
    name: str
    element: str  # The full name of the element class.
    message: str
    moves: Sequence[Move] = ()
    staying: Sequence[tuple[Routine, str]] = ()  # The class's other methods, each with its reason.
