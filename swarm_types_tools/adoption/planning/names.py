"""The two names of a group method: the one that collections call, and the one after `def`."""

import ast

from mypy import nodes

from swarm_types_mypy import fullnames

from ...names import free_name
from ..judging.django import names as django_names
from ..judging.facts import Facts
from ..judging.methods import CONTAINER_NAMES
from ..plan import Unsafe
from ..program import Class, annotations, syntax

_HIDDEN_BY_CONTAINERS = CONTAINER_NAMES | set(dir(dict))
_ACCESSOR_ENDINGS = "_set", "_id", "_display"


class Names:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._program = facts.program
        self._groups = set(facts.program.group_methods)
        self._attributes: set[tuple[str, str]] = set()

    def check_free(self, element: nodes.TypeInfo, name: str) -> None:
        if self._is_in(self._groups, element, name):
            raise Unsafe(f'another group method has the name "{name}"')

    def take(self, element: nodes.TypeInfo, name: str) -> None:
        self._groups.add((element.fullname, name))

    def for_helper(self, element: nodes.TypeInfo, wish: str) -> str:
        """Return a name for collections to call, which none of them has for something else."""

        def is_taken(name: str) -> bool:
            is_djangos = self._is_model(element) and name in django_names.OF_QUERY_SETS_AND_MANAGERS
            is_hidden = is_djangos or name in _HIDDEN_BY_CONTAINERS
            return is_hidden or self._is_in(self._groups, element, name)

        return free_name(is_taken, wish, f"{wish}_all")

    def attribute(self, target: Class, name: str) -> str:
        """Take the name for the def of a moved method: its old one, if an element may gain that."""
        element = target.info

        def is_taken(wish: str) -> bool:
            if self._is_in(self._attributes, element, wish) or self._has(element, wish):
                return True
            if wish == name:
                return self._may_have(element, name) or self._may_be_asked_for(target, name)
            return wish in self._program.mentions.words  # No code can ask for a word that none has.

        chosen = free_name(is_taken, name, f"{name.removesuffix('_all')}_all", f"{name}_of_group")
        self._attributes.add((element.fullname, chosen))
        return chosen

    def _is_in(self, taken: set[tuple[str, str]], element: nodes.TypeInfo, name: str) -> bool:
        return any((cls.fullname, name) in taken for cls in self._program.relatives(element))

    def _has(self, element: nodes.TypeInfo, name: str) -> bool:
        return any(name in cls.names for cls in self._program.relatives(element))

    def _may_have(self, element: nodes.TypeInfo, name: str) -> bool:
        """Tell if an element may have the attribute `name`, although mypy sees none."""
        if self._has(element, "__getattr__"):
            return True
        if element.metaclass_type and element.metaclass_type.type.get(name):
            return True
        classes = [element, *self._program.heirs[element]]
        if any(self._has_unknown_base(cls) for cls in classes):
            return True
        # An element that is a swarm itself has the group methods of its own elements.
        if element.has_base(fullnames.LAZY_SWARM) and name in {one for _, one in self._groups}:
            return True
        return self._is_model(element) and self._django_may_give(name)

    def _has_unknown_base(self, info: nodes.TypeInfo) -> bool:
        if not info.fallback_to_any:
            return False
        bases = self._facts.families.outside_bases(self._program.classes[info])
        return not all(base.is_djangos("Model") for base in bases)

    def _django_may_give(self, name: str) -> bool:
        """A relation gives a model an attribute that is named after the other model."""
        patterned = filter(None, self._program.mentions.questions.related_endings)
        if name in django_names.OF_MODELS or name.endswith((*_ACCESSOR_ENDINGS, *patterned)):
            return True
        return any(cls.name.lower() == name for cls in self._program.classes)

    def _may_be_asked_for(self, target: Class, name: str) -> bool:
        mentions = self._program.mentions
        if mentions.questions.asking(name) or name in mentions.modules.replaced:
            return True
        if self._is_model(target.info) and name in django_names.HOOKS_OF_MODELS:
            return True
        relatives = self._program.own_relatives(target.info)
        return _signatures_read(target, name) or any(map(_probes_itself, relatives))

    def _is_model(self, element: nodes.TypeInfo) -> bool:
        cls = self._program.classes.get(element)
        return cls is not None and self._facts.families.is_model(cls)


def _signatures_read(cls: Class, name: str) -> bool:
    """A method named `date` would hide that class from the annotations around it."""
    nodes = list(syntax.evaluated(cls.written.body))
    written = [node.annotation for node in nodes if isinstance(node, ast.arg | ast.AnnAssign)]
    written += [node.returns for node in nodes if isinstance(node, syntax.Def)]
    return name in annotations.names(*filter(None, written))


def _probes_itself(cls: Class) -> bool:
    """Tell if `cls` asks whether its instance has an attribute whose name is not known."""
    for node in ast.walk(cls.written):
        match node:
            case ast.Call(ast.Name("hasattr"), [owner, name]) | ast.Call(
                ast.Name("getattr"), [owner, name, _]
            ):
                is_own = not syntax.identifiers(owner).isdisjoint({"self", "cls"})
                if is_own and not isinstance(name, ast.Constant):
                    return True
    return False
