"""Lets the elements decide the group calls in doctests.

doctest has no hook between an example's text and its code, and a changed text would show in its
reports. But every runner, pytest's too, ends in one call of `compile` in the module `doctest`. So
that module gets a global of this name, which Python finds before the builtin.
"""

# ruff: noqa: PTH120  # pathlib is slow to import.

import os
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def find_spec(is_wanted: Callable[[], bool]) -> ModuleSpec | None:
    """Find the standard `doctest`, to be loaded with our `compile`."""
    spec = PathFinder.find_spec("doctest")
    if not (spec and spec.origin and _is_standard(spec.origin)):
        return None
    spec.loader = _Loader(spec.name, spec.origin, is_wanted)
    return spec


def adapt(namespace: "dict[str, Any]", is_wanted: Callable[[], bool]) -> None:
    """Put our `compile` among the globals of `doctest`. It asks `is_wanted` for each example."""

    def compile_example(source: "Any", filename: "Any", *args: "Any", **kwargs: "Any") -> "Any":
        try:
            if is_wanted() and str(filename).startswith("<doctest "):
                return _rewritten(source, filename, *args, **kwargs)
            return compile(source, filename, *args, **kwargs)
        except SyntaxError as error:
            error.__traceback__ = None  # The report then has none of our frames.
            raise

    if _is_standard(namespace.get("__file__") or ""):
        namespace.setdefault("compile", compile_example)


def _is_standard(file: str) -> bool:
    return file.endswith(".py") and os.path.dirname(file) == os.path.dirname(os.__file__)


def _rewritten(source: str, filename: str, mode: str, flags: int, dont_inherit: bool) -> "Any":
    # Many programs import doctest and run no example.
    from ast import PyCF_ONLY_AST

    from swarm_types._interactive import without_helpers

    try:
        tree = compile(source, filename, mode, flags | PyCF_ONLY_AST, dont_inherit)
        # An example may print its globals, so they must not gain any.
        return compile(without_helpers(tree), filename, mode, flags, dont_inherit)
    except RecursionError:  # Python compiles deeper expressions from a text than from a tree.
        return compile(source, filename, mode, flags, dont_inherit)


class _Loader(SourceFileLoader):
    """`python -m doctest` asks a loader only for code, so that code must do the adapting."""

    def __init__(self, name: str, path: str, is_wanted: Callable[[], bool]) -> None:
        super().__init__(name, path)
        self._is_wanted = is_wanted

    def get_code(self, fullname: str) -> CodeType:
        return compile("__loader__.start(globals())", "<swarm-types>", "exec")

    def start(self, namespace: "dict[str, Any]") -> None:
        adapt(namespace, self._is_wanted)
        code = super().get_code(self.name)
        assert code is not None
        exec(code, namespace)
