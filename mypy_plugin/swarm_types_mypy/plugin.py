"""The plugin class. It loads the rest only once mypy analyses code that may use the package."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from mypy import nodes, types
from mypy.options import Options
from mypy.plugin import (
    AnalyzeTypeContext,
    AttributeContext,
    FunctionContext,
    MethodContext,
    MethodSigContext,
    Plugin,
    ReportConfigContext,
)

from . import fullnames, staleness
from .internals.build import Build

if TYPE_CHECKING:
    from .session import Session
    from .uses.listener import Listener

# This registers the error codes, so that the user's settings can name them. Python may put off an
# import statement.
import_module(".codes", __package__)


class SwarmPlugin(Plugin):
    """mypy uses the first plugin that returns a hook, so we return one only for our own names."""

    def __init__(
        self, options: Options, listener: "Listener | None" = None, *, is_needed: bool = False
    ) -> None:
        """Pass `is_needed` to start a session even if no module imports `swarm_types`."""
        super().__init__(options)
        self._listener = listener
        # A worker of a parallel build is not told which modules there are, and under the daemon a
        # later edit may add the import. Both must assume that the package is used.
        self._is_needed = is_needed or options.num_workers > 0 or options.fine_grained_incremental
        self._build: Build | None = None
        self._session: Session | None = None
        self._end_imports: Callable[[], None] = lambda: None
        # Next, mypy loads the plugins that are listed after ours.
        if not all(map(fullnames.is_our_plugin, options.plugins)):
            from .project_imports import ProjectImports

            self._end_imports = ProjectImports().begin()

    def report_config_data(self, ctx: ReportConfigContext) -> object:
        self._is_needed |= ctx.id == fullnames.PACKAGE
        return None

    def get_additional_deps(self, file: nodes.MypyFile) -> list[tuple[int, str, int]]:
        self._is_needed |= file.fullname == fullnames.PACKAGE
        return []

    def set_modules(self, modules: dict[str, nodes.MypyFile]) -> None:
        super().set_modules(modules)
        self._end_imports()
        if self._build and self._build.modules is modules:
            self.session.begin_update()
        elif self._is_needed:
            self._build, self._session = Build(modules), None
            staleness.recheck_outdated(self._build, lambda: self.session.index)

    @property
    def session(self) -> "Session":
        if self._session is None:
            from .session import Session

            assert self._build
            self._session = Session(self._build, self._listener)
        return self._session

    def get_type_analyze_hook(
        self, fullname: str
    ) -> Callable[[AnalyzeTypeContext], types.Type] | None:
        # There is no hook for the start of a module. But before mypy analyses a module's body, it
        # looks up `str` as the type of the module's `__name__`.
        if fullname == "builtins.str" and self._build:
            self.session.begin_module()
        return self._session.type_hook(fullname) if self._session else None

    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], types.Type] | None:
        return self._session.attribute_hook(fullname) if self._session else None

    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], types.FunctionLike] | None:
        return self._session.signature_hook(fullname) if self._session else None

    def get_function_hook(self, fullname: str) -> Callable[[FunctionContext], types.Type] | None:
        return self._session.function_hook(fullname) if self._session else None

    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], types.Type] | None:
        return self._session.method_hook(fullname) if self._session else None


def plugin(version: str) -> type[Plugin]:
    return SwarmPlugin
