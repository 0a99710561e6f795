"""What the moves make needless: methods that only pass a call on, and classes with nothing left."""

import ast
from collections.abc import Sequence

from ...judging.django.families import Kind
from ...judging.django.sorters import is_forwarder
from ...judging.django.wiring import DEFAULT, class_around, is_made_for_own_model
from ...plan import Unsafe
from ...program import Class, Code, Reference, Routine, Source, annotations, syntax
from ...program.variables import imports_in
from .. import obstacles
from ..planner import Planner


class Leftovers:
    def __init__(self, planner: Planner, losing: Sequence[Class]) -> None:
        """`losing` are the classes that lose a method to their model."""
        self._planner = planner
        self._families = planner.facts.families
        self._wiring = planner.facts.wiring
        self.methods: dict[Routine, str] = {}
        """The needless methods of managers, each with the reason."""
        self.gone: list[Class] = []

        involved = dict.fromkeys(one for cls in losing for one in self._wiring.partners(cls))
        query_sets = [cls for cls in involved if self._families.kind(cls) is Kind.QUERY_SET]
        self._managers = [cls for cls in involved if self._can_be_changed(cls, Kind.MANAGER)]
        for manager in self._managers:
            for method in filter(self._is_spare_forwarder, manager.methods.values()):
                self.methods[method] = "the manager passes the call on by itself"
        self.gone += filter(self._can_go, query_sets)
        for manager in self._managers:
            maker = manager.methods.get("get_queryset")
            if maker and self.is_default(manager, syntax.returned(maker.written)):
                self.methods[maker] = "a SwarmManager does the same"
        self.gone += filter(self._can_go, self._managers)

        needing = [cls for cls in involved if self._must_be_a_swarm(cls, losing)]
        needing = [
            cls for cls in needing if cls not in self.gone and not self._families.is_swarm(cls)
        ]
        self.new_swarms = [
            cls for cls in needing if set(self._families.lineage(cls)[1:]).isdisjoint(needing)
        ]
        """The classes that stay and get a new base, which their heirs then inherit."""

    def is_default(self, manager: Class, value: ast.AST | None) -> bool:
        """Tell if `value` will be just what the `get_queryset` of a `SwarmManager` returns."""
        if value is None or not (is_made_for_own_model(value) and _has_usual_arguments(value)):
            return False
        has_own_base = self._families.lineage(manager) != [manager]
        if has_own_base or self._wiring.declared_for(manager) != {DEFAULT}:
            return False
        return self._families.named(manager.source, value.func).cls in self.gone

    def _must_be_a_swarm(self, cls: Class, losing: Sequence[Class]) -> bool:
        if self._families.kind(cls) is Kind.QUERY_SET:
            managers = [one for one in losing if self._families.kind(one) is Kind.MANAGER]
            made = [one.cls for manager in managers for one in self._wiring.made_by(manager)]
            return cls in losing or cls in made
        # A manager that is given a query set passes group calls on, whatever its base is.
        if DEFAULT not in self._wiring.declared_for(cls):
            return False
        maker = cls.methods.get("get_queryset")
        calls_super = maker and any(self.is_default(cls, one) for one in ast.walk(maker.written))
        return bool(calls_super) or any(map(self._leaves, cls.methods.values()))

    def _can_be_changed(self, cls: Class, kind: Kind) -> bool:
        if self._families.kind(cls) is not kind or self._families.library_base(cls):
            return False
        is_silenced = cls.source.silence.covers_header(Code.QUERY_SET, cls.written)
        return not is_silenced and obstacles.is_editable(self._planner.program, cls)

    def _is_spare_forwarder(self, method: Routine) -> bool:
        manager = method.owner
        assert manager
        if not is_forwarder(method) or method.name.startswith("_"):
            return False
        if any(
            method.name in one.info.names
            for one in self._families.family(manager)
            if one is not manager
        ):
            return False
        try:
            obstacles.check_leaving(self._planner.program, manager, method.name, [*method.parts])
        except Unsafe:
            return False
        # It must stand for one method, which moves, on every model that has the manager.
        query_set = self._wiring.sole_query_set(manager)
        callee = query_set.methods.get(method.name) if query_set else None
        return (
            callee is not None
            and self._planner.will_move(callee)
            and _takes_the_same(method, callee)
        )

    def _can_go(self, cls: Class) -> bool:
        kind = self._families.kind(cls)
        if not (kind and self._can_be_changed(cls, kind) and self._is_emptied(cls)):
            return False
        if self._families.heirs(cls) or not self._adds_only_a_name(cls):
            return False
        if cls.name in self._planner.program.mentions.unparsed:
            return False
        references = self._wiring.references(cls)
        if any(one.file is not cls.source for one in references) and _has_effects(cls.source):
            return False
        return bool(references) and all(self._can_do_without(one, references) for one in references)

    def _is_emptied(self, cls: Class) -> bool:
        leaving = [one for one in cls.methods.values() if self._leaves(one)]
        lines: list[ast.stmt] = [part for method in leaving for part in method.parts]
        names = {method.name for method in leaving}
        lines += [alias.line for alias in cls.aliases.values() if alias.method in names]
        return all(line in lines for line in syntax.code(cls.written))

    def _leaves(self, method: Routine) -> bool:
        return self._planner.will_move(method) or method in self.methods

    def _adds_only_a_name(self, cls: Class) -> bool:
        """Tell if `cls` without its methods is the same as a class of swarm-types."""
        if cls.written.decorator_list or cls.written.keywords:
            return False
        if self._families.lineage(cls) != [cls]:
            return False
        given = [base.query_set for base in self._families.bases(cls).values() if base.query_set]
        return all(query_set.cls in self.gone for query_set in given)

    def _can_do_without(self, reference: Reference, all_references: list[Reference]) -> bool:
        """Tell if the code at `reference` goes too, or is of a kind that the rewiring changes."""
        if not isinstance(reference.file, Source):
            return False
        if isinstance(reference.node, ast.alias):
            # An import that its file makes no use of is there for other files.
            others = [one for one in all_references if not isinstance(one.node, ast.alias)]
            is_used = any(one.file is reference.file for one in others)
            return is_used and not reference.node.asname and _is_among_the_imports(reference)
        for installation in self._wiring.installations:
            if reference.is_in(installation.call):
                manager = installation.manager
                is_known = manager.is_plain or manager.is_swarm or manager.cls in self._managers
                return is_known and obstacles.is_editable(self._planner.program, installation.model)
        return self._is_in_changing_code(reference)

    def _is_in_changing_code(self, reference: Reference) -> bool:
        """Only the name of a query set is replaced there, and that of a manager is not."""
        if any(manager.name in syntax.words(reference.node) for manager in self._managers):
            return False
        cls = class_around(reference)
        return cls is not None and reference.is_in(*self._changing_parts(cls))

    def _changing_parts(self, cls: Class) -> list[ast.AST]:
        parts: list[ast.AST] = []
        for method in cls.methods.values():
            if method in self.methods:
                parts += method.parts
            elif self._planner.will_move(method) and self._families.kind(cls):
                parts += [one for part in method.parts for one in annotations.of(part).values()]
        if cls in self._managers:
            parts += [base for base in cls.written.bases if isinstance(base, ast.Call)]
            if maker := cls.methods.get("get_queryset"):
                calls = filter(is_made_for_own_model, ast.walk(maker.written))
                parts += [call.func for call in calls]
                parts += filter(None, [maker.written.returns])
        return parts


