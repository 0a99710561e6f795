"""What the copy holds: the original's files, in which each host has gained a base.

Nothing here depends on the project, so a changed group method leaves the copy as it is.
"""

import re
from pathlib import Path

from ...trouble import Trouble
from ..hosts import HOSTS, NAMED_TUPLE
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


def read(folder: Path) -> Contents:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def of_copy(original: Original) -> Contents:
    contents = read(original.folder)
    bases = {cls: host.base for host in [*HOSTS, NAMED_TUPLE] for cls in host.classes}
    changed = set()
    for fullname, base in bases.items():
        module, name = fullname.split(".")
        path = f"stdlib/{module}.pyi"
        path = path if path in contents else f"stdlib/{module}/__init__.pyi"
        # The base goes first, as `Protocol` and `Generic` must stay last.
        head = re.compile(rf"^( *class {name}\b[^(:]*\()".encode(), re.MULTILINE)
        contents[path], count = head.subn(rf"\1{_BASES}.{base}, ".encode(), contents.get(path, b""))
        if not count:
            raise Trouble(
                f"the typeshed in {original.folder} does not define {fullname} as expected; "
                f"install {original.owner} again, or upgrade swarm-types"
            )
        changed.add(path)
    for path in changed:
        contents[path] += f"\nimport {_BASES}\n".encode()  # Last, so that no line moves.
    empty = "".join(f"class {base}: ...\n" for base in dict.fromkeys(bases.values()))
    for module, text in (_BASES, _BASES_TEXT), (_EMPTY_BASES, empty):
        contents[f"stdlib/{module}.pyi"] = text.encode()
        contents["stdlib/VERSIONS"] += f"\n{module}: 3.0-\n".encode()
    return contents
