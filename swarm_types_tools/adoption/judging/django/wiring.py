"""Which models a query set or manager serves, and which query sets their managers make."""

import ast
from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeGuard

from mypy import nodes

from ...program import Body, Class, Program, Reference, Routine, Source, syntax
from ...program.mentions.mocks import makes_a_mock
from .families import Families, Kind, Named

DEFAULT = Named(origin="the default of the manager")
"""The class of query sets that a manager makes unless it is given another."""
_UNKNOWN = Named()


class Installation(NamedTuple):
    """A line such as `objects = Sales.as_manager()` in the body of a model."""

    model: Class
    call: ast.Call
    manager: Named
    """Its `query_set` is the one that the line names, if it names one."""


class Wiring:
    def __init__(self, program: Program, families: Families) -> None:
        self._program = program
        self._families = families
        models = [cls for cls in program.classes.values() if families.is_model(cls)]
        self.installations = [one for model in models for one in self._installations_in(model)]
        self._classes = {one: self._classes_behind(one) for one in self.installations}
        self.references = cache(self._references)

    def serving(self, cls: Class) -> list[Installation]:
        """Return the installations whose manager or query sets inherit `cls`."""
        return [one for one in self.installations if cls in self._classes[one]]

    def shared_model(self, cls: Class) -> Class | None:
        """Return the most specific model that all users of `cls` inherit. A mixin is none."""
        lineages = [self._families.lineage(one.model) for one in self.serving(cls)]
        for base in lineages[0] if lineages else ():
            if self._families.is_model(base) and all(base in lineage for lineage in lineages):
                return base
        return None

    def declared_for(self, manager: Class) -> set[Named]:
        """Return what `Manager.get_queryset` makes for `manager`, on any of its models."""
        return {self._declared_query_set(one.manager) for one in self.serving(manager)}

    def _declared_query_set(self, manager: Named) -> Named:
        """Return what `Manager.get_queryset` makes for `manager`."""
        if manager.query_set:
            return manager.query_set
        for cls in self._lineage(manager):
            for target, value in filter(None, map(syntax.assignment, cls.written.body)):
                if syntax.last_name(target) == "_queryset_class":
                    return self._families.named(cls.source, value)
            for base in self._families.bases(cls).values():
                if base.query_set:
                    return base.query_set
        return DEFAULT

    def query_sets(self, manager: Named) -> list[Named]:
        """Return each class that the `get_queryset` of `manager` may make."""
        declared, found = self._declared_query_set(manager), []
        for cls in self._lineage(manager):
            if "get_queryset" in cls.info.names:
                method = cls.methods.get("get_queryset")
                made = self._made_by(method) if method else [_UNKNOWN]
                found += [one for one in made if one is not DEFAULT]
                if DEFAULT not in made:
                    return found if declared is DEFAULT else [*found, declared]
        return [*found, declared]

    def made_by(self, manager: Class) -> list[Named]:
        """Return each class of query sets that `manager` or an heir makes for some model."""
        uses = [one.manager for one in self.serving(manager)] or [Named(manager)]
        return list(dict.fromkeys(one for use in uses for one in self.query_sets(use)))

    def sole_query_set(self, manager: Class) -> Class | None:
        made = self.made_by(manager)
        return made[0].cls if len(made) == 1 else None

    def query_sets_behind(self, manager: Class) -> list[Class]:
        """Return the project's query sets that `manager` makes, with their bases."""
        made = self.made_by(manager)
        return list(dict.fromkeys(cls for one in made for cls in self._lineage(one)))

    def partners(self, cls: Class) -> list[Class]:
        """Return `cls`, and the query sets and managers that serve some model together with it."""
        found = [other for one in self.serving(cls) for other in self._classes[one]]
        return list(dict.fromkeys([cls, *found]))

    def stray_use(self, cls: Class, model: nodes.TypeInfo) -> Reference | None:
        """Return a use of `cls` that may give it to another model, and is no installation."""
        models = {one.name for one in [model, *self._program.heirs[model]]}
        for heir in cls, *self._families.heirs(cls):
            for reference in self.references(heir):
                is_for_the_model = models.intersection(_model_given_to(reference.parent)[-1:])
                if not (is_for_the_model or self._is_accounted_for(reference)):
                    return reference
        return None

    def _references(self, cls: Class) -> list[Reference]:
        """Return the uses of `cls`, also under another name, but not those of a namesake."""
        found = list(self._program.mentions.references(cls.name))
        for reference in list(found):
            if isinstance(reference.node, ast.alias) and reference.node.asname:
                renamed = self._program.mentions.references(reference.node.asname)
                found += [one for one in renamed if one.file is reference.file]
        return [one for one in found if not self._means_another_class(one, cls)]

    def _installations_in(self, model: Class) -> list[Installation]:
        found = []
        for _, value in filter(None, map(syntax.assignment, model.written.body)):
            if isinstance(value, ast.Call) and (manager := self._manager_made_by(model, value)):
                found.append(Installation(model, value, manager))
        return found

    def _manager_made_by(self, model: Class, call: ast.Call) -> Named | None:
        match call.func:
            case ast.Attribute(query_set, "as_manager"):
                given = self._families.named(model.source, query_set)
                return Named(origin="django.db.models.Manager", query_set=given)
        named = self._families.named(model.source, call.func)
        is_own = named.cls is not None and self._families.kind(named.cls) is Kind.MANAGER
        return named if is_own or named.query_set else None

    def _lineage(self, named: Named) -> list[Class]:
        return self._families.lineage(named.cls) if named.cls else []

    def _classes_behind(self, installation: Installation) -> list[Class]:
        managers = self._lineage(installation.manager)
        query_sets = self.query_sets(installation.manager)
        # Any method of a manager may make a query set of its own for the manager's model.
        for manager in managers:
            calls = [node for node in ast.walk(manager.written) if is_made_for_own_model(node)]
            query_sets += [self._families.named(manager.source, call.func) for call in calls]
        return [*managers, *(cls for one in query_sets for cls in self._lineage(one))]

    def _made_by(self, method: Routine) -> list[Named]:
        """Return the classes of what a `get_queryset` returns. `DEFAULT` stands for `super()`."""
        statements = list(syntax.evaluated(method.written.body))
        pending = [line.value for line in statements if isinstance(line, ast.Return) and line.value]
        found, seen = [], set()
        while pending:
            match value := pending.pop():
                case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "get_queryset")):
                    found.append(DEFAULT)
                case ast.Call(callee) if is_made_for_own_model(value):
                    is_declared = syntax.last_name(callee) == "_queryset_class"
                    named = self._families.named(method.source, callee)
                    found.append(DEFAULT if is_declared else named)
                case ast.Call(ast.Attribute(start)):  # A chain keeps the class that it starts with.
                    pending.append(start)
                case ast.IfExp(_, one, other):
                    pending += one, other
                case ast.Name(variable) if variable not in seen:
                    seen.add(variable)
                    values = _values_of(variable, method)
                    pending += values
                    found += [] if values else [_UNKNOWN]
                case ast.Name():
                    pass
                case _:
                    found.append(_UNKNOWN)
        return found or [_UNKNOWN]

    def _means_another_class(self, reference: Reference, cls: Class) -> bool:
        source, node = reference
        if isinstance(node, ast.alias):
            node = ast.Name(node.asname or node.name)
        elif isinstance(node, ast.Constant) and node.value == cls.name:
            node = ast.Name(cls.name)
        if not isinstance(source, Source) or not isinstance(node, ast.expr):
            return False
        return self._families.named(source, node).cls not in (None, cls)

    def _is_accounted_for(self, reference: Reference) -> bool:
        if isinstance(reference.node, ast.alias | ast.Constant):
            return True  # An import is judged where the name is used.
        if reference.file.is_django_migration and _is_among_managers(reference):
            return True
        if reference.is_in(*(one.call for one in self.installations)):
            return True
        return _makes_no_instance(reference) or self._is_part_of_a_known_class(reference)

    def _is_part_of_a_known_class(self, reference: Reference) -> bool:
        """Tell if `reference` goes into a query set or a manager whose own uses are followed."""
        cls = class_around(reference)
        if cls is None:
            return self._is_in_an_installed_variable(reference)
        return self._families.kind(cls) is not None and _is_building_block(reference, cls)

    def _is_in_an_installed_variable(self, reference: Reference) -> bool:
        """Tell if it is in a line such as `SalesManager = Manager.from_queryset(Sales)`."""
        *_, statement, _ = reference.surroundings()
        assigned = syntax.assignment(statement)
        if assigned is None or not _is_from_queryset(assigned[1]):
            return False
        uses = self._program.mentions.references(syntax.last_name(assigned[0]))
        return all(self._is_accounted_for(one) for one in uses if not one.is_in(statement))


