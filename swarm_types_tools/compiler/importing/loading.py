"""Turn a file and its plan into code, directly or through the loader of another import hook."""

import ast
import warnings
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import NoReturn

from ...trouble import Trouble
from ..plans.inputs import digest
from ..plans.plan import FilePlan
from ..rewriting.rewrite import compile_sites
from ..rewriting.text import to_text

Prepare = Callable[[ast.Module, bytes, str], None]
"""Changes a tree before its sites are compiled, given its source and path."""


def compiled(module: str, path: str, planned: FilePlan, prepare: Prepare | None) -> CodeType:
    source = _source(module, path, planned)
    if not (planned.sites or prepare):
        return compile(source, path, "exec", dont_inherit=True)
    tree = ast.parse(source, path)
    if prepare:
        prepare(tree, source, path)
    return compile(compile_sites(tree, planned.sites), path, "exec", dont_inherit=True)


def feed(loader: SourceFileLoader, planned: FilePlan) -> None:
    """Have `loader` read compiled text in place of its file, and keep no bytecode of that."""
    read = loader.get_data

    def get_data(path: str) -> bytes:
        if path != loader.path:
            return read(path)
        source = _source(loader.name, path, planned)
        try:
            return to_text(source, path, planned.sites) if planned.sites else source
        except Trouble as trouble:
            raise ImportError(f"{loader.name} cannot be compiled: {trouble}") from None

    def path_stats(path: str) -> NoReturn:
        raise OSError  # This tells importlib neither to read nor to write bytecode.

    vars(loader).update(get_data=get_data, path_stats=path_stats)


def _source(module: str, path: str, planned: FilePlan) -> bytes:
    with open(path, "rb") as stream:  # noqa: PTH123
        source = stream.read()
    if digest(source) != planned.digest:
        raise ImportError(f"{path} changed while it was type-checked; start again")
    if planned.errors:
        raise ImportError("\n".join([f"{module} cannot be compiled:", *planned.errors]))
    if planned.blockers:
        # The cause is usually a syntax error, which Python should report itself.
        compile(source, path, "exec", dont_inherit=True)
        lines = [f"{module} runs uncompiled, as mypy cannot read it:", *planned.blockers]
        warnings.warn_explicit("\n".join(lines), RuntimeWarning, path, 1)
    return source
