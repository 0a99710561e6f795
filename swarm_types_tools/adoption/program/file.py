"""A file as Python parses it. mypy need not have checked it."""

import ast
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from . import syntax


class File:
    def __init__(self, path: str, data: bytes, text: str, module: ast.Module) -> None:
        self.path = path
        self.data = data
        self.text = text
        self.module = module

    @cached_property
    def words(self) -> set[str]:
        return syntax.words(self.module)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return syntax.parents(self.module)

    @cached_property
    def is_django_migration(self) -> bool:
        classes = [line for line in self.module.body if isinstance(line, ast.ClassDef)]
        return any(cls.name == "Migration" for cls in classes)

    def place(self, node: ast.AST) -> str:
        return f"{self.path}:{getattr(node, 'lineno', 1)}"


class Reference(NamedTuple):
    """A variable, an attribute, an import or a string that has a certain name."""

    file: File
    node: ast.AST

    @property
    def place(self) -> str:
        return self.file.place(self.node)

    @property
    def parent(self) -> ast.AST:
        return self.file.parents[self.node]

    @property
    def is_in_an_annotation(self) -> bool:
        for child, node in pairwise(self.surroundings()):
            if child in (getattr(node, "annotation", None), getattr(node, "returns", None)):
                return True
        return False

    def surroundings(self) -> Iterator[ast.AST]:
        """Yield its node, and then each node around that."""
        node: ast.AST | None = self.node
        while node:
            yield node
            node = self.file.parents.get(node)

    def is_in(self, *trees: ast.AST) -> bool:
        return any(node in trees for node in self.surroundings())
