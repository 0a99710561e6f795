"""The partial stub packages in the copy, through which a library's classes become hosts.

Such a class inherits only `object` from typeshed, and a group method there would be an attribute of
everything. So the module that defines the class is copied as a stub, which checkers read instead.
"""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

FOLDER = "libraries"

_IMPORT = re.compile(rb"^( *from \S+ import )(\w+)(?=\s*(?:#.*)?$)", re.MULTILINE)


def stub_path(module: str) -> str:
    package, *inner = module.split(".")
    return f"{FOLDER}/{package}-stubs/{'/'.join(inner)}.pyi"


def files_for(module: str) -> Iterator[tuple[str, bytes]]:
    """Yield the files that put a stub in the place of `module`, if that is installed."""
    package, *inner = module.split(".")
    spec = find_spec(package)  # With a dotted name, this would import the library.
    if not (spec and spec.origin):
        return
    root, stubs = Path(spec.origin).parent, f"{FOLDER}/{package}-stubs"
    source = root.joinpath(*inner).with_suffix(".py")
    if not source.is_file():
        return
    # Other modules may take a name from this one that it imports, which a stub keeps private.
    yield stub_path(module), _IMPORT.sub(rb"\1\2 as \2", source.read_bytes())
    yield f"{stubs}/py.typed", b"partial\n"
    for depth in range(len(inner)):  # Without these, pyrefly takes the packages for empty.
        path = "/".join([*inner[:depth], "__init__.py"])
        yield f"{stubs}/{path}", (root / path).read_bytes()
