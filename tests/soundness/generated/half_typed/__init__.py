"""Calls for which mypy has no element type, or perhaps a wrong one."""
