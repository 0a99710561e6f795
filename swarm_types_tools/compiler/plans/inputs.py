"""What a plan was made from, and the test that none of it has changed.

An input is a file, a folder, a path where there was nothing, or an environment variable. Each has a
summary, which is a digest of its content, and a stamp, which comes from `os.stat`. The summary is
computed again only if the stamp differs. That is safe because the stamp includes the time of the
last status change, which no edit can preserve.
"""

# This runs at every start, and pathlib is slow to import.
# ruff: noqa: PTH112, PTH116, PTH123

import os
import time
from importlib.util import source_hash

from ...folders import entries, is_installed

Stamp = tuple[int, ...]
Input = tuple[Stamp | None, str | None]
"""A stamp and a summary.

The stamp is `None` if it cannot be trusted. The summary is `None` for an installed file, which is
compared by its stamp alone.
"""
Inputs = dict[str, Input]
"""By absolute path, or by `$` and a variable's name."""

_SAME_TICK = 2_000_000_000
"""In nanoseconds: two edits this close may get one time, on the coarsest file systems."""
_HAS_CHANGE_TIME = os.name != "nt"  # On Windows, `st_ctime` is the time of creation.
_IMPORT_SUFFIXES = ".py", ".pyi", ".typed", ".pth", ".dist-info", ".egg-info", "-stubs"


def digest(content: bytes) -> str:
    return source_hash(content).hex()


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def is_listed(name: str) -> bool:
    """Tell if an entry of this name counts in the summary of its folder."""
    return name.endswith(_IMPORT_SUFFIXES) or (name.isidentifier() and name != "__pycache__")


def observe(path: str) -> Input:
    if path.startswith("$"):
        return None, digest(os.fsencode(os.environ.get(path[1:], "\0")))
    now, found = time.time_ns(), stamp(path)
    if not found:
        return found, ""
    if os.path.isdir(path):
        content = "/".join(sorted(filter(is_listed, entries(path)))).encode(errors="replace")
    elif is_installed(path):
        return found, None
    else:
        content = _content(path)
    is_trusted = _HAS_CHANGE_TIME and now - found[0] > _SAME_TICK
    return found if is_trusted else None, digest(content)


def _content(file: str) -> bytes:
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except OSError:
        return b"unreadable"


def new_stamps(inputs: Inputs) -> Inputs | None:
    """Return those of `inputs` that are the same under a new stamp, or `None` if one differs."""
    renewed: Inputs = {}
    for path, (old_stamp, old_summary) in inputs.items():
        if old_stamp is None or stamp(path) != old_stamp:
            new_stamp, summary = observe(path)
            if summary is None or summary != old_summary:
                return None
            if new_stamp != old_stamp:
                renewed[path] = new_stamp, summary
    return renewed
