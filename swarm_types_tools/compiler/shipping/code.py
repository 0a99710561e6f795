"""What `build` and the backend share: which files are code, and what is written for each."""

import ast
import re
import sys
import warnings
from pathlib import Path

from ...trouble import Trouble
from ..plans.inputs import digest
from ..plans.plan import FilePlan, shown
from ..rewriting.text import to_text

_PYTHON_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#!.*(?:python|uv run)")
_SCRIPT_SUFFIXES = "", ".pyw", ".wsgi"


def script_name(file: Path) -> str | None:
    """Return a module name for `file`, if it is Python although it does not end in `.py`."""
    with file.open("rb") as stream:
        start = stream.read(4096)
    may_be_script = file.suffix in _SCRIPT_SUFFIXES and b"import" in start and b"\0" not in start
    if not (may_be_script or _PYTHON_SHEBANG.match(start)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        if _PYTHON_SHEBANG.match(start) and b"\0" not in start:
            print(
                f"swarm-types: {shown(str(file))} stays uncompiled, as this Python cannot read it: "
                f"{getattr(error, 'msg', error)}; if it has group calls, build with a newer one",
                file=sys.stderr,
            )
        return None
    # No import can use this name, so a script `fishery` does not hide a package `fishery`.
    return f"{file.name.replace('.', '-')}-script"


def compiled_text(source: bytes, path: str, planned: FilePlan) -> bytes:
    if digest(source) != planned.digest:
        raise Trouble(f"{path} has changed since it was type-checked; build again")
    try:
        return to_text(source, path, planned.sites) if planned.sites else source
    except SyntaxError as error:
        raise too_new(path, error) from None


def too_new(path: str, error: SyntaxError) -> Trouble:
    """mypy reads the syntax of a Python that is newer than the one which it runs on."""
    return Trouble(f"this Python cannot read {path}: {error}; build with a newer one")
