"""All that names another library. Each module attaches itself, and imports no such library."""

from . import django, fastapi, pydantic, sqlalchemy, yaml  # noqa: F401
