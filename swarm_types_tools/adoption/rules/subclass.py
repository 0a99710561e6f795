"""A subclass of `list` or another collection, with methods that need only its elements."""

import ast

from mypy import nodes

from ..findings import ClassFinding, Finding
from ..judging.constraints import Constraints
from ..judging.containers import container_base, item_type_of_class
from ..judging.facts import Facts
from ..judging.methods import Sorter
from ..judging.plurals import is_plural
from ..program import Class, Code, Program, syntax


def find(facts: Facts, cls: Class) -> Finding | None:
    container = container_of(facts.program, cls)
    if container is None or facts.families.kind(cls):
        return None
    methods, staying = _SubclassSorter(cls, facts.constraints, container).sort_out()
    item = item_type_of_class(cls.info)
    element = facts.inference.element(cls, item) if methods else None
    if element is None:
        return None
    kind = container.name if container.name in ("list", "set") else "collection"
    finding = ClassFinding.of(cls, element, Code.SUBCLASS, f"is a {kind}", (methods, staying))
    finding.item, finding.container = item, container
    return finding


def container_of(program: Program, cls: Class) -> nodes.TypeInfo | None:
    """Return the collection that `cls` inherits, or `object` for one that mypy cannot find."""
    if container := container_base(program, cls.info):
        return container
    seems_to_be_one = is_plural(cls.name) and _loops_over_itself(cls)
    return cls.info.mro[-1] if cls.info.fallback_to_any and seems_to_be_one else None


def _loops_over_itself(cls: Class) -> bool:
    loops = [node for node in ast.walk(cls.written) if isinstance(node, syntax.Loop)]
    return any(syntax.dotted_name(loop.iter) == ["self"] for loop in loops)


class _SubclassSorter(Sorter):
    def __init__(self, cls: Class, constraints: Constraints, container: nodes.TypeInfo) -> None:
        super().__init__(cls, constraints)
        self._container = container

    def inherits(self, name: str) -> bool:
        return self._container.get(name) is not None
