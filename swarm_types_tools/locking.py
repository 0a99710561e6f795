"""Has the processes that share a cache take turns."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from .cache_folders import make_private, remove

LOCK = "lock"
_SILENT_SECONDS = 1.0
"""A shorter wait is not worth a message."""


@contextmanager
def turn_at(folder: Path) -> Iterator[bool]:
    """Wait for the lock of a cache. Yield `False` if there can be none, as on a read-only disk."""
    with ExitStack() as held:
        try:
            make_private(folder)
            try:
                held.enter_context(_acquired(folder / LOCK))
            except (PermissionError, IsADirectoryError):  # Then no other start of ours holds it.
                remove(folder / LOCK)
                held.enter_context(_acquired(folder / LOCK))
            is_locked = True
        except (OSError, NotImplementedError):  # filelock raises the latter without `flock`.
            is_locked = False
        yield is_locked


@contextmanager
def _acquired(file: Path) -> Iterator[None]:
    lock = FileLock(file)
    try:
        lock.acquire(timeout=_SILENT_SECONDS)
    except Timeout:
        if sys.stderr:
            with suppress(OSError):
                message = (
                    f"swarm-types: waiting for another process's type check, which holds {file}"
                )
                print(message, file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
