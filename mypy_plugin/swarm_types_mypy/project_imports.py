"""Lets other plugins import the project, as django-stubs does, although nothing has compiled it.

Compiling needs mypy, which is only now starting. So in these modules the elements decide each call.
"""

import ast
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from swarm_types import __version__
from swarm_types._interactive import without_helpers

from . import fullnames

_CHECKING = "SWARM_TYPESCHECKING"
"""Tells the import hook of an editable project not to start a second mypy."""
_BYTECODE = f".swarm-types-{__version__}.pyc"
_STANDARD = Path(os.__file__).parent


class ProjectImports:
    """An import hook that rewrites each module of the project."""

    def begin(self) -> Callable[[], None]:
        """Return what ends it. A process that runs mypy as a library may run the project later."""
        was_checking = _CHECKING in os.environ
        os.environ[_CHECKING] = "1"
        sys.meta_path.insert(0, self)

        def end() -> None:
            if self in sys.meta_path:
                sys.meta_path.remove(self)
                if not was_checking:
                    os.environ.pop(_CHECKING, None)

        return end

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        finders = (one for one in sys.meta_path if hasattr(one, "find_spec"))
        others = (one for one in finders if not isinstance(one, ProjectImports))
        spec = next(filter(None, (one.find_spec(name, path, target) for one in others)), None)
        if spec and type(spec.loader) is SourceFileLoader and _is_projects(name, spec.loader.path):
            spec.loader = _Loader(spec.name, spec.loader.path)
        return spec


def _is_projects(module: str, file: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    is_ours = module.startswith(fullnames.PACKAGE)
    return not (is_installed or is_ours or Path(file).is_relative_to(_STANDARD))


class _Loader(SourceFileLoader):
    """Its bytecode has a name of its own, so that the program never runs it."""

    def source_to_code(self, data: Any, path: Any, *_: object, **__: object) -> CodeType:  # type: ignore[override]
        return compile(without_helpers(ast.parse(data, path)), path, "exec", dont_inherit=True)

    def get_data(self, path: str) -> bytes:
        return super().get_data(_renamed(path))

    def set_data(self, path: str, data: Any, **options: Any) -> None:
        super().set_data(_renamed(path), data, **options)


def _renamed(path: str) -> str:
    return path.removesuffix(".pyc") + _BYTECODE if path.endswith(".pyc") else path
