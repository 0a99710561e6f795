"""Import the project's files compiled."""

import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from ...folders import is_our_module
from ...gate import gate
from ..plans.plan import FilePlan
from .planner import Planner

if TYPE_CHECKING:
    from .loading import Prepare


def _loading() -> Any:
    """Import the compiling module only when needed, as a start with cached code does without it."""
    return import_module(f"{__package__}.loading")


class Loader(SourceFileLoader):
    def __init__(
        self,
        name: str,
        path: str,
        planner: Planner,
        planned: FilePlan | None = None,
        prepare: "Prepare | None" = None,
    ) -> None:
        """`planned` is used for the first load only. `prepare` edits the tree before compiling."""
        super().__init__(name, path)
        self._planner = planner
        self._planned = planned
        self._prepare = prepare

    def get_code(self, fullname: str) -> CodeType:
        planner, path = self._planner, self.path
        planned, self._planned = self._planned or planner.planned(path, self.name), None
        is_cached = planner.plan and planner.plan.is_saved and not self._prepare
        is_cached = is_cached and not (planned.errors or planned.blockers)
        code = planner.cache.code(path, planned) if is_cached else None
        if code is None:
            code = _loading().compiled(self.name, path, planned, self._prepare)
            if is_cached:
                planner.cache.save_code(path, planned, code)
        return code


class Finder:
    """Lets the other finders find a module, and takes over its loading if it has sites."""

    def __init__(self) -> None:
        self.program: Planner | None = None
        self.editables: list[Planner] = []
        self.prepares: Callable[[ModuleSpec], Prepare | None] = lambda spec: None
        """Given a spec whose loader we replace, returns the change that it would make to a tree."""
        self._asking: list[tuple[str, object]] = []

    def install(self) -> None:
        finish_lazy_imports()
        gate.find = self.find_spec
        gate.open()

    def planners(self) -> list[Planner]:
        return [self.program, *self.editables] if self.program else self.editables

    def planner_of(self, file: str, module: str) -> Planner | None:
        if is_our_module(module):
            return None
        for planner in self.planners():
            if planner.owns(file, module):
                return planner
        return next((planner for planner in self.editables if planner.adopts(file, module)), None)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = self._found_by_others(name, path, target)
        if spec and spec.origin and spec.origin.endswith(".py") and not _is_taken(spec):
            planner = self.planner_of(spec.origin, name)
            planned = planner.planned(spec.origin, name) if planner else None
            if planner and planned and (planned.packed_sites or planned.errors or planned.blockers):
                self._take(spec, spec.origin, planner, planned)
        return spec

    def _found_by_others(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None
    ) -> ModuleSpec | None:
        for other in sys.meta_path:
            # A finder that wraps another's loader asks us in turn, and then we must not ask it.
            if other is gate or (name, other) in self._asking or not hasattr(other, "find_spec"):
                continue
            self._asking.append((name, other))
            try:
                if spec := other.find_spec(name, path, target):
                    return spec
            finally:
                self._asking.remove((name, other))
        return None

    def _take(self, spec: ModuleSpec, file: str, planner: Planner, planned: FilePlan) -> None:
        loader = spec.loader
        if isinstance(loader, SourceFileLoader) and type(loader) is not SourceFileLoader:
            # This is another import hook's loader, whose changes must apply too.
            _loading().feed(loader, planned)
        else:
            spec.loader = Loader(spec.name, file, planner, planned, self.prepares(spec))
        vars(spec)[_TAKEN] = spec.loader


def finish_lazy_imports() -> None:
    """Import all that our loaded modules have put off, as under `-X lazy_imports=all`.

    The finder cannot serve an import that it needs itself, and later a file of the program may
    shadow the module.
    """
    if not hasattr(sys, "get_lazy_imports") or sys.get_lazy_imports() != "all":
        return
    finished: set[str] = set()
    while rest := _tool_modules() - finished:
        finished |= rest
        for module in map(sys.modules.__getitem__, rest):
            for name in list(vars(module)):
                getattr(module, name)


def _tool_modules() -> set[str]:
    return {name for name in list(sys.modules) if name.startswith("swarm_types_tools.")}


_TAKEN = "_swarm_types_loader"


def _is_taken(spec: ModuleSpec) -> bool:
    """Tell if we have handled `spec` already, and our loader is still in use, perhaps wrapped."""
    taken = vars(spec).get(_TAKEN)
    return bool(taken) and (taken is spec.loader or not isinstance(spec.loader, SourceFileLoader))


finder = Finder()


def imported_files() -> Iterator[tuple[str, str]]:
    """Yield the name and file of each module imported uncompiled, without loading a lazy one."""
    for name, module in list(sys.modules.items()):
        if issubclass(type(module), ModuleType):
            names = object.__getattribute__(module, "__dict__")
            if isinstance(names.get("__file__"), str) and not hasattr(
                names.get("__spec__"), _TAKEN
            ):
                yield name, names["__file__"]
