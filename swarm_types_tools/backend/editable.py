"""Make an editable wheel compile the project's modules as they are imported."""

import os
import re
from pathlib import Path

from . import requirements
from .wheel import Wheel

# If swarm-types has been removed, the project cannot run, but every other program of this Python
# must stay quiet. So the wheel has a module of its own for Python to call as it starts.
_MODULE = """\
def start():
    try:
        from swarm_types_tools.startup import watch_project
    except ImportError:
        return
    watch_project{arguments!a}
"""


def add_import_hook(wheel: Wheel) -> None:
    distribution = wheel.metadata_folder.partition("-")[0]
    arguments = str(Path.cwd().resolve()), _folders(wheel), _names(wheel, distribution)
    name = "swarm_types_editable_" + re.sub(r"\W", "_", distribution)
    wheel.changes[f"_{name}.py"] = _MODULE.format(arguments=arguments).encode()
    # `.pth` files run in the order of their names. Ours must come late, as an earlier one may be
    # what makes swarm-types importable.
    wheel.changes[f"{name}.pth"] = f"import _{name}; _{name}.start()\n".encode()
    # From Python 3.15 on, this file takes the place of that import line.
    wheel.changes[f"{name}.start"] = f"_{name}:start\n".encode()
    metadata = f"{wheel.metadata_folder}/METADATA"
    first, _, rest = wheel.read(metadata).partition(b"\n")
    needed = [f"Requires-Dist: {one}".encode() for one in requirements.of_compiler()]
    wheel.changes[metadata] = b"\n".join([first, *needed, rest])


def _folders(wheel: Wheel) -> list[str]:
    """Return what the real backend's `.pth` files put on `sys.path`."""
    texts = [wheel.read(name) for name in wheel.names if name.endswith(".pth") and "/" not in name]
    lines = [line.strip() for text in texts for line in os.fsdecode(text).splitlines()]
    return [line for line in lines if Path(line).is_absolute()]


def _names(wheel: Wheel, distribution: str) -> list[str]:
    """Return the top-level names that the real backend may serve with a finder of its own."""
    names = {distribution.lower()}
    for name in wheel.names:
        if name == f"{wheel.metadata_folder}/top_level.txt":  # setuptools
            names.update(wheel.read(name).decode().split())
        elif name.endswith(".py") and "/" not in name:  # hatchling, with dev-mode-exact
            names.update(re.findall(r"map_module\('(\w+)", wheel.read(name).decode()))
    return sorted(names)
