"""The attributes that a class would gain, as a swarm has every group method of its element class.

Code that asks an object for an attribute, as duck typing does, would then take another branch.
"""

from mypy import nodes

from swarm_types_mypy import fullnames

from ..findings import Move, Unsafe
from ..judging.containers import item_type, own_class
from ..program import Class, Program, syntax

_DUCKS = {"close", "fileno", "flush", "read", "readline", "send", "throw", "write"}
"""Names that the standard library asks any object for, besides those of its containers."""


class Gains:
    def __init__(self, program: Program, present: set[tuple[str, str]]) -> None:
        self._program = program
        self._names: dict[tuple[str, str], Class | None] = dict.fromkeys(sorted(present))
        """Each element class and group method, with the collection class that the method left."""
        swarms = [cls for cls in program.classes if cls.has_base(fullnames.SWARM)]
        self._swarms = {cls: own_class(program, item_type(cls)) for cls in swarms}

    def check_name(self, move: Move, name: str) -> None:
        """Check that the project's classes of swarms can do with a new group method."""
        family = self._program.relatives(move.element)
        for swarm in (cls for cls, element in self._swarms.items() if element in family):
            self._check(swarm, name, move.routine.owner if move.target else None)

    def check_swarm(self, cls: nodes.TypeInfo, element: nodes.TypeInfo) -> None:
        """Check that `cls` can become a swarm of `element`."""
        family = {relative.fullname for relative in self._program.relatives(element)}
        for (owner, name), sibling in self._names.items():
            if owner in family:
                self._check(cls, name, sibling)

    def add(self, cls: Class, move: Move) -> None:
        self._swarms[cls.info] = move.element
        self._names[move.element.fullname, move.name] = cls

    def _check(self, cls: nodes.TypeInfo, name: str, sibling: Class | None) -> None:
        mentions, classes = self._program.mentions, self._program.classes
        code = [classes[base].written for base in self._program.relatives(cls) if base in classes]
        gain = f'"{cls.name}" would gain the attribute "{name}"'
        if cls.get(name):
            return
        if sibling:  # Today one collection has the method and the other has not.
            raise Unsafe(f'{gain}, by which code may tell it from "{sibling.name}"')
        place = "a library" if name in _DUCKS else mentions.strings.get(name)
        if place := place or mentions.guarded.get(name):
            raise Unsafe(f"{gain}, which {place} may ask for")
        if {"__getattr__", "getattr", "hasattr"} & syntax.identifiers(*code):
            raise Unsafe(f"{gain}, and it looks attributes up by name")
