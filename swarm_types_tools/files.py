"""The one way in which commands replace files: all of them, or none."""

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

DRAFTS = ".swarm-types-"
"""How the name of a folder of drafts begins."""

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class Changes(ExitStack):
    """Changes to files, which are drafted in a `with` block and take effect at `commit()`.

    A block that ends without a commit leaves nothing behind, even if a signal ends it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._workplaces: dict[Path, Path] = {}
        self._numbers = count()
        self._moves: list[tuple[Path, Path]] = []

    def __enter__(self) -> "Changes":
        self.enter_context(_handling_signals(signal.default_int_handler))
        return self

    def draft(self, folder: Path) -> Path:
        """Return an unused path from which a file or a folder can be moved into `folder`."""
        if folder not in self._workplaces:
            for missing in reversed(
                [path for path in (folder, *folder.parents) if not path.exists()]
            ):
                missing.mkdir(exist_ok=True)
                self.callback(remove_if_empty, missing)
            workplace = TemporaryDirectory(prefix=DRAFTS, dir=folder)
            self._workplaces[folder] = Path(self.enter_context(workplace))
        return self._workplaces[folder] / str(next(self._numbers))

    def write(self, path: Path, data: bytes) -> None:
        """Have `path` hold `data`. It keeps its owner and mode, and a link stays a link."""
        path = path.resolve()
        self.move(self._draft_like(path, data), path)

    def move(self, source: Path, target: Path) -> None:
        """Have `source` take the place of `target`, which is a file or does not exist by then."""
        self._moves.append((source, target))

    def commit(self) -> None:
        with _handling_signals(signal.SIG_IGN), ExitStack() as undo:
            for source, target in self._moves:
                # The old file is copied and not moved, so that the target is never missing, even if
                # the process is killed.
                old = self._draft_like(target, target.read_bytes()) if target.exists() else None
                source.replace(target)
                if old:
                    undo.callback(old.replace, target)
                else:
                    undo.callback(target.replace, source)
            undo.pop_all()

    def _draft_like(self, path: Path, data: bytes) -> Path:
        draft = self.draft(path.parent)
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            if hasattr(os, "chown"):
                with suppress(PermissionError):  # Only root may give a file away.
                    os.chown(draft, path.stat().st_uid, path.stat().st_gid)
            shutil.copymode(path, draft)
        return draft


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _handling_signals(handler: "signal._HANDLER") -> Iterator[None]:
    with ExitStack() as stack:
        for number in _SIGNALS:
            # A signal that is ignored, as under nohup, stays ignored.
            if signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
