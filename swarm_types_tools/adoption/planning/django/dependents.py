"""Whether the code that names an emptied query set or manager can do without that class."""

import ast
from collections.abc import Callable, Collection

from ...judging.django.makers import is_made_for_own_model
from ...judging.django.uses import class_around, manager_variable_around
from ...judging.django.wiring import Installation
from ...program import Class, Program, Reference, Routine, Source, annotations, syntax
from ...program.variables import imports_in
from .. import obstacles
from ..planner import Planner


class Dependents:
    def __init__(
        self, planner: Planner, managers: Collection[Class], leaves: Callable[[Routine], bool]
    ) -> None:
        """`managers` are those that may be changed. `leaves` tells if a method moves or goes."""
        self._planner = planner
        self._wiring = planner.facts.wiring
        self._managers = managers
        self._leaves = leaves

    def can_do_without(self, cls: Class) -> bool:
        references = self._planner.facts.uses.of(cls)
        uses = _without_imports(references)
        if not self._can_be_unbound(cls.name, cls.source, references):
            return False
        return all(self._is_rewritten(cls, use) for use in uses)

    def _can_be_unbound(self, name: str, home: Source, references: list[Reference]) -> bool:
        """Tell if the imports of a class or a variable can go, once its other uses have gone."""
        uses = _without_imports(references)
        if not uses or name in self._planner.program.mentions.unparsed:
            return False
        # Nothing may then be left to import its module.
        if any(use.file is not home for use in uses) and _has_effects(self._planner.program, home):
            return False
        return all(_can_be_dropped(one, uses) for one in references if one not in uses)

    def _is_rewritten(self, cls: Class, use: Reference) -> bool:
        """Tell if the code at `use` goes too, or is of a kind that the rewiring changes."""
        if installation := self._installation_around(use):
            # An annotation gives way to that of a `SwarmManager`, so its class must be the manager.
            is_replaced = use.is_in(installation.call) or installation.manager.cls is cls
            return is_replaced and self._can_be_rewritten(installation)
        if line := manager_variable_around(use):
            return self._can_variable_go(line, use)
        if cls in self._managers:
            return False
        around = class_around(use)
        if around is None or cls not in self._wiring.partners(around):
            return False
        return use.is_in(*self._signatures_that_change(around), *self._wiring_in(around))

    def _can_be_rewritten(self, installation: Installation) -> bool:
        """A library's manager may need a query set of its own kind."""
        manager = installation.manager
        is_known = manager.is_plain or manager.is_swarm or manager.cls in self._managers
        return is_known and obstacles.is_editable(self._planner.program, installation.model)

    def _installation_around(self, use: Reference) -> Installation | None:
        for installation in self._wiring.installations:
            if use.is_in(installation.call, *filter(None, [installation.annotation])):
                return installation
        return None

    def _can_variable_go(self, line: ast.Assign, use: Reference) -> bool:
        """Tell if a variable for `Manager.from_queryset(Sales)` only serves to install that."""
        home, name = use.file, syntax.last_name(line.targets[0])
        if not isinstance(home, Source) or not home.variables.only_binding(name):
            return False
        if not self._planner.facts.families.named(home, line.value).is_plain:
            return False
        references = self._planner.facts.uses.of_variable(line)
        installations = map(self._installation_around, _without_imports(references))
        if not all(one and self._can_be_rewritten(one) for one in installations):
            return False
        return self._can_be_unbound(name, home, references)

    def _signatures_that_change(self, cls: Class) -> list[ast.expr]:
        leaving = filter(self._leaves, cls.methods.values())
        parts = [part for method in leaving for part in method.parts]
        return [annotation for part in parts for annotation in annotations.of(part).values()]

    def _wiring_in(self, manager: Class) -> list[ast.expr]:
        """Return the places where a manager names the class of its query sets."""
        if manager not in self._managers:
            return []
        found: list[ast.expr] = [one for one in manager.written.bases if isinstance(one, ast.Call)]
        if maker := manager.methods.get("get_queryset"):
            found += [call.func for call in filter(is_made_for_own_model, ast.walk(maker.written))]
            found += filter(None, [maker.written.returns])
        return found


def _without_imports(references: list[Reference]) -> list[Reference]:
    return [one for one in references if not isinstance(one.node, ast.alias)]


def _can_be_dropped(imported: Reference, uses: list[Reference]) -> bool:
    assert isinstance(imported.node, ast.alias)
    if imported.node.asname or not isinstance(imported.file, Source):
        return False
    # An import that its own file makes no use of is there for other files.
    if not any(use.file is imported.file for use in uses):
        return False
    _, _, block, *_ = imported.surroundings()
    return isinstance(block, ast.Module) or syntax.is_type_checking(block)


def _has_effects(program: Program, source: Source) -> bool:
    """Tell if an import of `source` may do more than define names, such as connect a signal."""
    if not all(map(_only_defines, syntax.code(source.module))):
        return True
    # An import of one of the project's modules that nothing reads is there for its effects.
    read = annotations.read_by(source.module)
    imports = [source.absolute(one) for line in source.module.body for one in imports_in(line)]
    unread = [one.module.partition(".")[0] for one in imports if one.variable not in read]
    return not program.packages.isdisjoint(unread)


def _only_defines(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Assign([ast.Name()]) | ast.AnnAssign():
            return True
        case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
            return not statement.decorator_list
    return syntax.is_type_checking(statement)
