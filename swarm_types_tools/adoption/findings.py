"""What the rules find: code that could be group methods. Whether it moves is the plan's matter."""

from dataclasses import dataclass

from mypy import nodes, types

from .judging.methods import Method
from .program import Class, Code, Routine


@dataclass(eq=False)
class Finding:
    """On its own, this is a group call that needs compiling."""

    file: str
    line: int
    code: Code
    name: str
    element: nodes.TypeInfo
    summary: str

    @property
    def routines(self) -> list[Routine]:
        """What could be group methods, each after those that it calls."""
        return []


@dataclass(eq=False)
class HelperFinding(Finding):
    """A function, static method or classmethod that takes the collection as a parameter."""

    helper: Routine

    @classmethod
    def of(cls, helper: Routine, element: nodes.TypeInfo, code: Code, kind: str) -> "HelperFinding":
        summary = f'{kind} "{helper.label}" takes a collection of "{element.name}"'
        return cls(helper.source.path, helper.line, code, helper.label, element, summary, helper)

    @property
    def routines(self) -> list[Routine]:
        return [self.helper]


@dataclass(eq=False)
class ClassFinding(Finding):
    """A class whose instances are the collections."""

    cls: Class
    methods: list[Method]
    staying: dict[Routine, str]
    """Its other methods, each with the reason."""
    item: types.ProperType | None = None
    """How it declares its elements."""
    container: nodes.TypeInfo | None = None
    """The library's collection that it inherits."""

    @classmethod
    def of(
        cls,
        found: Class,
        element: nodes.TypeInfo,
        code: Code,
        relation: str,
        sorted_out: tuple[list[Method], dict[Routine, str]],
    ) -> "ClassFinding":
        methods, staying = sorted_out
        methods = sorted(methods, key=lambda method: len(method.calls - {method.routine}))
        summary = f'Class "{found.name}" {relation} of "{element.name}"'
        path = found.source.path
        return cls(path, found.line, code, found.name, element, summary, found, methods, staying)

    @property
    def routines(self) -> list[Routine]:
        return [method.routine for method in self.methods]
