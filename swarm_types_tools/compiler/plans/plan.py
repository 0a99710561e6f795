"""What the compiler's front end is asked, and what it answers: the call sites of each file.

Both travel between processes and into the cache by `marshal`, so they hold only builtin types.
"""

import marshal
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .inputs import Inputs


class Request(NamedTuple):
    paths: Sequence[str] = ()
    module: str | None = None
    script_folder: str | None = None
    search_path: Sequence[str] = ()
    """Where the program imports from, beyond a fresh interpreter's `sys.path`."""
    extra: Mapping[str, str] = {}
    """More files and packages, in which only errors in group calls count. Each has its module
    name, or "" for the one that mypy would give."""
    is_lenient: bool = False
    """Whether only errors in group calls count in `paths` and `module` too."""
    is_shipped: bool = False
    """Whether the code will run elsewhere: on other platforms, and without its parent folders."""
    is_isolated: bool = False
    """Whether this is a backend's environment, which lacks packages."""
    loads_plugins: bool = True
    """Whether mypy loads the project's other plugins."""
    keeps_cache: bool = True


class Late(NamedTuple):
    """What a running program has imported beyond its request, for example with `import_module`."""

    files: Mapping[str, str] = {}
    """Each with its module name."""
    search_path: Sequence[str] = ()


class Site(NamedTuple):
    """One `receiver.name` that is a group call on a plain collection of a declared type."""

    end: tuple[int, int]
    """The line and column after `name`, as `ast` counts.

    A site is known by its end because mypy reports a different start inside an f-string.
    """
    name: str
    attribute: str
    """`name` again, if the element's class has a method of that name, and else empty."""
    module: str
    """A module that has the element's class, or empty if the site's own module defines it."""
    qualname: str
    element: str = ""
    """mypy's full name of the element's class."""
    method: str = ""
    """The label of the definition that mypy has resolved."""
    defined_at: int = 0
    """If `qualname` starts with a local name, such as `cls`, the line that defines it."""
    is_on_cls: bool = False
    """Whether that name is the first parameter of a classmethod."""
    labels: tuple[str, ...] = ()
    """As in `UntypedSite`. They serve if the element's class cannot be found at run time."""
    problem: str = ""
    """Why the site cannot be compiled."""
    is_structural: bool = False
    """Whether `module.qualname` is a structural extension, and `element` what that is for."""

    def error(self, path: str, problem: str) -> str:
        """Return a line of output, as mypy would write it."""
        place = f"{shown(path)}:{self.end[0]}"
        return f'{place}: error: Cannot compile "{self.name}": {problem}  [swarm-element]'


class UntypedSite(NamedTuple):
    """One `receiver.name` that may be a group call. If it is one, the elements decide it."""

    end: tuple[int, int]
    name: str
    why: str
    """Why mypy has no element type."""
    home: str = ""
    """The module that defines the group method, if the program has one definition of the name."""
    labels: tuple[str, ...] = ()
    """The labels of the first few definitions."""


AnySite = Site | UntypedSite


class FilePlan(NamedTuple):
    digest: str
    """The digest of the bytes that mypy read. The sites are valid only for those bytes."""
    packed_sites: bytes = b""
    """The sites stay marshalled, as a start with cached code only compares them."""
    errors: Sequence[str] = ()
    """The lines that report its errors in group calls."""
    blockers: Sequence[str] = ()
    """The lines that say why mypy cannot read it."""
    unseen: Sequence[str] = ()
    """The packages whose values it uses, and which the build of a wheel has lacked."""

    @property
    def sites(self) -> list[AnySite]:
        declared, untyped = marshal.loads(self.packed_sites) if self.packed_sites else ((), ())
        return [*map(Site._make, declared), *map(UntypedSite._make, untyped)]


def packed(declared: Sequence[Site], untyped: Sequence[UntypedSite]) -> bytes:
    rows: Any = [list(map(tuple, sorted(declared))), list(map(tuple, sorted(untyped)))]
    # Unlike later versions of marshal's format, version 2 gives equal values equal bytes.
    return marshal.dumps(rows, 2) if declared or untyped else b""


class Plan(NamedTuple):
    request: tuple[Any, ...]
    late: tuple[Any, ...]
    files: dict[str, tuple[Any, ...]]
    """By real path, the project's files that mypy has checked."""
    rejection: tuple[str, int] | None
    """The output and exit status of a command that must not go on."""
    inputs: Inputs
    is_saved: bool

    def file(self, real_path: str) -> FilePlan | None:
        fields = self.files.get(real_path)
        return FilePlan(*fields) if fields else None


def shown(path: str) -> str:
    """Return `path` as mypy prints it: from the current folder, if it is inside."""
    return path.removeprefix(os.path.join(os.getcwd(), ""))  # noqa: PTH109, PTH118
