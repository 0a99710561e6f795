"""A user's project in a temporary folder, and the commands that a user runs in it."""

import hashlib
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
LIBRARIES = "asyncio, dataclasses, decimal, multiprocessing, unittest.mock, swarm_types"


def pytest_configure():
    # Let Ctrl-C reach the commands under test: a shell's background job would ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Python compiles a module once, when it is first imported. pip would compile them all.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PIP_COMPILE"] = "no"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("downloads") or item.get_closest_marker("longest"):
            item.add_marker("slow")
    # If such a test came last, the other workers would have nothing to do meanwhile.
    items.sort(key=lambda item: not item.get_closest_marker("longest"))


class Project:
    command = Path(sys.executable).with_name("swarm-types")

    def __init__(self, root, library_cache=None):
        self.root = root
        self._library_cache = library_cache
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

    def configure(self, files, *commands, imports="swarm_types"):
        """Write `files`, the settings, and start with a cache of the libraries that fits them.

        mypy checks the libraries anew, which takes seconds, whenever its options change. The cache
        is what `commands`, such as "run" or "mypy --strict", leave of a file with these `imports`.
        """
        self.write(files)
        shutil.rmtree(self.root / ".mypy_cache", ignore_errors=True)
        shutil.copytree(self._library_cache(files, commands, imports), self.root / ".mypy_cache")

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
        # To warn of conflicts, pip would read the requirements of every borrowed package.
        options = "--no-index", "--no-build-isolation", "--no-warn-conflicts"
        command = [*pip, "install", *options, *requirement]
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
    base = Path(os.environ.get("SHARED_FIXTURES", base))  # Several runs may share the folders.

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
def library_cache(made_once):
    """Returns the cache for `Project.configure`. Tests that ask for the same one share it."""

    def cache_for(files, commands, imports):
        def fill(folder):
            seed = Project(folder)
            seed.write(files | {"seed.py": f"import {imports}"})
            for words in map(str.split, commands):
                start = ["-P", "-m"] if words[0] == "mypy" else [seed.command]
                done = seed.python(*start, *words, "seed.py")
                assert done.returncode == 0, done.stdout + done.stderr

        key = hashlib.sha256(repr((files, commands, imports)).encode()).hexdigest()
        return made_once(f"seed-{key[:16]}", fill) / ".mypy_cache"

    return cache_for


@pytest.fixture
def project(tmp_path, library_cache):
    """A project whose mypy configuration lists the plugin and nothing else."""
    made = Project(tmp_path / "project", library_cache)
    made.configure({"pyproject.toml": CONFIG}, "mypy", "run", "scan", imports=LIBRARIES)
    yield made
    # The copies of all tests would add up to gigabytes.
    shutil.rmtree(made.root / ".mypy_cache", ignore_errors=True)


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parent.parent
