"""All that the command means to change, and what it leaves to the user. It only reads files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from .documents.jsonc import Jsonc
from .documents.settings import Section, Settings
from .documents.text import Text
from .documents.toml import Toml

_File = TypeVar("_File", bound=Text)


class Plan:
    def __init__(self) -> None:
        self.root = Path.cwd()
        self.left: list[str] = []
        """A sentence for each thing that the user must do or know."""
        self._files: dict[Path, Text] = {}
        self.pyproject = self.open("pyproject.toml", Toml)

    def open(self, path: Path | str, kind: type[_File]) -> _File:
        """Return a file, with the edits that it has had. It need not exist."""
        path = self.root / path
        file = self._files.get(path.resolve())
        if not isinstance(file, kind):
            file = self._files[path.resolve()] = kind(path)
        return file

    def settings(self, path: Path | str) -> Settings:
        return self.open(path, Jsonc) if ".json" in Path(path).suffix else self.open(path, Toml)

    def text_of(self, path: Path | str) -> str:
        """Return the text of a file that is only searched, and never edited."""
        path = self.root / path
        return path.read_text("utf-8-sig", "replace") if path.is_file() else ""

    def changed(self) -> list[Text]:
        return [file for file in self._files.values() if file.purposes]

    def folders(self) -> Iterator[Path]:
        """Yield the project's folder and those above it, as far as the repository's root.

        A file in the home folder or above it is for all of the user's projects, so is not ours.
        """
        home = Path.home().resolve()
        for folder in self.root, *self.root.parents:
            if folder != self.root and home.is_relative_to(folder):
                return
            yield folder
            if (folder / ".git").exists() or (folder / ".hg").exists():
                return

    def nearest(self, names: Sequence[str], *tools: str) -> Section | None:
        """Find a tool's settings: in a file of its own, or else its table in `pyproject.toml`."""
        for folder in self.folders():
            for name in names:
                if (folder / name).is_file():
                    return Section(self.settings(folder / name))
            pyproject = self.settings(folder / "pyproject.toml")
            for tool in tools:
                if pyproject.get("tool", tool) is not None:
                    return Section(pyproject, ("tool", tool))
        return None

    def lineage(self, section: Section, key: str, tool: str) -> list[Section]:
        """Return `section` and all the settings that it extends by `key`, the nearest first."""
        sections = [section]
        while name := section.file.string(*section.at(key)):
            file = self.settings(section.file.path.parent / name)
            section = Section(file, ("tool", tool) if file.get("tool", tool) is not None else ())
            if section in sections:
                break
            sections.append(section)
        return sections
