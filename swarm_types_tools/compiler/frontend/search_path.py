"""Where mypy looks for modules, so that it finds the files that Python will import."""

import os
import sys
from pathlib import Path

from swarm_types_mypy.internals import library

from ...folders import source_folders
from ...project import Project
from ..plans.plan import Request
from . import finders, sources
from .watch import WatchedFiles


def follow_python(project: Project, request: Request, files: WatchedFiles) -> list[str]:
    """Make mypy find what Python will import. Return where editable installs have their source.

    mypy would take their folders on `sys.path` for installed packages, and skip their functions.
    """
    options = project.options
    roots = source_folders([*request.search_path, *sys.path])
    installed = [entry for entry in sys.path if os.path.realpath(entry) not in roots]
    library.settle_installed_folders(options, installed)
    # Other plugins import the project.
    sys.path[:] = dict.fromkeys([*sys.path, *request.search_path])
    options.mypy_path = [*options.mypy_path, *(root for root in roots if Path(root) != Path.cwd())]

    sources.rename_shadowed(project)
    bases = dict.fromkeys([request.script_folder, *(one.base_dir for one in project.sources)])
    search_path = [*filter(None, bases), *sys.path]
    modules: dict[str, str] = {}
    for name, path in finders.served(search_path, files.watch):
        modules = finders.modules_at(name, path, search_path, files.watch) | modules
        roots.append(os.path.realpath(path))
    files.locate(modules)
    return roots
