"""What lets `migrate` run quickly in the test's own process."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from textwrap import dedent

import pytest

from swarm_types_tools.adoption import migrate
from swarm_types_tools.adoption.editing import sifting


@pytest.fixture
def warm_cache(monkeypatch, tmp_path_factory):
    """Have every run share one cache of the standard library, where a user's run starts cold."""
    folder = tmp_path_factory.getbasetemp() / "migrate-cache"
    folder.mkdir(exist_ok=True)
    monkeypatch.setattr(migrate, "TemporaryDirectory", lambda: nullcontext(str(folder)))


class Folder:
    """The current folder, in which `migrate` runs without the trials of mypy."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.closing = []
        """The lines of the last report from its summary on."""

    def write(self, files):
        for name, source in self.texts(files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(source)

    def hide_django(self):
        """Let mypy find no types for Django, as in most projects. They take seconds to read."""
        self.write({"mypy.ini": "[mypy]\nno_site_packages = true\n"})

    def migrate(self, files):
        """Write `files`, migrate them, and return the lines of the report above its summary."""
        self.write(files)
        assert migrate.main(Namespace(config_file=None, paths=["."], diff=False)) == 0
        lines = self._capsys.readouterr().out.splitlines()
        summary = next(index for index, line in enumerate(lines) if line.startswith("Moved "))
        self.closing = lines[summary:]
        return lines[:summary]

    def read(self):
        return {path.as_posix(): path.read_text() for path in Path().rglob("*.py")}

    @staticmethod
    def texts(files):
        return {name: dedent(source).lstrip("\n") for name, source in files.items()}


@pytest.fixture
def folder(tmp_path, monkeypatch, capsys, warm_cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sifting, "sift", lambda *given: given[-1])
    return Folder(capsys)
