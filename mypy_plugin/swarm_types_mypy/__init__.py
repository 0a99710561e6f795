"""The mypy plugin behind `swarm_types.mypy`. `plugin.py` is the way in; all of it is private.

PYTEST_DONT_REWRITE: pytest would warn if this package was imported before it started.
"""
