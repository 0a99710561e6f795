"""What `migrate` writes: the data between the planning, the editing and the reports."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from mypy import nodes

from .program import Class, Imported, Routine, Source


class Unsafe(Exception):
    """`migrate` must leave the code as it is. The message says why."""


class Heading(NamedTuple):
    """The names and the decorators of one group method."""

    name: str
    """What collections call it."""
    attribute: str
    """The name after `def`."""
    decorators: tuple[str, ...]


@dataclass(eq=False)
class Move:
    """A function or method, and the form that it has as a group method."""

    routine: Routine
    element: nodes.TypeInfo
    heading: Heading
    cls: str
    """The name of its first parameter. An extension has none."""
    receiver: str

    # Only a method that leaves its collection class has the rest.
    target: Class | None = None
    receiver_annotation: str = ""
    annotations: dict[ast.AST, dict[str, str]] = field(default_factory=dict)
    """For each def, the annotations that change, by the name of the parameter or as "return"."""
    stand_ins: list[ast.expr] = field(default_factory=list)
    needless_imports: list[ast.ImportFrom] = field(default_factory=list)
    """Those in its body of the module that it goes to."""
    aliases: list[Heading] = field(default_factory=list)


class NewBase(NamedTuple):
    """The base that makes a class a swarm."""

    text: str
    replaces: ast.expr | None = None
    position: int = 0
    """How many bases come before it, unless it replaces one."""
    late_lookup: str = ""
    """The method `__element_type__`, if the class needs it."""


class Replacement(NamedTuple):
    """New text for an expression, wherever it stands in a class, or in one `method` of it."""

    cls: Class
    old: ast.expr
    new: str
    method: Routine | None = None


class Variable(NamedTuple):
    """A variable of a module, which one line assigns."""

    source: Source
    name: str
    line: int


class Import(NamedTuple):
    source: Source
    imported: Imported
    guard: str = ""
    """How the file spells `TYPE_CHECKING`, if only annotations need the name."""


@dataclass
class Plan:
    left: dict[Routine, str]
    """Each found function or method that does not move, with the reason."""
    moves: dict[Routine, Move] = field(default_factory=dict)
    bases: dict[Class, NewBase] = field(default_factory=dict)
    replacements: list[Replacement] = field(default_factory=list)
    removed: dict[Class | Routine | Variable, str] = field(default_factory=dict)
    """What the moves make needless, with the reason."""
    imports: set[Import] = field(default_factory=set)
    spare_imports: set[tuple[Source, str]] = field(default_factory=set)
    """The variables whose import goes if nothing reads them afterwards."""

    @property
    def classes(self) -> list[Class]:
        """The classes that change, those of the elements first."""
        moves = self.moves.values()
        removed = [one for one in self.removed if isinstance(one, Routine)]
        found = [move.target for move in moves]
        found += [routine.owner for routine in [*self.moves, *removed]]
        found += [*self.bases, *(replacement.cls for replacement in self.replacements)]
        return list(dict.fromkeys(filter(None, found)))

    @property
    def sources(self) -> list[Source]:
        """The files that change."""
        found = [one.source for one in [*self.classes, *self.moves, *self.removed]]
        spare = sorted({source for source, _ in self.spare_imports}, key=lambda one: one.path)
        return list(dict.fromkeys([*found, *spare]))
