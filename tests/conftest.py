"""A user's project in a temporary folder, and the commands that a user runs in it."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import textwrap
import venv
from pathlib import Path

import pytest
from filelock import FileLock

CONFIG = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\n'


def pytest_configure():
    """Let Ctrl-C reach the commands under test: a shell's background job would ignore it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that runs commands in a project is slow, as is one that downloads."""
    for item in items:
        if "library_cache" in getattr(item, "fixturenames", ()) or "downloads" in item.keywords:
            item.add_marker("slow")


class Project:
    command = Path(sys.executable).with_name("swarm-types")

    def __init__(self, root):
        self.root = root
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("MYPY", "PYTEST_", "COV_", "COVERAGE_", "PYTHON", "SWARM_"))
        }

    def write(self, files):
        """Write each text, dedented, or bytes as they are. `None` deletes the file."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            elif isinstance(content, bytes):
                path.write_bytes(content)
            else:
                path.write_text(textwrap.dedent(content).lstrip("\n"), encoding="utf-8")

    def run(self, *command, **options):
        options = {"cwd": self.root, "env": self.env, "timeout": 600} | options
        return subprocess.run(
            list(map(str, command)), capture_output=True, encoding="utf-8", check=False, **options
        )

    def python(self, *arguments, **options):
        return self.run(sys.executable, *arguments, **options)

    def swarm_types(self, *arguments, **options):
        return self.run(self.command, *arguments, **options)

    def mypy(self, *arguments):
        """Return the lines that mypy prints, without its summary."""
        done = self.python("-P", "-m", "mypy", "--no-error-summary", *arguments)
        assert not done.stderr, done.stderr + done.stdout
        return done.stdout.splitlines()


class Environment:
    """A virtual environment. It borrows our packages, so that it needs no network."""

    def __init__(self, root, borrows):
        """`borrows` tells, for an entry of our `site-packages`, if this one has it too."""
        venv.create(root, symlinks=True)
        self.bin = root / "bin"
        self.python = self.bin / "python"
        (self.packages,) = root.glob("lib/*/site-packages")
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if path.name.startswith("typing_extensions") or borrows(path.name):
                (self.packages / path.name).symlink_to(path)

    def install(self, *requirement):
        pip = sys.executable, "-m", "pip", "--python", self.python
        command = [*pip, "install", "--no-index", "--no-build-isolation", *requirement]
        # The scripts of our own environment serve too, as uv's backend needs one.
        path = os.pathsep.join([os.environ["PATH"], str(Project.command.parent)])
        done = subprocess.run(
            command, env=os.environ | {"PATH": path}, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def environment(tmp_path):
    """Makes an `Environment`, by default with all that ours has."""
    return lambda name="venv", borrows=bool: Environment(tmp_path / name, borrows)


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Returns the folder of a name. The first worker to ask for it calls `fill` with the folder."""
    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent

    def folder_of(name, fill):
        folder, done = base / name, base / f"{name}.done"
        with FileLock(base / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)  # An earlier `fill` may have failed.
                folder.mkdir()
                fill(folder)
                done.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def library_cache(tmp_path_factory):
    """mypy's caches of the standard library and the runtime, which save each test seconds."""
    seed = Project(tmp_path_factory.mktemp("seed"))
    seed.write({"pyproject.toml": CONFIG, "seed.py": "import dataclasses, decimal, swarm_types"})
    assert seed.mypy("seed.py") == []
    assert seed.swarm_types("run", "seed.py").returncode == 0
    return seed.root / ".mypy_cache"


@pytest.fixture
def project(tmp_path, library_cache):
    """A project whose mypy configuration lists the plugin and nothing else."""
    made = Project(tmp_path / "project")
    made.write({"pyproject.toml": CONFIG})
    shutil.copytree(library_cache, made.root / ".mypy_cache")
    return made


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parent.parent
