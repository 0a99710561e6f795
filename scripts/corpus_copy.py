"""A real project's source with an environment of its own, and the commands that run on it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import venv
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import tomlkit
from corpus_projects import Project

FAILURES = "failure", "error"


class Copy:
    def __init__(self, project: Project, work: Path, swarm_types: Path) -> None:
        self.project = project
        self.folder = work / project.name
        self._environment = work / "environments" / project.name
        self._python = self._environment / ("Scripts" if os.name == "nt" else "bin") / "python"
        venv.create(self._environment, with_pip=True)
        self._pip("install", f"{swarm_types}[migrate]", "pytest", *project.needs)
        self._unpack()

    def outcomes(self) -> dict[str, str]:
        if not (self.folder / self.project.tests).is_dir():
            return {}
        report = self._environment / "outcomes.xml"
        report.unlink(missing_ok=True)
        self._run_project("pytest", f"--junitxml={report}", *self.project.tested)
        return {
            f"{case.get('classname')}::{case.get('name')}": next(
                (child.tag for child in case if child.tag in (*FAILURES, "skipped")), "passed"
            )
            for case in ElementTree.parse(report).iter("testcase")
        }

    def errors(self) -> Counter[str]:
        lines = self._run_tool("mypy", "--no-error-summary", *self.project.checked).splitlines()
        return Counter(re.sub(r":\d+", "", line) for line in lines if ": error: " in line)

    def pending_migrations(self) -> str:
        """Return what `makemigrations` prints, which is nothing if Django fails to start."""
        if not self.project.settings:
            return ""
        # The settings of a project's tests need not pass Django's system checks.
        options = "--check", "--dry-run", "--skip-checks"
        return self._run_project("django", "makemigrations", *options)

    def lines(self) -> int:
        """Count the lines of the Python source, without the tests."""
        folders = [name for name in self.project.checked if name != self.project.tests]
        files = [file for name in folders for file in (self.folder / name).rglob("*.py")]
        return sum(len(file.read_bytes().splitlines()) for file in files)

    def found_methods(self) -> int:
        report = self._run_tool("swarm_types_tools", "scan", "--format=json", *self._paths())
        return sum(len(finding["moves"]) for finding in json.loads(report)["findings"])

    def migrate(self, *options: str) -> str:
        arguments = "swarm_types_tools", "migrate", *self._paths(), *options
        return self._run_tool(*arguments, statuses=(0,))

    def enable_plugin(self) -> None:
        path = self.folder / "pyproject.toml"
        settings = tomlkit.parse(path.read_text("utf-8") if path.exists() else "")
        mypy = settings.setdefault("tool", {}).setdefault("mypy", {})
        mypy["plugins"] = ["swarm_types.mypy", *mypy.get("plugins", [])]
        path.write_text(tomlkit.dumps(settings), "utf-8")

    def commit(self) -> None:
        """Make the folder a repository, so that `git diff` shows what changes from now on."""
        author = "-c", "user.name=corpus", "-c", "user.email=corpus@example.invalid"
        git = "git", "-C", self.folder, *author
        subprocess.run([*git, "init", "--quiet"], check=True)
        ignored = self.folder / ".git" / "info" / "exclude"
        ignored.parent.mkdir(exist_ok=True)
        ignored.write_text("__pycache__\n.*_cache\n*.sqlite3\n", "utf-8")
        subprocess.run([*git, "add", "--all"], check=True)
        subprocess.run([*git, "commit", "--quiet", "--message=Before the migration"], check=True)

    def _paths(self) -> list[str]:
        paths = dict.fromkeys([*self.project.checked, self.project.tests])
        return [path for path in paths if (self.folder / path).exists()]

    def _unpack(self) -> None:
        name, version = self.project.name, self.project.version
        with TemporaryDirectory() as temporary:
            options = "--no-deps", f"--no-binary={name}", f"--dest={temporary}"
            self._pip("download", *options, f"{name}=={version}")
            (sdist,) = Path(temporary).iterdir()
            with tarfile.open(sdist) as archive:
                archive.extractall(temporary, filter="data")
            release = sdist.name.removesuffix(".tar.gz")
            shutil.move(Path(temporary, release), self.folder)
        # These packages ask for their own version as they load.
        info = self.folder / self.project.root / f"{release}.dist-info"
        info.mkdir()
        shutil.copy(self.folder / "PKG-INFO", info / "METADATA")

    def _pip(self, command: str, *arguments: str) -> None:
        quiet = "--quiet", "--disable-pip-version-check"
        subprocess.run([self._python, "-m", "pip", command, *quiet, *arguments], check=True)

    def _run_project(self, *arguments: str) -> str:
        variables = {"PYTHONPATH": str(self.folder / self.project.root)}
        if self.project.settings:
            variables["DJANGO_SETTINGS_MODULE"] = self.project.settings
        return self._run(arguments, self.folder / self.project.start, variables, (0, 1))

    def _run_tool(self, *arguments: str, statuses: tuple[int, ...] = (0, 1)) -> str:
        # mypy would take a folder on PYTHONPATH for an installed package, and hide its errors.
        return self._run(arguments, self.folder, {}, statuses)

    def _run(
        self,
        arguments: tuple[str, ...],
        folder: Path,
        variables: dict[str, str],
        statuses: tuple[int, ...],
    ) -> str:
        done = subprocess.run(
            [self._python, "-m", *arguments],
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode not in statuses:
            sys.exit(f"{arguments[0]} failed in {self.project.name}:\n{done.stdout}{done.stderr}")
        return done.stdout
