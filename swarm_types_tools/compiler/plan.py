"""What the compiler's front end is asked, and what it answers: the call sites of each file."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Request(NamedTuple):
    paths: Sequence[str] = ()
    module: str | None = None
    script_folder: str | None = None
    search_path: Sequence[str] = ()
    """Where the program imports from, beyond a fresh interpreter's `sys.path`."""
    late: Mapping[str, str] | None = None
    """In place of `paths`: files that the project's own mypy would not check, so that their
    type errors stop nothing. Each has its module name, or "" for the one that mypy would give."""
    sees_skipped: bool = False
    """Whether to check the branches of the `late` files that are not for this platform."""


class Site(NamedTuple):
    """One `receiver.name` that is a group call on a plain collection."""

    end: tuple[int, int]
    """The line and column after `name`, as `ast` counts. mypy moves a start in an f-string."""
    name: str
    attribute: str
    """What the element's class calls the method; empty for a property or an extension."""
    module: str
    """Of the element's class; empty for the site's own module."""
    qualname: str
    defined_at: int = 0
    """If `qualname` starts with a local name, such as `cls`, the line that defines it."""
    problem: str = ""
    """Why the site cannot be compiled."""

    def error(self, path: str, problem: str) -> str:
        """Return a line of output, as mypy would write it."""
        place = f"{os.path.relpath(path)}:{self.end[0]}"
        return f'{place}: error: Cannot compile "{self.name}": {problem}  [swarm-element]'


class FilePlan(NamedTuple):
    digest: str
    """Of the bytes that mypy read, as the sites hold for no others."""
    sites: list[Site]
    errors: list[str]
    """After a late check, the lines that say why the file cannot be compiled."""


Plan = dict[str, FilePlan]
"""By real path, the project's files that mypy has checked."""


def digest(source: bytes) -> str:
    return hashlib.blake2b(source, digest_size=16).hexdigest()
