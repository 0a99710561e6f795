"""All that names another library. Each module attaches itself, and imports no such library."""

from . import pydantic, sqlalchemy  # noqa: F401