def _has_usual_arguments(call: ast.Call) -> bool:
    """Without `using`, a query set ignores the database of `db_manager()`."""
    given = [ast.unparse(one) for one in [*call.args, *call.keywords]]
    rest = set(given) - {"self.model", "model=self.model", "hints=self._hints"}
    return rest == {"using=self._db"}


def _takes_the_same(forwarder: Routine, callee: Routine) -> bool:
    """Tell if each call that `forwarder` accepts means the same to `callee`."""
    given = forwarder.written.args
    if len(forwarder.positional) == 1 and not given.kwonlyargs:
        return True  # It has no names or defaults of its own.
    if forwarder.source is not callee.source and syntax.identifiers(
        *syntax.defaults(callee.written)
    ):
        return False
    return _shape(forwarder.written) == _shape(callee.written)


def _shape(function: syntax.Def) -> list[str]:
    names = [parameter.arg for parameter in syntax.parameters(function)]
    count = str(len(syntax.positional(function)))
    return [count, *names, *map(ast.unparse, syntax.defaults(function))]


def _is_among_the_imports(reference: Reference) -> bool:
    """Tell if an import stands at the top level, or just below `if TYPE_CHECKING`."""
    _, _, block, *_ = reference.surroundings()
    return isinstance(block, ast.Module) or syntax.is_type_checking(block)


def _has_effects(source: Source) -> bool:
    """Tell if an import of `source` may do more than define names, such as connect a signal."""
    read = annotations.read_by(source.module)
    for line in syntax.code(source.module):
        match line:
            case ast.ImportFrom("__future__") | ast.Assign([ast.Name()]) | ast.AnnAssign():
                pass
            case ast.Import() | ast.ImportFrom():
                if any(imported.variable not in read for imported in imports_in(line)):
                    return True
            case ast.ClassDef(decorator_list=[]) | ast.FunctionDef(decorator_list=[]):
                pass
            case _ if not syntax.is_type_checking(line):
                return True
    return False
