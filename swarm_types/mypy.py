"""The mypy plugin's public name: `plugins = ["swarm_types.mypy"]`."""

from swarm_types_mypy.plugin import plugin

from . import __version__  # mypy drops its cache when this changes.

__all__ = ["__version__", "plugin"]
