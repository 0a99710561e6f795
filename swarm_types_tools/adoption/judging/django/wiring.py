"""Which models a query set or manager serves, and which query sets their managers make."""

import ast
from typing import NamedTuple

from ...program import Class, Program, syntax
from .families import Families, Kind, Named
from .makers import DEFAULT, UNKNOWN, classes_returned, is_made_for_own_model


class Installation(NamedTuple):
    """A line such as `objects = Sales.as_manager()` in the body of a model."""

    model: Class
    call: ast.Call
    manager: Named
    """Its `query_set` is the one that the line names, if it names one."""
    annotation: ast.expr | None


class Wiring:
    def __init__(self, program: Program, families: Families) -> None:
        self._families = families
        models = [cls for cls in program.classes.values() if families.is_model(cls)]
        self.installations = [one for model in models for one in self._installations_in(model)]
        self._classes = {one: self._classes_behind(one) for one in self.installations}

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
                made = classes_returned(self._families, method) if method else [UNKNOWN]
                found += [one for one in made if one is not DEFAULT]
                if DEFAULT not in made:
                    return found if declared is DEFAULT else [*found, declared]
        return [*found, declared]

    def made_by(self, cls: Class) -> list[Named]:
        """Return each class of query sets that a manager or an heir makes for some model.

        A query set makes more of its own class.
        """
        if self._families.kind(cls) is Kind.QUERY_SET:
            return [Named(cls)]
        uses = [one.manager for one in self.serving(cls)] or [Named(cls)]
        return list(dict.fromkeys(one for use in uses for one in self.query_sets(use)))

    def sole_query_set(self, cls: Class) -> Class | None:
        made = self.made_by(cls)
        return made[0].cls if len(made) == 1 else None

    def query_sets_behind(self, cls: Class) -> list[Class]:
        """Return the project's query sets that `cls` makes, with their bases."""
        return list(dict.fromkeys(base for one in self.made_by(cls) for base in self._lineage(one)))

    def partners(self, cls: Class) -> list[Class]:
        """Return `cls`, and the query sets and managers that serve some model together with it."""
        found = [other for one in self.serving(cls) for other in self._classes[one]]
        return list(dict.fromkeys([cls, *found]))

    def _installations_in(self, model: Class) -> list[Installation]:
        found = []
        for line in model.written.body:
            match line:
                case ast.Assign(value=ast.Call() as call) | ast.AnnAssign(value=ast.Call() as call):
                    if manager := self._manager_made_by(model, call):
                        annotation = getattr(line, "annotation", None)
                        found.append(Installation(model, call, manager, annotation))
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
