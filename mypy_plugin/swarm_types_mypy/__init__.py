"""The mypy plugin behind `swarm_types.mypy`. `plugin.py` is the way in; all of it is private."""
