"""How the stub imports a class, so that an editor opened at the project's root finds it.

mypy calls `tests/test_fish.py` `test_fish`, a name that only its neighbours can import. A class
that an editor cannot find matches every element type, and its overloads would hide all others.
"""

import os
from collections.abc import Iterable, Sequence
from importlib.machinery import PathFinder
from keyword import iskeyword
from pathlib import Path

from mypy import nodes

from swarm_types_mypy.fullnames import is_ours
from swarm_types_mypy.internals.library import Result

from ...folders import is_installed


class Imports:
    def __init__(self, result: Result) -> None:
        configured, root = result.search_path, _root(result.trees.values())
        collection = result.trees["typing"].names["Collection"].node
        assert isinstance(collection, nodes.TypeInfo)
        self.collection = collection
        self._trees = result.trees
        self._modules = {
            name: _import_name(tree, configured, root) for name, tree in result.trees.items()
        }

    def find(self, node: nodes.TypeInfo | nodes.TypeAlias) -> tuple[str, str] | None:
        """Return the module and qualified name, unless `node` is local or out of reach."""
        home = node.module_name if isinstance(node, nodes.TypeInfo) else node.module
        module, qualname = self._modules.get(home), node.fullname.removeprefix(f"{home}.")
        package = home.rpartition(".")[0]
        if is_ours(package) and qualname in self._trees[package].names:  # It is public there.
            module = package
        return (module, qualname) if module and _are_names(qualname.split(".")) else None


def is_own(tree: nodes.MypyFile) -> bool:
    path = _path(tree)
    return path.suffix == ".py" and Path.cwd() in path.parents and not is_installed(tree.path)


def _root(trees: Iterable[nodes.MypyFile]) -> Path:
    """Return the folder that all editors search by default. pyrefly takes either `src` or `.`."""
    src = Path("src").absolute()
    inside = [tree for tree in trees if tree.path.endswith(".py") and src in _path(tree).parents]
    return src if inside and inside[0].fullname.partition(".")[0] != "src" else Path.cwd()


def _import_name(tree: nodes.MypyFile, configured: Sequence[str], root: Path) -> str | None:
    path, parts = _path(tree), tree.fullname.split(".")
    if is_own(tree) and not PathFinder.find_spec(parts[0], configured):
        module = path.parent if path.stem == "__init__" else path.with_suffix("")
        parts = list(module.relative_to(root).parts) if root in module.parents else []
    return ".".join(parts) if parts and _are_names(parts) else None


def _path(tree: nodes.MypyFile) -> Path:
    return Path(os.path.abspath(tree.path))  # noqa: PTH100  # Editors do not resolve links.


def _are_names(parts: Iterable[str]) -> bool:
    return all(part.isidentifier() and not iskeyword(part) for part in parts)
