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
    """Move the files `new` from `stage` into `out`, in place of those of an earlier build."""
    earlier, unrelated = _split_ledger(_read_ledger(out), stage)
    ours = _unedited(out, earlier)
    _refuse_foreign(out, new, ours)
    outdated = _outdated(out, stage, new, ours)
    for path in new.keys() & outdated:
        _make_newer(stage / path, than=out / path)
    for path in outdated:
        changes.move(out / path, changes.draft(out))
    for path in _missing(Path(), stage, out, outdated):
        changes.move(stage / path, out / path)
    changes.write(out / _LEDGER, _ledger_of(unrelated | _claimed(out, new, ours)))
    changes.commit()
    _remove_emptied_folders(out, outdated)


def _split_ledger(ledger: Digests, stage: Path) -> tuple[Digests, Digests]:
    """Return the entries for the packages and modules in `stage`, and then the other entries.

    The others are from builds of other packages into the same folder, and their files stay.
    """
    tops = {path.name for path in stage.iterdir()}
    earlier = {path: known for path, known in ledger.items() if path.parts[0] in tops}
    unrelated = {path: known for path, known in ledger.items() if path not in earlier}
    return earlier, unrelated


def _outdated(out: Path, stage: Path, new: Digests, ours: Digests) -> set[Path]:
    """Return those of `ours` that the new build lacks, or has with another content or mode."""
    return {
        path
        for path, known in ours.items()
        if new.get(path) != known or (out / path).stat().st_mode != (stage / path).stat().st_mode
    }


def _make_newer(file: Path, than: Path) -> None:
    """Make `file` at least a second newer than the file that it will replace.

    Python reuses bytecode if the source has the same size and the same time in seconds.
    """
    later = max(than.stat().st_mtime + 1, file.stat().st_mtime)
    os.utime(file, (later, later))


def _claimed(out: Path, new: Digests, ours: Digests) -> Digests:
    """Return those of `new` that a later build may replace or remove.

    A user's file that happens to have the right content already remains the user's.
    """
    return {
        path: known for path, known in new.items() if path in ours or not (out / path).is_file()
    }


def _remove_emptied_folders(out: Path, removed: set[Path]) -> None:
    folders = {folder for path in removed for folder in path.parents}
    for folder in sorted(folders, reverse=True):  # Each comes before the one that holds it.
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
