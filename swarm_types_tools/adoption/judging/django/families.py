"""Which of the project's classes are query sets or managers, and how they inherit one another.

mypy cannot say, as it does not follow a base such as `Manager.from_queryset(Sales)`.
"""

import ast
from collections import defaultdict
from enum import StrEnum
from typing import NamedTuple

from mypy import nodes

from ...program import Class, Program, Source, syntax

_NEUTRAL_BASES = "object", "abc.ABC", "typing.Generic"


class Kind(StrEnum):
    QUERY_SET = "query set"
    MANAGER = "manager"


class Named(NamedTuple):
    """The class that an expression names."""

    cls: Class | None = None
    """It is one of the project's, or else it has an `origin`."""
    origin: str = ""
    query_set: "Named | None" = None
    """What it was given with `from_queryset`."""

    @property
    def name(self) -> str:
        return self.cls.name if self.cls else self.origin.rpartition(".")[2]

    def is_djangos(self, *names: str) -> bool:
        is_from_django = self.origin.startswith(("django.db.", "django.contrib.gis.db."))
        return is_from_django and self.name in names

    @property
    def is_plain(self) -> bool:
        return self.is_djangos("QuerySet", "Manager")

    @property
    def is_swarm(self) -> bool:
        return self.origin.startswith("swarm_types.django.")


class Families:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._bases = {cls: self._bases_of(cls) for cls in program.classes.values()}
        self._heirs: dict[Class, list[Class]] = defaultdict(list)
        for cls in self._bases:
            for base in self.lineage(cls)[1:]:
                self._heirs[base].append(cls)

    def named(self, source: Source, expression: ast.expr) -> Named:
        """Return the class that `expression` names, also through variables."""
        query_set, seen = None, set()
        while (step := (source, ast.dump(expression))) not in seen:
            seen.add(step)
            match expression:
                case ast.Subscript(generic):
                    expression = generic
                case ast.Call(ast.Attribute(manager, "from_queryset"), [given, *_]):
                    query_set = query_set or self.named(source, given)
                    expression = manager
                case _:
                    source, expression = self._value_of(source, expression) or (source, expression)
        symbol = source.variables.symbol(expression)
        if isinstance(symbol, nodes.TypeInfo) and (cls := self._program.classes.get(symbol)):
            return Named(cls, query_set=query_set)
        return Named(origin=source.variables.origin(expression), query_set=query_set)

    def _value_of(self, source: Source, variable: ast.expr) -> tuple[Source, ast.expr] | None:
        """Take one step from a variable of a module: to its value, or to where it is imported from.

        mypy's symbol would not do, as django-stubs puts a class of its own in such a variable.
        """
        match variable:
            case ast.Attribute(owner, name):
                module = source.variables.symbol(owner)
                home = self._program.sources.get(module.fullname) if module else None
                return (home, ast.Name(name)) if home else None
            case ast.Name(name) if binding := source.variables.only_binding(name):
                if binding.imported and binding.imported.name:
                    home = self._program.sources.get(source.absolute(binding.imported).module)
                    return (home, ast.Name(binding.imported.name)) if home else None
                assigned = syntax.assignment(binding.statement)
                return (source, assigned[1]) if assigned else None
        return None

    def bases(self, cls: Class) -> dict[ast.expr, Named]:
        return self._bases[cls]

    def lineage(self, cls: Class) -> list[Class]:
        """Return `cls` and then the project's classes that it inherits, the nearest first."""
        found = [cls]
        for one in found:
            parents = [base.cls for base in self._bases[one].values() if base.cls]
            found += [parent for parent in parents if parent not in found]
        return found

    def heirs(self, cls: Class) -> list[Class]:
        return self._heirs[cls]

    def family(self, cls: Class) -> list[Class]:
        """Return the classes that share an instance with `cls`: its heirs, and all their bases."""
        related = [base for heir in [cls, *self.heirs(cls)] for base in self.lineage(heir)]
        return list(dict.fromkeys(related))

    def outside_bases(self, cls: Class) -> list[Named]:
        """Return what `cls` inherits from outside the scanned files."""
        bases = [base for one in self.lineage(cls) for base in self._bases[one].values()]
        return [base for base in bases if not base.cls and base.origin not in _NEUTRAL_BASES]

    def kind(self, cls: Class) -> Kind | None:
        """Go by the names of the bases, so that those of a library count too."""
        if "django" not in self._program.mentions.words or not _may_be_djangos(cls):
            return None
        for base in self.outside_bases(cls):
            if base.name.lower().endswith("queryset"):
                return Kind.QUERY_SET
            if base.name.endswith("Manager"):
                return Kind.MANAGER
        return None

    def is_model(self, cls: Class) -> bool:
        """Tell if `cls` is a model, or may be one through a base that mypy has no types for."""
        bases = self.outside_bases(cls)
        if any(base.is_djangos("Model") for base in bases):
            return True
        return "django" in cls.source.words and _may_be_djangos(cls)

    def library_base(self, cls: Class) -> Named | None:
        """Return a base of a query set or manager whose methods are not known."""
        bases = [base for one in self.family(cls) for base in self.outside_bases(one)]
        return next((base for base in bases if not (base.is_plain or base.is_swarm)), None)

    def is_swarm(self, cls: Class) -> bool:
        return any(base.is_swarm for base in self.outside_bases(cls))

    def _bases_of(self, cls: Class) -> dict[ast.expr, Named]:
        return {base: self.named(cls.source, base) for base in cls.written.bases}


def _may_be_djangos(cls: Class) -> bool:
    is_known = any(base.module_name.startswith("django.") for base in cls.info.mro)
    return is_known or cls.info.fallback_to_any
