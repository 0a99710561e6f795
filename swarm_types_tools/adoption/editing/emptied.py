"""The modules that have lost all of their code, and that nothing imports any more."""

import ast
from collections.abc import Mapping
from pathlib import Path

from ..program import Program, Source, syntax
from ..program.variables import imports_in


def needless_files(program: Program, contents: Mapping[Source, bytes]) -> list[Source]:
    """Return those of the edited files that can be deleted."""
    new = {source.path: ast.parse(content) for source, content in contents.items()}
    modules = [new.get(file.path, file.module) for file in program.mentions.files]
    return [
        source
        for source in contents
        if _is_empty(new[source.path]) and _can_be_deleted(source, program, modules)
    ]


def _is_empty(module: ast.Module) -> bool:
    imported = [imports_in(line) for line in syntax.code(module)]
    return all(names and names[0].module == "__future__" for names in imported)


def _can_be_deleted(source: Source, program: Program, modules: list[ast.Module]) -> bool:
    name = source.name.rpartition(".")[2]
    if source.tree.is_package_init_file() or Path(source.path).is_symlink():
        return False
    if name in program.mentions.unparsed:
        return False
    return not any(_may_import(node, name) for node in syntax.walk(*modules))


def _may_import(node: ast.AST, module: str) -> bool:
    match node:
        case ast.Constant(str(text)):
            return module in text.split(".")[1:]
    paths = [f"{one.module}.{one.name}" for one in imports_in(node)]
    return any(module in path.split(".") for path in paths)
