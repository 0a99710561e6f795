"""The output folder of `build`. A build replaces or removes only files that a build wrote."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from ...files import Changes, remove_if_empty
from ...trouble import Trouble

_LEDGER = ".swarm-types-build"
"""In the output folder: a SQLite table of the files that builds wrote."""
_LOCK = f"{_LEDGER}.lock"

Digests = dict[Path, str]
"""By path in the output folder."""


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, move what it has written there into `out`."""
    if os.path.lexists(out) and not out.is_dir():
        raise Trouble(f"{out} is not a folder; move it away, or pass another --out")
    with Changes() as changes:
        stage = changes.draft(out)
        stage.mkdir()
        yield stage
        new = {path.relative_to(stage): _digest(path) for path in _files(stage)}
        if not (out / _LOCK).exists():  # A first build that is refused leaves no lock behind.
            _refuse_foreign(out, new, _unedited(out, _read_ledger(out)))
        with FileLock(out / _LOCK):
            _replace(out, stage, new, changes)


def _replace(out: Path, stage: Path, new: Digests, changes: Changes) -> None:
    tops = {path.name for path in stage.iterdir()}
    ledger = _read_ledger(out)
    ours = _unedited(out, {path: known for path, known in ledger.items() if path.parts[0] in tops})
    _refuse_foreign(out, new, ours)
    outdated = {
        path
        for path, known in ours.items()
        if new.get(path) != known or (out / path).stat().st_mode != (stage / path).stat().st_mode
    }
    for path in new.keys() & outdated:
        # Python reuses bytecode if the source has the same size and the same time in seconds, so
        # the new file must be at least a second newer.
        later = max((out / path).stat().st_mtime + 1, (stage / path).stat().st_mtime)
        os.utime(stage / path, (later, later))
    for path in outdated:
        changes.move(out / path, changes.draft(out))
    for path in _missing(Path(), stage, out, outdated):
        changes.move(stage / path, out / path)
    rows = {path: known for path, known in ledger.items() if path.parts[0] not in tops}
    rows |= {path: new[path] for path in new if path in ours or not (out / path).is_file()}
    changes.write(out / _LEDGER, _ledger_of(rows))
    changes.commit()
    for folder in sorted({folder for path in outdated for folder in path.parents}, reverse=True):
        remove_if_empty(out / folder)


def _read_ledger(out: Path) -> Digests:
    file = out / _LEDGER
    if not (file.exists() and file.stat().st_size):
        return {}
    try:
        with closing(sqlite3.connect(file)) as database:
            rows = database.execute("SELECT path, digest FROM written").fetchall()
    except sqlite3.Error as error:
        raise Trouble(f"cannot use {file} ({error}); pass another --out") from None
    return {Path(os.fsdecode(path)): known for path, known in rows}


def _ledger_of(written: Digests) -> bytes:
    rows = [(os.fsencode(path), known) for path, known in written.items()]
    with closing(sqlite3.connect(":memory:")) as database:
        with database:
            database.execute("CREATE TABLE written (path BLOB PRIMARY KEY, digest TEXT)")
            database.executemany("INSERT INTO written VALUES (?, ?)", rows)
        return database.serialize()


def _unedited(out: Path, written: Digests) -> Digests:
    return {path: known for path, known in written.items() if _digest_at(out, path) == known}


def _refuse_foreign(out: Path, new: Digests, ours: Digests) -> None:
    for folder in {folder for path in new for folder in path.parents[:-1]} - ours.keys():
        if (out / folder).is_symlink() or (out / folder).is_file():
            raise Trouble(f"{out / folder} is not a folder; move it away, or pass another --out")
    for path, known in new.items():
        if os.path.lexists(out / path) and path not in ours and _digest_at(out, path) != known:
            raise Trouble(
                f"{out / path} is not as a build left it, and would be lost; "
                "move it away, or pass another --out"
            )


def _missing(folder: Path, stage: Path, out: Path, outdated: set[Path]) -> Iterator[Path]:
    """Yield the fewest paths that bring to `out` what it lacks: a new folder moves whole."""
    for source in (stage / folder).iterdir():
        path = folder / source.name
        if path in outdated or not (out / path).exists():
            yield path
        elif source.is_dir():
            yield from _missing(path, stage, out, outdated)


def _files(folder: Path) -> Iterator[Path]:
    return (path for path in folder.rglob("*") if path.is_file())


def _digest_at(out: Path, path: Path) -> str | None:
    """Return the digest of a file that is really in `out`, and not behind a link."""
    file = out.resolve() / path
    return _digest(file) if file.is_file() and file.resolve() == file else None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
