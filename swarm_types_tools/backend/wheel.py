"""A wheel in which files can be replaced or added, and whose `RECORD` then says so."""

import csv
import hashlib
import io
import shutil
from base64 import urlsafe_b64encode
from copy import copy
from pathlib import Path
from zipfile import ZipFile


class Wheel:
    def __init__(self, path: Path) -> None:
        self.path = path
        with ZipFile(path) as archive:
            self.names = [name for name in archive.namelist() if not name.endswith("/")]
        tops = {name.partition("/")[0] for name in self.names}
        (self.metadata_folder,) = (top for top in tops if top.endswith(".dist-info"))
        self.changes: dict[str, bytes] = {}
        """The new content of files, by their names."""

    def read(self, name: str) -> bytes:
        with ZipFile(self.path) as archive:
            return archive.read(name)

    def unpack(self, names: list[str], folder: Path) -> dict[str, Path]:
        with ZipFile(self.path) as archive:
            return {name: Path(archive.extract(name, folder)) for name in names}

    def save(self) -> None:
        """Write the changes. Every file keeps its time and mode, so a build stays reproducible."""
        if not self.changes:
            return
        record = f"{self.metadata_folder}/RECORD"
        changes = self.changes | {record: self._record(self.read(record))}
        draft = self.path.with_suffix(".draft")
        with ZipFile(self.path) as old, ZipFile(draft, "w") as new:
            for name in sorted(changes.keys() - set(self.names)):
                added = copy(old.getinfo(record))
                added.filename = name
                new.writestr(added, changes[name])
            for member in old.infolist():
                if member.filename in changes:
                    new.writestr(copy(member), changes[member.filename])
                else:
                    with old.open(member) as source, new.open(copy(member), "w") as target:
                        shutil.copyfileobj(source, target)
        draft.replace(self.path)

    def _record(self, old: bytes) -> bytes:
        rows = {row[0]: row for row in csv.reader(old.decode().splitlines()) if row}
        for name, content in self.changes.items():
            digest = urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            rows[name] = [name, f"sha256={digest}", str(len(content))]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows.values())
        return text.getvalue().encode()
