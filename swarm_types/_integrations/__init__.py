"""All that names another library. Each module attaches itself, and imports no such library."""

from . import django, pydantic, sqlalchemy  # noqa: F401
