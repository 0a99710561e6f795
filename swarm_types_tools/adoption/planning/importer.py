"""The imports that new code needs, under names that hide nothing, and those that old code frees."""

from ..plan import Import, Plan, Unsafe
from ..program import Class, Imported, Program, Routine, Source, syntax
from ..program.variables import imports_in
from . import carrying


class Importer:
    def __init__(self, program: Program, plan: Plan) -> None:
        self._program = program
        self._plan = plan
        self._planned: dict[tuple[Source, str], Import] = {}

    def spell(self, fullname: str, place: Class | Routine) -> str:
        """Return how the code of `place` can refer to a name of swarm-types or of Python."""
        hidden = place.info.names.keys() if isinstance(place, Class) else set()
        return self._spell(fullname, place.source, place.line, set(hidden))

    def is_ready(self, name: str, target: Class) -> bool:
        """Tell if a variable will have its value when the body of `target` runs."""
        if planned := self._planned.get((target.source, name)):
            return not planned.guard
        return target.source.variables.has(name, target.line)

    def bring(self, name: str, source: Source, target: Class, *, must_run: bool = False) -> None:
        """Give the module of `target` a variable of `source`, unless it has the same."""
        if source is target.source:
            return
        if must_run:
            carrying.check_not_replaced(self._program, name, source, target.source)
        if not carrying.has_the_same(name, source, target.source, must_run):
            new = self._carried(name, source, target, must_run)
            if new is None or not self._add(new):
                raise Unsafe(f'"{name}" cannot safely be imported in {target.source.path}')
        binding = source.variables.only_binding(name)
        # An import may run for the sake of its effects too, and so must still run somewhere.
        if binding and (self.is_ready(name, target) or not binding.is_certain):
            self.release(source, name)

    def name_for_typing(self, cls: Class, place: Class) -> None:
        """Let the annotations of `place` name `cls`."""
        if place.source.variables.name_of(cls.info) != cls.name:
            imported = carrying.import_of(cls.name, cls.source, place.source)
            if not self._add(self._guarded(imported, place.source)):
                raise Unsafe(f'"{cls.name}" cannot safely be imported in {place.source.path}')

    def release(self, source: Source, *names: str) -> None:
        """Let the import of each of `names` go once nothing in `source` reads it."""
        for name in names:
            if source.variables.imports(name) and not self._is_needed_outside(name, source):
                self._plan.spare_imports.add((source, name))

    def _is_needed_outside(self, name: str, source: Source) -> bool:
        mentions = self._program.mentions
        if source.tree.is_package_init_file() or mentions.mocks.is_on_a_path(source.name, name):
            return True
        return mentions.modules.is_taken_from(source.name, name)

    def _spell(self, fullname: str, source: Source, line: int, hidden: set[str]) -> str:
        module, _, name = fullname.rpartition(".")
        package = module.partition(".")[0]
        if name not in hidden:
            if _has_imported(source, package, name, line):
                return name
            if self._add(Import(source, Imported(module, name))):
                return name
        meaning = source.variables.meaning(package)
        if package in hidden or meaning not in (package, f"builtins.{package}"):
            raise Unsafe(f'both "{name}" and "{package}" are taken in {source.path}')
        if module != package or not source.variables.has(package, line):
            self._plan.imports.add(Import(source, Imported(module)))
        return fullname

    def _carried(self, name: str, source: Source, target: Class, must_run: bool) -> Import | None:
        """Return an import of `name` that can close no cycle, if there is one."""
        binding = source.variables.only_binding(name)
        if binding is None:
            return None
        imported = carrying.import_of(name, source, target.source)
        if binding.is_certain and carrying.can_run(self._program, imported, source, target.source):
            return Import(target.source, imported)
        return None if must_run else self._guarded(imported, target.source)

    def _guarded(self, imported: Imported, source: Source) -> Import:
        line = next(one.lineno for one in syntax.code(source.module) if not imports_in(one))
        return Import(source, imported, self._spell("typing.TYPE_CHECKING", source, line, set()))

    def _add(self, new: Import) -> bool:
        """Plan the import `new`, and tell if its variable is free for it."""
        name = new.imported.variable
        if not self._is_free(name, new.source):
            return False
        planned = self._planned.setdefault((new.source, name), new)
        if planned == new:
            self._plan.imports.add(new)
        return planned.imported == new.imported and (bool(new.guard) or not planned.guard)

    def _is_free(self, name: str, source: Source) -> bool:
        if source.variables.bindings(name) or source.variables.has(name):
            return False
        # Through `import *`, a new name could hide one that no statement shows.
        if source.variables.bindings("*") and name in source.words:
            return False
        if source.variables.has("__all__"):
            return True
        return not self._program.mentions.modules.reaches_through_a_star(source.name, name)


def _has_imported(source: Source, package: str, name: str, line: int) -> bool:
    # mypy names a class by the module that defines it, which may be a private one.
    parts = source.variables.meaning(name).split(".")
    is_same = parts[0] in (package, "typing", "typing_extensions") and parts[-1] == name
    return is_same and source.variables.has(name, line)
