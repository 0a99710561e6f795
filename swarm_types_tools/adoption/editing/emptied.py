"""The modules that have lost all of their code, and that nothing imports any more."""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..program import Program, Source, syntax
from ..program.file import File
from ..program.variables import imports_in


def needless_files(program: Program, contents: Mapping[Source, bytes]) -> list[Source]:
    """Return those of the edited files that can be deleted."""
    new = {source.path: ast.parse(content) for source, content in contents.items()}
    modules = {file: new.get(file.path, file.module) for file in program.mentions.files}
    return [
        source
        for source in contents
        if _is_empty(new[source.path]) and _can_be_deleted(source, program, modules)
    ]


def _is_empty(module: ast.Module) -> bool:
    imported = [imports_in(line) for line in syntax.code(module)]
    return all(names and names[0].module == "__future__" for names in imported)


def _can_be_deleted(source: Source, program: Program, modules: dict[File, ast.Module]) -> bool:
    name = source.name.rpartition(".")[2]
    if source.tree.is_package_init_file() or Path(source.path).is_symlink():
        return False
    if name in program.mentions.unparsed:
        return False
    candidates = [file for file in modules if name in file.words]
    named = [path for file in candidates for path in _paths_in(file, modules[file])]
    # A loader may be given only the end of the name, as in `load("shop.managers")`.
    ending = ".".join(source.name.split(".")[-2:])
    return not any(f".{ending}." in f".{path}." or _is_relative(path, name) for path in named)


def _paths_in(file: File, module: ast.Module) -> Iterator[str]:
    """Yield what `module` imports, and each of its strings."""
    for node in ast.walk(module):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        for imported in imports_in(node):
            known = file.absolute(imported) if isinstance(file, Source) else imported
            yield f"{known.module}.{known.name}"


def _is_relative(path: str, name: str) -> bool:
    """Tell if `path` may lead to a module `name` from a package that is not known."""
    return path.startswith(".") and name in path.split(".")
