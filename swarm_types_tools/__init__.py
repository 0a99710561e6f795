"""The `swarm-types` command and the pytest plugin."""
