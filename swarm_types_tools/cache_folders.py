"""The folders of our caches. Each is one user's alone, as it holds parts of the source.

A file's own mode would not do: a source may be private only through a folder above it.
"""

# This runs at every start, and pathlib is slow to import.
# ruff: noqa: PTH101, PTH103, PTH108, PTH112, PTH114, PTH116, PTH118

import os
from contextlib import suppress

_OTHERS = 0o077
"""The permissions of the group and of all other users."""


def own_folder(top: str, name: str) -> str:
    """Return the folder `name` in `top`, or the one that we use if that is another user's."""
    folder = os.path.join(top, name)
    with suppress(OSError):
        if hasattr(os, "geteuid") and os.stat(folder).st_uid != os.geteuid():
            return f"{folder}-{os.geteuid()}"
    return folder


def make_private(folder: str | os.PathLike[str]) -> None:
    """Have `folder` exist, in place of any file of its name, and be closed to other users."""
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except FileExistsError:
        with suppress(FileNotFoundError, IsADirectoryError):  # Another start may be quicker.
            os.unlink(folder)
        os.makedirs(folder, 0o700, exist_ok=True)
    if (mode := os.stat(folder).st_mode) & _OTHERS:
        os.chmod(folder, mode & ~_OTHERS)


def remove(path: str | os.PathLike[str]) -> None:
    """Remove what stands at `path`, which may be a folder."""
    if os.path.isdir(path) and not os.path.islink(path):
        import shutil  # It is slow to import, and seldom needed.

        shutil.rmtree(path)
    else:
        os.unlink(path)