def is_made_for_own_model(node: ast.AST) -> TypeGuard[ast.Call]:
    """Tell if `node` is a call such as `Sales(self.model, using=self._db)`."""
    return _model_given_to(node) == ["self", "model"]


def _model_given_to(node: ast.AST) -> list[str]:
    """Return the dotted name that a call would pass to a query set as its model."""
    if not isinstance(node, ast.Call):
        return []
    given = [*node.args[:1], *(one.value for one in node.keywords if one.arg == "model")]
    return syntax.dotted_name(given[0]) if given else []


def class_around(reference: Reference) -> Class | None:
    classes = reference.file.classes if isinstance(reference.file, Source) else []
    return next((cls for cls in classes if reference.is_in(cls.written)), None)


def _values_of(variable: str, method: Routine) -> list[ast.expr]:
    """Return what a method assigns to a local variable, if nothing else binds that."""
    body = Body(method.written)
    stores = [one for one in body.mentions(variable) if isinstance(one.ctx, ast.Store)]
    assigned = [syntax.assignment(body.parents[store]) for store in stores]
    return [one[1] for one in assigned if one] if all(assigned) else []


def _is_from_queryset(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and syntax.last_name(value.func) == "from_queryset"


def _is_among_managers(reference: Reference) -> bool:
    """A migration lists the managers of the model that it stands for."""
    around = reference.surroundings()
    return any(isinstance(node, ast.keyword) and node.arg == "managers" for node in around)


def _makes_no_instance(reference: Reference) -> bool:
    """Tell if `reference` is in an annotation or a test of a class, or only takes an attribute."""
    match reference.parent:
        case ast.Call(ast.Name("isinstance" | "issubclass" | "super" | "cast" | "TypeVar")):
            return True
        case ast.Call(ast.Attribute(attr="assertIsInstance" | "assertNotIsInstance" | "cast")):
            return True
        case ast.Call(callee) if makes_a_mock(callee):
            return True
        case ast.Attribute(attr=name):
            return name not in ("as_manager", "from_queryset")
    around = list(reference.surroundings())
    return any(child in _annotations_of(node) for child, node in pairwise(around))


def _annotations_of(node: ast.AST) -> list[ast.expr | None]:
    match node:
        case ast.arg() | ast.AnnAssign():
            return [node.annotation]
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return [node.returns]
    return []


def _is_building_block(reference: Reference, cls: Class) -> bool:
    if reference.is_in(*cls.written.bases) or is_made_for_own_model(reference.parent):
        return True
    assigned = syntax.assignment(reference.parent)
    return assigned is not None and syntax.last_name(assigned[0]) == "_queryset_class"
