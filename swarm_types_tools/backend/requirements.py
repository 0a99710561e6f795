"""What the backend asks an installer for, beyond what the real backend needs.

The project's own dependencies are never among it. One may be private, and its name must not be
looked up on an index unless the project says so, in `requires`.
"""

from importlib.metadata import requires
from importlib.util import find_spec

_COMPILER = "mypy", "filelock"
_TESTED_MYPY = "mypy<2.6"


def of_compiler() -> list[str]:
    """Return the requirements of the compiler, with the bounds that our extra "mypy" has."""
    parts = (line.partition(";") for line in requires("swarm-types") or ())
    of_extra = [needed.strip() for needed, _, marker in parts if "mypy" in marker]
    return [needed for needed in of_extra if needed.startswith(_COMPILER)]


def of_wheel() -> list[str]:
    """An isolated build gets a mypy that is known to work. A user's own mypy is left as it is."""
    return of_compiler() if find_spec("mypy") else [*of_compiler(), _TESTED_MYPY]
