"""Import the project's files compiled, here and in `multiprocessing` children.

Compiled code is never cached as bytecode: it depends on other files' types, and a later plain
`python` must not find it.
"""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ..trouble import Trouble
from .plan import FilePlan
from .planner import Planner
from .rewrite import compile_sites

Prepare = Callable[[ast.Module, bytes, str], None]
"""Changes a tree before its sites are compiled, given its source and path."""

_MAIN = "__swarm_main__"
"""The name by which a child imports a compiled script."""
_SPAWN = "multiprocessing.spawn"
_OUR_PACKAGES = "swarm_types", "swarm_types_mypy", "swarm_types_tools"


class Loader(SourceFileLoader):
    def __init__(
        self, name: str, path: str, planner: Planner, prepare: Prepare | None = None
    ) -> None:
        super().__init__(name, path)
        self._planner = planner
        self._prepare = prepare

    def needs_compiling(self) -> bool:
        _, sites, errors = self._planned(self.get_data(self.path))
        return bool(sites or errors)

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        _, sites, errors = self._planned(source)
        if errors:
            raise ImportError("\n".join([f"{self.name} cannot be compiled:", *errors]))
        if not (sites or self._prepare):
            return compile(source, self.path, "exec", dont_inherit=True)
        tree = ast.parse(source, self.path)
        if self._prepare:
            self._prepare(tree, source, self.path)
        return compile(compile_sites(tree, sites), self.path, "exec", dont_inherit=True)

    def _planned(self, source: bytes) -> FilePlan:
        module = Path(self.path).stem if self.name in ("__main__", _MAIN) else self.name
        try:
            return self._planner.planned(self.path, module, source)
        except Trouble as trouble:
            raise ImportError(f"{self.name} cannot be compiled: {trouble}") from None


class Finder:
    """Lets the other finders find a module, and takes over its loading if it has sites."""

    def __init__(
        self, planner: Planner, prepares: Callable[[object], Prepare | None] = lambda loader: None
    ) -> None:
        """`prepares` says what the loader that is replaced would have done to a tree."""
        self._planner = planner
        self._prepares = prepares
        self.script: str | None = None
        """In a child, the file of the parent's `__main__`."""

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        if _SPAWN in sys.modules:
            self._reach_children(sys.modules[_SPAWN])

    def uninstall(self) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == _MAIN and self.script:
            loader = Loader(name, self.script, self._planner)
            return spec_from_file_location(name, self.script, loader=loader)
        # A finder before this one has had its turn, and may be the one that is asking.
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        specs = (
            finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec")
        )
        spec = next(filter(None, specs), None)
        if not (spec and spec.origin and spec.origin.endswith(".py")):
            return spec
        if name == _SPAWN:
            spec.loader = _ThenLoader(name, spec.origin, self._reach_children)
        elif name.partition(".")[0] not in _OUR_PACKAGES and self._planner.owns(spec.origin):
            loader = Loader(spec.name, spec.origin, self._planner, self._prepares(spec.loader))
            if loader.needs_compiling():
                spec.loader = loader
        return spec

    def _reach_children(self, spawn: Any) -> None:
        prepare = spawn.get_preparation_data

        def get_preparation_data(name: str) -> dict[str, object]:
            data: dict[str, Any] = prepare(name)
            script = getattr(sys.modules["__main__"], "__file__", None)
            is_script = "init_main_from_path" in data or data.get("init_main_from_name") == _MAIN
            if is_script and self._planner.has_sites(script):
                data.pop("init_main_from_path", None)  # The child would read it uncompiled.
                data["init_main_from_name"] = _MAIN
            return data | {"swarm_types": _Installer(self._planner, script)}

        spawn.get_preparation_data = get_preparation_data


class _ThenLoader(SourceFileLoader):
    """Loads a module as usual, then passes it on. Most programs never import the one we need."""

    def __init__(self, name: str, path: str, then: Callable[[ModuleType], None]) -> None:
        super().__init__(name, path)
        self._then = then

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._then(module)


class _Installer:
    """Installs the finder where it is unpickled: in a child, before it imports the program."""

    def __init__(self, planner: Planner, script: str | None) -> None:
        self._arguments = planner, script

    def __reduce__(self) -> tuple[Any, ...]:
        return _install_in_child, self._arguments


def _install_in_child(planner: Planner, script: str | None) -> None:
    # A fork server has imported the modules of set_forkserver_preload() uncompiled.
    files = {name: file for name, file in imported_files() if name != "__main__"}
    if any(map(planner.has_sites, files.values())):
        for name, file in files.items():
            if name.partition(".")[0] not in _OUR_PACKAGES and planner.owns(file):
                del sys.modules[name]
    finder = Finder(planner)
    finder.script = script
    finder.install()


def imported_files() -> Iterator[tuple[str, str]]:
    """Yield the name and file of each module imported so far, without waking a lazy one."""
    for name, module in list(sys.modules.items()):
        if issubclass(type(module), ModuleType):
            file = object.__getattribute__(module, "__dict__").get("__file__")
            if isinstance(file, str):
                yield name, file
