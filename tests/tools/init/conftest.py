"""A project in which `init` runs in this process. A test can say what is installed, and whence."""

import json
import sys
import textwrap
import tomllib

import pytest

from swarm_types_tools import cli


class Folder:
    def __init__(self, root, monkeypatch, capsys):
        self.root = root / "home" / "shop"
        self.packages = root / "packages"
        self._monkeypatch, self._capsys = monkeypatch, capsys
        self.root.mkdir(parents=True)
        self.packages.mkdir()
        monkeypatch.chdir(self.root)
        monkeypatch.setenv("HOME", str(root / "home"))
        monkeypatch.syspath_prepend(self.packages)
        vcs = {"vcs": "git", "commit_id": "c0ffee", "requested_revision": "main"}
        self.install("swarm-types", {"url": "https://git.example/st", "vcs_info": vcs})
        self.install("attrs")

    def install(self, name, direct_url=None, requires=()):
        """Write what an installer records of a package."""
        record = self.packages / f"{name.replace('-', '_')}-1.dist-info"
        record.mkdir(exist_ok=True)
        lines = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {one}" for one in requires)]
        (record / "METADATA").write_text("\n".join(lines))
        (record / "direct_url.json").unlink(missing_ok=True)
        if direct_url:
            (record / "direct_url.json").write_text(json.dumps(direct_url))

    def write(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            (self.root / name).write_bytes(content)

    def read(self, name="pyproject.toml"):
        return (self.root / name).read_bytes().decode()

    def toml(self, name="pyproject.toml"):
        return tomllib.loads(self.read(name))

    def files(self):
        paths = self.root.parent.rglob("*")
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def run(self, *options):
        self._monkeypatch.setattr(sys, "argv", ["swarm-types", "init", *options])
        return cli.main(), *self._capsys.readouterr()

    def init(self, *options):
        """Return the report. A second run must change nothing."""
        status, report, errors = self.run(*options)
        assert (status, errors) == (0, "")
        before = self.files()
        assert self.run(*options)[1].startswith("Nothing to change.\n")
        assert self.files() == before
        return report

    def left(self, *options):
        """Return the sentences that a run leaves to the user."""
        lines = self.init(*options).partition("Left for you:\n")[2].splitlines()
        return [line.removeprefix("- ") for line in lines]

    def refusal(self, *options):
        """Return the message of a run that must fail and write nothing."""
        before = self.files()
        status, report, errors = self.run(*options)
        assert (status, report, self.files()) == (2, "", before)
        return errors.removeprefix("swarm-types: error: ").removesuffix("\n")


@pytest.fixture
def folder(tmp_path, monkeypatch, capsys):
    return Folder(tmp_path, monkeypatch, capsys)


@pytest.fixture(scope="session")
def example(checkout):
    """The README's example without Django. Its last line needs compiling."""
    readme = (checkout / "README.md").read_text(encoding="utf-8")
    return readme.partition("```python\n")[2].partition("```")[0]
