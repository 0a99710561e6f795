"""Support for other libraries. Each module installs its hooks without importing its library."""

from . import django, pydantic, sqlalchemy, yaml  # noqa: F401
