"""Names for group methods, which nothing hides and which no other suggestion takes."""

from mypy import nodes

from swarm_types_mypy.model import records

from ...names import free_name
from ..judging.methods import CONTAINER_NAMES
from ..program import Program

_HIDDEN = CONTAINER_NAMES | {*dir(dict)}


class Names:
    def __init__(self, program: Program) -> None:
        self._program = program
        found = filter(None, map(records.read, program.modules.values()))
        self.present = {(one.owner, one.name) for record in found for one in record.definitions}
        """The class and the name of each group method that exists already."""
        self._groups, self._attributes = {*self.present}, set[tuple[str, str]]()

    def group_name(self, element: nodes.TypeInfo, wish: str, barred: set[str] = _HIDDEN) -> str:
        """Take a name for collections of `element` to call, other than the `barred` ones."""
        wish = f"_{wish.lstrip('_')}" if wish.startswith("__") else wish
        return self._take(element, self._groups, barred, wish, f"{wish}_all")

    def attribute(self, element: nodes.TypeInfo, name: str) -> str:
        """Take a name for a def in `element`. No code has that word, so none can ask for it."""
        wish, words = f"{name.removesuffix('_all')}_all", self._program.mentions.words
        self._attributes |= {(element.fullname, wish)} if element.get(wish) else set()
        return self._take(element, self._attributes, words, wish, f"{name}_of_group")

    def _take(
        self, element: nodes.TypeInfo, taken: set[tuple[str, str]], barred: set[str], *wishes: str
    ) -> str:
        family = [cls.fullname for cls in self._program.relatives(element)]
        name = free_name(lambda n: n in barred or any((cls, n) in taken for cls in family), *wishes)
        taken.add((element.fullname, name))
        return name
