"""Collecting and checking `@group`, `@extend` and subclasses of `Swarm`."""
