"""The `swarm-types` command and the pytest plugin.

PYTEST_DONT_REWRITE: pytest would warn if this package was imported before it started.
"""
