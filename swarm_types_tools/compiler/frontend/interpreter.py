"""How to start a Python that has this process's packages, even from inside a server."""

# ruff: noqa: PTH113, PTH118, PTH119  # pathlib is slow to import.

import os
import sys

from ...folders import is_installed
from ...trouble import Trouble

# A server may have added folders of packages that its Python does not have by itself.
_BOOT = """\
import runpy, site, sys
for folder in sys.argv[2:]:
    if folder not in sys.path:
        site.addsitedir(folder)
runpy.run_module(sys.argv[1], run_name="__main__")
"""


def command_for(module: str) -> list[str]:
    """Return the command that runs `module`."""
    folders = [entry for entry in sys.path if isinstance(entry, str) and _holds_packages(entry)]
    return [_python(), "-P", "-c", _BOOT, module, *map(os.path.abspath, folders)]


def _holds_packages(entry: str) -> bool:
    return is_installed(os.path.basename(os.path.normpath(entry)))


def _python() -> str:
    """Return the interpreter of `sys.prefix`.

    In a program that embeds Python, `sys.executable` may be empty, that program, or another Python.
    """
    version = "{}.{}".format(*sys.version_info)
    if os.name == "nt":
        names = [os.path.join("Scripts", "python.exe"), "python.exe"]
    else:
        names = [f"bin/python{version}{sys.abiflags}", f"bin/python{version}"]
    places = [os.path.join(sys.prefix, name) for name in names]
    if os.path.basename(sys.executable or "").lower().startswith(("python", "pypy")):
        # On Windows it comes first, as beside `pythonw.exe`, `python.exe` would open a window.
        places.insert(0 if os.name == "nt" else len(places), sys.executable)
    for place in places:
        if os.path.isfile(place):
            return place
    raise Trouble(
        f"mypy needs a Python to run in, but there is no {places[0]}, and sys.executable is "
        f"{sys.executable!r}; set that to this environment's Python (in uWSGI, with "
        "--py-sys-executable), or install the project compiled, without -e"
    )
