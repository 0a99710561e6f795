"""The attributes that a class would gain, as a swarm has every group method of its element class.

Code that asks an object for an attribute, as duck typing does, would then take another branch.
"""

from mypy import nodes

from swarm_types_mypy import fullnames

from ..judging.containers import item_type_of_class, own_class
from ..judging.facts import Facts
from ..plan import Unsafe
from ..program import Class, syntax


class Gains:
    def __init__(self, facts: Facts) -> None:
        program = self._program = facts.program
        self._origins: dict[tuple[str, str], Class | None] = dict.fromkeys(program.group_methods)
        """For each element class and group method, the collection class that the method left."""
        self._swarms: dict[nodes.TypeInfo, nodes.TypeInfo | None] = {}
        """The element class of each class of swarms."""
        for info, cls in program.classes.items():
            # The query sets of one model are meant to have the same methods.
            if info.has_base(fullnames.SWARM) and not facts.families.kind(cls):
                self._swarms[info] = own_class(program, item_type_of_class(info))

    def check_name(self, element: nodes.TypeInfo, name: str, origin: Class | None = None) -> None:
        """Check that the project's classes of swarms can do with a new group method."""
        family = self._program.relatives(element)
        for swarm, its_element in self._swarms.items():
            if its_element in family:
                self._check(swarm, name, origin)

    def check_swarm(self, cls: nodes.TypeInfo, element: nodes.TypeInfo) -> None:
        """Check that `cls` can become a swarm of `element`."""
        family = {relative.fullname for relative in self._program.relatives(element)}
        for (owner, name), origin in self._origins.items():
            if owner in family:
                self._check(cls, name, origin)

    def add(self, cls: Class, element: nodes.TypeInfo, name: str) -> None:
        self._swarms[cls.info] = element
        self._origins[element.fullname, name] = cls

    def _check(self, cls: nodes.TypeInfo, name: str, origin: Class | None) -> None:
        if cls.get(name):
            return
        gain = f'"{cls.name}" would gain the attribute "{name}"'
        if origin:  # Today one collection has the method and the other has not.
            raise Unsafe(f'{gain}, by which code may tell it from "{origin.name}"')
        if asker := self._program.mentions.questions.asking(name):
            raise Unsafe(f"{gain}, which {asker} may ask for")
        code = [relative.written for relative in self._program.own_relatives(cls)]
        if syntax.identifiers(*code) & {"__getattr__", "getattr", "hasattr"}:
            raise Unsafe(f"{gain}, and it looks attributes up by name")
