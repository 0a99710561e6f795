"""A build backend (PEP 517 and 660) that runs another, and compiles the wheels which that makes."""

import shutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..trouble import Rejected, Trouble
from . import requirements
from .compiling import compile_wheel
from .editable import add_import_hook
from .wheel import Wheel

Settings = dict[str, Any] | None
"""What the installer passes on for the real backend."""

# These hooks go straight to the real backend. The one for the metadata of an editable wheel is left
# out, so that installers read the wheel itself, to which we add requirements.
_UNCHANGED = "build_sdist", "get_requires_for_build_sdist", "prepare_metadata_for_build_wheel"


class Backend:
    def __init__(self, module: str, distribution: str) -> None:
        self._module = module
        self._distribution = distribution

    def __getattr__(self, hook: str) -> Any:
        if hook not in _UNCHANGED:
            raise AttributeError(hook)
        return getattr(self._real(), hook)

    def get_requires_for_build_wheel(self, config_settings: Settings = None) -> list[str]:
        own = self._real_requirements("get_requires_for_build_wheel", config_settings)
        return [*own, *requirements.of_wheel()]

    def get_requires_for_build_editable(self, config_settings: Settings = None) -> list[str]:
        return self._real_requirements("get_requires_for_build_editable", config_settings)

    def build_wheel(
        self,
        wheel_directory: str,
        config_settings: Settings = None,
        metadata_directory: str | None = None,
    ) -> str:
        def build(folder: str) -> Any:
            return self._real().build_wheel(folder, config_settings, metadata_directory)

        return _changed(build, compile_wheel, wheel_directory)

    def build_editable(
        self,
        wheel_directory: str,
        config_settings: Settings = None,
        metadata_directory: str | None = None,
    ) -> str:
        def build(folder: str) -> Any:
            return self._real().build_editable(folder, config_settings)

        return _changed(build, add_import_hook, wheel_directory)

    def _real_requirements(self, hook: str, config_settings: Settings) -> list[str]:
        return list(getattr(self._real(), hook, lambda _: [])(config_settings))

    def _real(self) -> Any:
        try:
            return import_module(self._module)
        except ModuleNotFoundError as error:
            if not f"{self._module}.".startswith(f"{error.name}."):
                raise
            raise SystemExit(
                f"swarm-types: error: this backend runs {self._distribution}; "
                f'add "{self._distribution}" to "requires" in [build-system]'
            ) from None


def _changed(build: Callable[[str], str], change: Callable[[Wheel], None], out: str) -> str:
    """Build a wheel, apply `change` to it, move it to `out`, and return its name.

    The work is done in a temporary folder, so that `out` never holds an uncompiled wheel.
    """
    with TemporaryDirectory() as folder:
        name = build(folder)
        wheel = Wheel(Path(folder, name))
        try:
            change(wheel)
        except Trouble as trouble:
            raise SystemExit(f"swarm-types: error: {trouble}") from None
        except Rejected as rejected:
            raise SystemExit(f"swarm-types cannot compile {name}:\n{rejected}") from None
        wheel.save()
        Path(out).mkdir(parents=True, exist_ok=True)
        shutil.move(wheel.path, Path(out, name))
    return name
