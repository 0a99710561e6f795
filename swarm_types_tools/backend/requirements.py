"""What an isolated build needs beyond `requires`: mypy, and the project's own dependencies."""

import re
import tomllib
from email import message_from_bytes
from importlib.metadata import requires
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .wheel import Wheel

# swarm-types is installed in the build already. If it were required by name alone, the installer
# would ask an index that does not have it.
_OURS_BY_NAME = re.compile(r"swarm[-_.]types(?![-\w.])[^@]*$", re.IGNORECASE)
_OF_AN_EXTRA = re.compile(r";.*\bextra\s*==")


def of_compiler() -> list[str]:
    """Return the requirements that our extra "mypy" installs."""
    parts = (line.partition(";") for line in requires("swarm-types") or ())
    return [needed.strip() for needed, _, marker in parts if re.search("""['"]mypy['"]""", marker)]


def of_project(backend: Any, config_settings: object) -> list[str]:
    with Path("pyproject.toml").open("rb") as file:
        project = tomllib.load(file).get("project", {})
    is_static = project and "dependencies" not in project.get("dynamic", ())
    needed = project.get("dependencies", []) if is_static else _dynamic(backend, config_settings)
    return [one for one in needed if not (_OURS_BY_NAME.match(one) or _OF_AN_EXTRA.search(one))]


def _dynamic(backend: Any, config_settings: object) -> list[str]:
    with TemporaryDirectory() as folder:
        if hasattr(backend, "prepare_metadata_for_build_wheel"):
            made = backend.prepare_metadata_for_build_wheel(folder, config_settings)
            metadata = Path(folder, made, "METADATA").read_bytes()
        else:
            wheel = Wheel(Path(folder, backend.build_wheel(folder, config_settings)))
            metadata = wheel.read(f"{wheel.metadata_folder}/METADATA")
    return message_from_bytes(metadata).get_all("Requires-Dist", [])
