"""Keeps a damaged or full cache from stopping mypy.

mypy trusts its cache: a changed byte there may crash it, or change a type without a word. So a run
leaves a checksum of each file, and the next one deletes the files that do not match. What mypy
misses in its cache, it computes again.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from mypy.options import Options

from .cache_folders import make_private, remove
from .locking import turn_at
from .trouble import Rejected, Trouble

T = TypeVar("T")

_CHECKSUMS = "checksums.json"
_CHUNK = 2**20
_failed: set[Path] = set()
"""The caches that this process does without."""


class CacheFailed(Trouble):
    """mypy has raised an exception while it had a cache, as it does on a full disk."""


def despite_the_cache(work: Callable[[], T]) -> T:
    """Return what `work` returns. It starts again, without that cache, if one fails.

    If the cache was not the cause, the same exception comes again, and is then the caller's.
    """
    while True:
        with suppress(CacheFailed):
            return work()


@contextmanager
def caching(options: Options, folder: Path | None) -> Iterator[None]:
    """Have one run of mypy keep its cache in `folder`, if it can."""
    if folder and folder not in _failed and Path(os.devnull) not in folder.parents:
        entries = folder / "{}.{}".format(*options.python_version)
        with turn_at(folder) as is_locked:
            if is_locked and _make_sound(entries):
                options.cache_dir = str(folder)
                with _vouching_for(entries):
                    yield
                return
    options.cache_dir, options.incremental = os.devnull, False
    yield


@contextmanager
def _vouching_for(entries: Path) -> Iterator[None]:
    """Save the checksums after a run, unless it was cut short."""
    try:
        yield
    except Rejected:
        _save_checksums(entries)
        raise
    except Trouble:
        raise
    except Exception as error:
        _failed.add(entries.parent)
        _make_sound(entries)  # This frees the space that the run has taken.
        raise CacheFailed(f"mypy cannot use its cache in {entries.parent}: {error}") from error
    _save_checksums(entries)


def _make_sound(entries: Path) -> bool:
    """Delete all that is not as a run has left it. Return `False` if that cannot be done."""
    try:
        make_private(entries)
        saved = _saved_checksums(entries)
        for name, path in _contents(entries):
            if path.is_dir():
                if name in saved:  # It stands in the place of a file.
                    remove(path)
            elif name not in saved or saved[name] != _checksum(path):
                remove(path)
    except OSError:
        return False
    return True


def _saved_checksums(entries: Path) -> dict[str, object]:
    file = entries / _CHECKSUMS
    with suppress(OSError, ValueError):
        if isinstance(saved := json.loads(file.read_bytes()), dict):
            return saved
    remove(entries)
    make_private(entries)
    return {}


def _save_checksums(entries: Path) -> None:
    with suppress(OSError):
        found = {name: _checksum(path) for name, path in _contents(entries) if path.is_file()}
        (entries / _CHECKSUMS).write_text(json.dumps(found))


def _contents(entries: Path) -> list[tuple[str, Path]]:
    """Return each file and folder with its name, a folder after what is in it."""
    paths = sorted(entries.rglob("*"), reverse=True)
    named = ((path.relative_to(entries).as_posix(), path) for path in paths)
    return [(name, path) for name, path in named if name != _CHECKSUMS]


def _checksum(file: Path) -> int | None:
    value = 0
    try:
        with file.open("rb", buffering=0) as stream:
            while chunk := stream.read(_CHUNK):
                value = zlib.crc32(chunk, value)
    except OSError:
        return None
    return value
