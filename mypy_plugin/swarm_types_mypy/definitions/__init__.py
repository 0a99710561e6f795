"""Collecting and checking group methods, extensions and subclasses of `Swarm`."""
