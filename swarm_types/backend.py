"""Values for `build-backend`, as in "swarm_types.backend:hatchling".

Each runs the backend of that name, and compiles the group calls in what it builds.
"""

from swarm_types_tools.backend import Backend as _Backend

__all__ = ["flit", "hatchling", "poetry", "setuptools", "uv"]

flit = _Backend("flit_core.buildapi", "flit_core")
hatchling = _Backend("hatchling.build", "hatchling")
poetry = _Backend("poetry.core.masonry.api", "poetry-core")
setuptools = _Backend("setuptools.build_meta", "setuptools")
uv = _Backend("uv_build", "uv_build")
