"""Finds the sites. `request` asks for a plan, and the rest runs in the process of mypy."""
