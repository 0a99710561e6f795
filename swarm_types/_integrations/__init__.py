"""Support for other libraries. Each module installs its hooks without importing its library."""

from . import django, fastapi, pydantic, sqlalchemy, yaml  # noqa: F401
