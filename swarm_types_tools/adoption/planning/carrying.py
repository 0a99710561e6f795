"""Whether, and by which import, a variable can follow a method into another module."""

from swarm_types_mypy.internals.library import is_typeshed

from ..plan import Unsafe
from ..program import Imported, Program, Source


def check_not_replaced(program: Program, name: str, source: Source, target: Source) -> None:
    """Each module will have a variable of its own, and a mock replaces only one."""
    patch = program.mentions.mocks.patch_of(name, [source.name, target.name])
    if place := patch or program.mentions.modules.replaced.get(name):
        raise Unsafe(f'{place} may replace "{name}" in {source.path} alone')


def has_the_same(name: str, source: Source, target: Source, must_run: bool) -> bool:
    """Tell if `name` means in `target` what it means in `source`."""
    if must_run and not target.variables.has(name):
        return False
    old, new = _imports_of(name, source), _imports_of(name, target)
    # `import a.b` and `import a.c` both bind `a`, and load different modules.
    if any(imported.origin != imported.module for imported in old - new if not imported.name):
        return False
    # For a module that it cannot find, mypy gives each import a meaning of its own.
    is_same_import = bool(old) and old == new and len(target.variables.bindings(name)) == len(new)
    return is_same_import or source.variables.meaning(name) == target.variables.meaning(name)


def _imports_of(name: str, source: Source) -> set[Imported]:
    return {source.absolute(imported) for imported in source.variables.imports(name)}


def import_of(name: str, source: Source, target: Source) -> Imported:
    """Return how `target` gets a variable of `source`: by the same import, or from that module."""
    is_sibling = source.package == target.package
    if imports := source.variables.imports(name):
        return imports[0] if is_sibling else source.absolute(imports[0])
    written = [*source.leading_imports, *target.leading_imports]
    if is_sibling and any(imported.module.startswith(".") for imported in written):
        return Imported(source.name.removeprefix(source.package) or ".", name)
    return Imported(source.name, name)


def can_run(program: Program, imported: Imported, source: Source, target: Source) -> bool:
    """Tell if an import for a variable of `source` adds no cycle and no need to `target`."""
    module = program.modules.get(imported.module)
    if module and is_typeshed(module.path):  # The standard library.
        return True
    # No model can be imported without Django, and its core imports nothing of the project.
    parts = imported.origin.split(".")
    if parts[0] == "django" and "contrib" not in parts and "django" in target.words:
        return True
    # All of `source` has run by then, unless the two are in a cycle already.
    return _starts_by_running(target, source) and not _starts_by_running(source, target)


def _starts_by_running(importer: Source, module: Source) -> bool:
    for imported in importer.leading_imports:
        meaning = importer.variables.meaning(imported.variable)
        places = importer.absolute(imported).module, meaning, meaning.rpartition(".")[0]
        if module.name in places:
            return True
    return False
