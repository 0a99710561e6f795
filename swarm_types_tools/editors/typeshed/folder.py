"""Read and replace the copy on disk, which is recognised by its list of files."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from ...files import DRAFTS, Changes
from ...trouble import Trouble
from .contents import Contents, read

PATH = Path(".swarm-types", "typeshed")

_MARK = b"# Written by `swarm-types stubs --plain`, which will overwrite any edit.\n"
_LIST = "FILES"
# Outside a git repository, ty and ruff read only the second.
_IGNORES = [PATH.with_name(name) for name in (".gitignore", ".ignore")]
_IGNORE_ALL = _MARK + b"*\n"


def state(contents: Contents) -> str | None:
    """Return "missing" or "stale", unless the copy holds `contents`. Refuse a foreign folder."""
    _refuse_foreign_parent()
    if not os.path.lexists(PATH):
        return "missing"
    found = _read_own()
    is_ignored = all(path.exists() for path in _IGNORES)
    return None if is_ignored and found == _with_list(contents) else "stale"


def _refuse_foreign_parent() -> None:
    """Refuse a `.swarm-types` that is the user's, as we would hide its files from git."""
    if not os.path.lexists(PATH.parent):
        return
    if not PATH.parent.is_dir():
        raise _foreign(PATH.parent)
    for path in sorted(PATH.parent.iterdir()):
        if path in _IGNORES and not path.read_bytes().startswith(_MARK):
            raise _foreign(path)
        if path != PATH and not any(ignore.exists() for ignore in _IGNORES):
            raise _foreign(path)


def _read_own() -> Contents:
    if PATH.is_symlink() or not PATH.is_dir():
        raise _foreign(PATH)
    found = read(PATH)
    found = {path: data for path, data in found.items() if Path(path).name != ".DS_Store"}
    listed = found.get(_LIST, b"")
    if found and not listed.startswith(_MARK):
        raise _foreign(PATH)
    if added := found.keys() - {_LIST, *listed.decode(errors="replace").splitlines()}:
        raise _foreign(PATH / min(added))
    return found


def _foreign(path: Path) -> Trouble:
    return Trouble(f"{path.as_posix()} was not written by this command; move it away")


def _with_list(contents: Contents) -> Contents:
    return contents | {_LIST: _MARK + "".join(f"{path}\n" for path in sorted(contents)).encode()}


def replace(contents: Contents) -> None:
    PATH.parent.mkdir(exist_ok=True)
    with Changes() as ignores:
        for path in _IGNORES:
            ignores.write(path, _IGNORE_ALL)
        ignores.commit()
    with FileLock(PATH.with_name("lock")), Changes() as changes:
        for left in PATH.parent.glob(f"{DRAFTS}*"):  # A run that was killed has left these.
            shutil.rmtree(left)
        new = changes.draft(PATH.parent)
        for name, data in _with_list(contents).items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(data)
        if PATH.exists():
            changes.move(PATH, changes.draft(PATH.parent))
        changes.move(new, PATH)
        changes.commit()
