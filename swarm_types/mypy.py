"""The mypy plugin's public name: `plugins = ["swarm_types.mypy"]`."""

from importlib import import_module

from . import __version__  # mypy drops its cache when this changes.

# This probes mypy, and so must come before any other module asks mypy for a name.
import_module("swarm_types_mypy.internals")

from swarm_types_mypy.plugin import plugin  # noqa: E402

__all__ = ["__version__", "plugin"]
