"""Names for what a move writes, chosen so that none hides another."""

import sys

from .moves import Import, Unsafe
from .program import Class, Module, Program


class Importer:
    """Finds or plans the imports that new code needs in a module."""

    def __init__(self, program: Program) -> None:
        self._starred = {name for module in program.modules.values() for name in module.starred}
        self._planned: dict[tuple[Module, str], str] = {}

    def spell(self, cls: Class, fullname: str, imports: set[Import]) -> str:
        """Return how `cls` can refer to `fullname`, and add to `imports` what that needs."""
        return self._spell(cls, fullname, imports, cls.node.lineno)

    def _spell(self, cls: Class, fullname: str, imports: set[Import], line: int) -> str:
        home, _, name = fullname.rpartition(".")
        package = home.partition(".")[0]
        origins = {fullname, fullname.replace("collections.abc", "typing")}
        if name not in cls.members:
            if cls.module.origin(name) in origins and cls.module.has(name, line):
                return name
            if self._reserve(cls.module, name, fullname):
                imports.add(Import(home, name))
                return name
        is_bound = package in cls.module.bindings
        if package in cls.members or (is_bound and cls.module.origin(package) != package):
            raise Unsafe(f'both "{name}" and "{package}" are taken in {cls.module.path}')
        if not (home == package and cls.module.has(package, line)):
            imports.add(Import("", home))
        return fullname

    def carry(self, name: str, source: Module, target: Module, imports: set[Import]) -> bool:
        """Give `target` the import of `name` that `source` has, if it cannot start a cycle."""
        binding = source.binding(name)
        if not (binding and binding.is_certain and binding.origin != f"{source.name}.{name}"):
            return False
        is_standard = binding.origin.partition(".")[0] in sys.stdlib_module_names
        if not (is_standard and self._reserve(target, name, binding.origin)):
            return False
        imports.add(Import(*binding.as_import()))
        return True

    def carry_type(self, name: str, source: Module, target: Class, imports: set[Import]) -> bool:
        """Let the annotations in `target` see `name`, through an import that never runs."""
        binding = source.binding(name)
        if not (binding and self._reserve(target.module, name, binding.origin)):
            return False
        guard = self._spell(target, "typing.TYPE_CHECKING", imports, target.module.body_line)
        imports.add(Import(*binding.as_import(), guard))
        return True

    def _reserve(self, module: Module, name: str, origin: str) -> bool:
        # Through `import *`, a new name could hide one that no statement shows.
        is_open = module.starred or (module.name in self._starred and not module.has("__all__"))
        if is_open or name in module.bindings or module.has(name):
            return False
        origin = origin.replace("collections.abc", "typing")
        return self._planned.setdefault((module, name), origin) == origin
