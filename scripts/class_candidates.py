"""List the classes that may be collection classes, to be labelled for the recall of `scan`.

It goes by syntax alone and lists far too many, so that the labels owe nothing to the scan's rules.
"""

import argparse
import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

BASES = re.compile(r"(?i)(list|set|tuple|deque|sequence|collection|iterable|manager)$")
NAMES = re.compile(r"(List|Set|Collection|Group|Container|Sequence|[^su]s)$")
SPECIAL = {"__iter__", "__getitem__", "__len__"}
SKIPPED = {"test", "tests", "migrations", "_vendor", "vendor", "vendored"}


def classes_in(folder: Path) -> Iterator[tuple[Path, ast.ClassDef]]:
    for path in sorted(folder.rglob("*.py")):
        if SKIPPED.isdisjoint(path.parts):
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(path.read_bytes())
            yield from ((path, node) for node in ast.walk(tree) if isinstance(node, ast.ClassDef))


def methods(cls: ast.ClassDef) -> set[str]:
    kinds = ast.FunctionDef, ast.AsyncFunctionDef
    return {statement.name for statement in cls.body if isinstance(statement, kinds)}


def bases(cls: ast.ClassDef) -> set[str]:
    return {ast.unparse(base).partition("[")[0].rpartition(".")[2] for base in cls.bases}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    classes = list(classes_in(parser.parse_args().package))
    names = {
        cls.name
        for _, cls in classes
        if SPECIAL & methods(cls) or any(map(BASES.search, bases(cls) - {"NamedTuple"}))
    }
    while heirs := {cls.name for _, cls in classes if bases(cls) & names} - names:
        names |= heirs
    for path, cls in classes:
        is_listed = cls.name in names or NAMES.search(cls.name)
        if is_listed and any(not name.endswith("__") for name in methods(cls)):
            print(f"{path.as_posix()}:{cls.lineno}", cls.name, sep="\t")


if __name__ == "__main__":
    main()
