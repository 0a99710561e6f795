"""What the copy holds: the original's files, in which each host has gained a base.

Nothing here depends on the project, so a changed group method leaves the copy as it is.
"""

import re
from pathlib import Path

from ...trouble import Trouble
from ..hosts import HOSTS, LIBRARY_HOSTS, NAMED_TUPLE, STANDARD_HOSTS
from . import libraries
from .originals import Original

Contents = dict[str, bytes]
"""By path in the folder, with forward slashes."""

_BASES, _EMPTY_BASES = "_swarm_types", "_swarm_types_empty"

# A base that could not be imported would be `Any`, and every collection would have every name.
_BASES_TEXT = f"""\
# Each base is empty, unless typings/swarm_groups.pyi defines it.
from {_EMPTY_BASES} import *
from swarm_groups import *  # type: ignore
"""
_LIBRARIES_TEXT = b"This folder is here even without stubs, as ty fails on a missing search path.\n"


def read(folder: Path) -> Contents:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def of_copy(original: Original) -> Contents:
    contents = read(original.folder)
    _change_standard_hosts(contents, original)
    _add_library_hosts(contents)
    empty = "".join(f"class {host.base}: ...\n" for host in [*HOSTS, NAMED_TUPLE])
    for module, text in (_BASES, _BASES_TEXT), (_EMPTY_BASES, empty):
        contents[f"stdlib/{module}.pyi"] = text.encode()
        contents["stdlib/VERSIONS"] += f"\n{module}: 3.0-\n".encode()
    return contents


def _change_standard_hosts(contents: Contents, original: Original) -> None:
    for host in [*STANDARD_HOSTS, NAMED_TUPLE]:
        for fullname in host.classes:
            module, name = fullname.split(".")
            path = f"stdlib/{module}.pyi"
            path = path if path in contents else f"stdlib/{module}/__init__.pyi"
            if not _add_base(contents, path, name, host.base):
                raise Trouble(
                    f"the typeshed in {original.folder} does not define {fullname} as expected; "
                    f"install {original.owner} again, or upgrade swarm-types"
                )


def _add_library_hosts(contents: Contents) -> None:
    """Add those that are installed. One that a library has moved stays without group methods."""
    contents[f"{libraries.FOLDER}/README"] = _LIBRARIES_TEXT
    for host in LIBRARY_HOSTS:
        module, _, name = host.classes[0].rpartition(".")
        files = dict(libraries.files_for(module))
        if _add_base(files, libraries.stub_path(module), name, host.base):
            contents |= files


def _add_base(contents: Contents, path: str, cls: str, base: str) -> bool:
    """Give the class `cls` one of our bases. Tell if the file defines that class."""
    # The base goes first, as `Protocol` and `Generic` must stay last.
    head = re.compile(rf"^( *class {cls}\b[^(:]*\()".encode(), re.MULTILINE)
    text, count = head.subn(rf"\1{_BASES}.{base}, ".encode(), contents.get(path, b""))
    imported = f"\nimport {_BASES}\n".encode()  # Last, so that no line moves.
    contents[path] = text.removesuffix(imported) + imported
    return count > 0
