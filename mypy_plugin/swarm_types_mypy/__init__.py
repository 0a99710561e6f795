"""The mypy plugin behind `swarm_types.mypy`. `plugin.py` is the way in.

All of it is private, except that `python -m swarm_types_mypy.tools` runs the commands.

PYTEST_DONT_REWRITE: pytest would warn if this package was imported before it started.
"""
