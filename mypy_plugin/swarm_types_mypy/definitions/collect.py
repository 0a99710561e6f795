"""Collects what a module defines, once mypy has analysed it, and checks those definitions."""

from mypy import nodes, types

from .. import codes, fullnames
from ..internals import aliases, imports
from ..internals.build import Report
from ..internals.symbols import settle_type
from ..model import lookup, managers, records, syntax
from ..model.quotes import Quotes
from ..model.records import Definition, Record
from ..model.registry import Registry
from ..model.scope import imports_of
from . import decorators, families, manager_classes, query_set_classes, slices, swarm_classes


class Collector:
    def __init__(self, registry: Registry, tree: nodes.MypyFile) -> None:
        self._registry = registry
        self._tree = tree
        self._classes: list[nodes.ClassDef] = []
        self._extensions: list[tuple[syntax.Function, syntax.Scope]] = []
        self._placed: list[tuple[Definition, nodes.Context]] = []
        self._overloaded: set[str] = set()
        self._record = records.empty()
        self._quotes = Quotes(self._record_of)

    def _record_of(self, module: str) -> Record:
        return self._record if module == self._tree.fullname else self._registry.record(module)

    def collect_aliases(self, report: Report) -> None:
        """Record only the quoted aliases, for a module that does not use the package."""
        for statement in self._tree.defs:
            if isinstance(statement, nodes.AssignmentStmt) and statement.is_alias_def:
                swarm_classes.note_alias(statement, self._tree, self._record, self._quotes)
        self._registry.replace(self._tree, self._record)

    def collect(self, report: Report) -> None:
        """Record the module's group methods, classes and aliases, and most of its extensions."""
        for statement, scope in syntax.statements(self._tree):
            if isinstance(statement, nodes.Decorator | nodes.OverloadedFuncDef):
                self._function(statement, scope, report)
            elif isinstance(statement, nodes.ClassDef) and statement.info:
                self._class(statement, report)
            elif isinstance(statement, nodes.AssignmentStmt) and statement.is_alias_def:
                swarm_classes.note_alias(statement, scope, self._record, self._quotes)
            elif isinstance(statement, nodes.AssignmentStmt):
                managers.note_mark(statement, scope.fullname, self._record)
            else:
                imports.correct(self._tree, statement, scope, self._registry.build.options)
        manager_classes.correct_managers(self._registry, self._tree)
        self._collect_extensions(report, is_last=False)
        self._store()

    def complete(self, report: Report) -> None:
        """Record what depends on the records of the other modules in the import cycle."""
        manager_classes.correct_models(self._registry, self._tree)
        classes = [node.info for node in self._classes]
        # The methods of `Chainable` count only once some class inherits them.
        for cls in [] if fullnames.is_ours(self._tree.fullname) else classes:
            self._overloaded |= lookup.overloaded(self._registry, cls)
        if self._extensions or self._overloaded:
            self._collect_extensions(report, is_last=True)
            self._store()

    def _store(self) -> None:
        definitions = [definition for definition, _ in self._placed]
        record = self._record._replace(definitions=definitions, overloaded=sorted(self._overloaded))
        self._registry.replace(self._tree, record)

    def _collect_extensions(self, report: Report, *, is_last: bool) -> None:
        """Record the extensions that are still pending.

        An extension may override one from a module that comes later in the same import cycle. So
        one that seems malformed is kept for a second try, and is reported only if `is_last`.
        """
        pending, self._extensions = self._extensions, []
        for function, scope in pending:
            try:
                for found in decorators.extension_definitions(
                    self._earlier, self._quotes, self._tree.fullname, function, scope
                ):
                    self._placed.append((found, _line_of(function)))
            except decorators.Malformed as problem:
                if is_last:
                    report(str(problem), _line_of(function), codes.DEFINITION)
                else:
                    self._extensions.append((function, scope))

    def check(self, report: Report) -> None:
        """Report clashes among definitions, imports and base classes, and faulty swarm classes."""
        registry = self._registry
        statements = imports_of(registry, self._tree)
        # Imports matter only to extensions, and to the daemon, for which an edit may add one.
        do_imports_matter = registry.extensions or registry.build.tracks_targets
        imported = statements.at_top_level.imported if do_imports_matter else set()
        classes = {node.info.fullname: node.info for node in self._classes}
        needs = [f"{module}.{records.SYMBOL}" for module in imported]
        for why, statement in families.clashes_between_imports(registry, self._tree, statements):
            report(why, statement, codes.DEFINITION)
        for new, context in self._placed:
            owner = classes.get(new.owner) or registry.find_class(new.owner)
            if owner:
                needs += lookup.dependencies(owner) if new.is_extension else ()
                if problem := families.clash_at_definition(registry, new, owner, imported):
                    report(problem, context, codes.DEFINITION)
        for node in self._classes:
            if registry.build.tracks_targets:
                needs += *lookup.dependencies(node.info), *slices.dependencies(node.info)
            problems = [
                *families.clashes_between_bases(registry, node.info, imported),
                *swarm_classes.problems(node, self._record),
            ]
            for problem in problems:
                report(problem, node, codes.DEFINITION)
        registry.build.link(set(needs), [self._tree.fullname])

    def _class(self, node: nodes.ClassDef, report: Report) -> None:
        self._classes.append(node)
        swarm_classes.note_class(node, self._record, self._quotes)
        slices.correct_types(node.info)
        query_set_classes.correct_types(self._registry, node, report)
        if any(base.fullname == fullnames.CHAINABLE for base in node.info.mro[1:]):
            self._record.chainables.append(node.info.fullname)
        # mypy drops the bodies of the functions that it will not check.
        has_bodies = not (self._tree.is_stub or self._registry.build.is_silent(self._tree))
        if has_bodies and node.info.has_base(fullnames.SWARM) and swarm_classes.drops_of(node):
            self._record.dropping_of.append(node.info.fullname)

    def _function(self, function: syntax.Function, scope: syntax.Scope, report: Report) -> None:
        parts = syntax.parts(function)
        used = {
            syntax.decorator_name(decorator)
            for part in parts
            for decorator in part.original_decorators
        }
        if fullnames.EXTEND in used:
            self._extensions.append((function, scope))
        elif used.intersection(records.MARKS):
            try:
                found = decorators.group_definition(self._tree.fullname, function, scope)
                self._placed.append((found, _line_of(function)))
            except decorators.Malformed as problem:
                report(str(problem), _line_of(function), codes.DEFINITION)
            else:
                self._put_marks_back(function)
        else:
            return
        # mypy infers the type of a decorated function only when it checks the `def`. In an import
        # cycle, a call may be checked before that.
        if isinstance(function, nodes.Decorator) and len(function.decorators) == 1:
            signature = function.func.type
            if isinstance(signature, types.CallableType):
                settle_type(function, signature)

    def _put_marks_back(self, function: syntax.Function) -> None:
        """Have mypy apply `@groupmethod` and `@groupproperty`, so that it checks the signature."""
        decorator = self._registry.find_class(fullnames.GROUP_CALL.removesuffix(".__call__"))
        assert decorator
        parts = syntax.parts(function)
        # On an overload, the mark stands for `@classmethod` alone, unless there is only a stub.
        if isinstance(function, nodes.OverloadedFuncDef) and function.impl:
            parts = parts[-1:]
        for part in parts:
            for mark in syntax.uses(part, *records.CLASSMETHOD_MARKS):
                aliases.put_back(part, mark, types.Instance(decorator, []))

    def _earlier(self, fullname: str) -> list[Definition]:
        module = fullname.rpartition(".")[0]
        own = [definition for definition, _ in self._placed]
        known = own if module == self._tree.fullname else self._registry.record(module).definitions
        return [old for old in known if old.is_extension and old.fullname == fullname]


def _line_of(function: syntax.Function) -> nodes.Context:
    """Return the `def` that a `type: ignore` for `function` goes on."""
    return syntax.parts(function)[-1].func
