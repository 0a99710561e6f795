"""Where mypy looks for modules, so that it finds the files that Python will import."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from mypy.options import Options

from swarm_types_mypy.internals import library

from ...folders import source_folders


def follow_editable_installs(options: Options, search_path: Sequence[str]) -> list[str]:
    """Make mypy read the project's folders on `sys.path` as source. Return those folders.

    It would take them for installed packages, and skip their functions.
    """
    roots = source_folders([*search_path, *sys.path])
    installed = [entry for entry in sys.path if os.path.realpath(entry) not in roots]
    library.settle_installed_folders(options, installed)
    sys.path[:] = dict.fromkeys([*sys.path, *search_path])  # Other plugins import the project.
    options.mypy_path = [*options.mypy_path, *(root for root in roots if Path(root) != Path.cwd())]
    return roots
