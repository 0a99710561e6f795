"""The imports that new code needs, under names that hide nothing."""

import ast
from importlib.util import resolve_name

from swarm_types_mypy.internals.library import is_typeshed

from ..findings import Import, Move, Unsafe
from ..program import Class, Program, Routine, Source


class Importer:
    def __init__(self, program: Program) -> None:
        self._starred, self._modules = program.mentions.starred, program.modules
        self._planned: dict[tuple[Source, str], str] = {}

    def spell(self, move: Move, fullname: str, place: Class | Routine, line: int = 0) -> str:
        """Return how the code of `place`, or that on a `line` above it, can refer to `fullname`."""
        source, variables, line = place.source, place.source.variables, line or place.line
        home, _, name = fullname.rpartition(".")
        package, members = home.partition(".")[0], place.info.names if type(place) is Class else {}
        # mypy names a class by the module that defines it, which may be a private one.
        found = variables.meaning(name).split(".")
        is_same = found[0] in (package, "typing") and found[-1] == name
        is_there, new = is_same and variables.has(name, line), f"from {home} import {name}"
        if name not in members and (is_there or self._add(move, Import(source, new), name)):
            return name
        if package in members or variables.meaning(package) not in (package, f"builtins.{package}"):
            raise Unsafe(f'both "{name}" and "{package}" are taken in {source.path}')
        if not (home == package and variables.has(package, line)):
            move.imports.add(Import(source, f"import {home}"))
        return fullname

    def carry(self, move: Move, name: str, target: Class, must_run: bool) -> bool:
        """Give the module of `target` a variable of the method's module, if no cycle can result."""
        tree, binding = move.routine.source.tree, move.routine.source.variables.only(name)
        statement = (binding and binding.imported) or f"from {tree.fullname} import {name}"
        module = statement.split()[1]
        path = getattr(self._modules.get(module), "path", "")
        if binding and binding.is_certain and is_typeshed(path):  # The standard library.
            return self._add(move, Import(target.source, statement), name)
        if must_run or not binding:
            return False
        package = tree.fullname if tree.is_package_init_file() else tree.fullname.rpartition(".")[0]
        statement = statement.replace(module, resolve_name(module, package or tree.fullname), 1)
        body = target.source.module.body[ast.get_docstring(target.source.module) is not None :]
        line = next(one.lineno for one in body if not isinstance(one, ast.Import | ast.ImportFrom))
        guard = self.spell(move, "typing.TYPE_CHECKING", target, line)
        return self._add(move, Import(target.source, statement, guard), name)

    def _add(self, move: Move, new: Import, name: str) -> bool:
        # Through `import *`, a new name could hide one that no statement shows.
        variables, module = new.source.variables, new.source.tree.fullname.rpartition(".")[2]
        is_starred = module in self._starred and not variables.has("__all__")
        if is_starred or {name, "*"} & variables.bindings.keys() or variables.has(name):
            return False
        is_free = self._planned.setdefault((new.source, name), new.statement) == new.statement
        move.imports.update([new] if is_free else [])
        return is_free
