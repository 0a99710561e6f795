"""Migrate real projects, and compare their own tests and mypy before and after.

It installs packages and fetches sources with pip, all into a temporary folder. It exits 1 if a
project's tests do not all pass before and after, mypy reports something new, or a second
migration would change a file.
"""

import argparse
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
from typing import NamedTuple
from xml.etree import ElementTree

CHECKOUT = Path(__file__).resolve().parent.parent
FAILURES = "failure", "error"


class Project(NamedTuple):
    name: str
    version: str
    root: str
    """The folder that its package is imported from."""
    checked: list[str]
    """What to give mypy. A migration also gets the tests."""
    tested: list[str]
    """What to give pytest."""


PROJECTS = [
    Project("parsel", "1.12.1", ".", ["parsel", "tests"], ["docs", "parsel", "tests"]),
    # Whether that test's pipe breaks is a race, also without a migration.
    Project("rich", "14.3.3", ".", ["rich"], ["tests", "-k", "not test_brokenpipeerror"]),
    Project("prompt_toolkit", "3.0.53", "src", ["src"], ["tests"]),
    Project("unidiff", "1.0.1", ".", ["unidiff"], ["tests"]),
    Project("pysrt", "1.1.2", ".", ["pysrt"], ["tests"]),
]
REQUIREMENTS = [
    *("cssselect==1.3.0", "jmespath", "lxml", "psutil", "pytest", "sybil", "w3lib", "wcwidth"),
    "chardet==5.2.0",
    *("types-jmespath", "types-lxml", "types-psutil"),
    # As in rich's lock file: its tests compare rendered text.
    *("attrs", "markdown-it-py==3.0.0", "pygments==2.19.2"),
]


class Copy:
    """A project's unpacked source, and the environment to run it in."""

    def __init__(self, project: Project, work: Path, python: Path) -> None:
        self.project = project
        self.folder = work / f"{project.name}-{project.version}"
        self._python = python
        wanted = f"{project.name}=={project.version}"
        pip(python, "download", "--no-deps", "--no-binary", project.name, "--dest", work, wanted)
        with tarfile.open(f"{self.folder}.tar.gz") as archive:
            archive.extractall(work, filter="data")
        # These packages ask for their own version as they load.
        info = self.folder / project.root / f"{self.folder.name}.dist-info"
        info.mkdir()
        shutil.copy(self.folder / "PKG-INFO", info / "METADATA")

    def run(self, *arguments: str, statuses: tuple[int, ...] = (0, 1)) -> str:
        # mypy would take a folder on this path for an installed package, and hide its errors.
        is_test = arguments[0] == "pytest"
        path = {"PYTHONPATH": str(self.folder / self.project.root)} if is_test else {}
        done = subprocess.run(
            [self._python, "-m", *arguments],
            cwd=self.folder,
            env=os.environ | path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode not in statuses:
            sys.exit(f"{arguments[0]} failed in {self.folder.name}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def outcomes(self) -> dict[str, str]:
        if not (self.folder / "tests").is_dir():
            return {}
        report = self.folder / "outcomes.xml"
        self.run("pytest", f"--junitxml={report}", *self.project.tested)
        return {
            f"{case.get('classname')}::{case.get('name')}": next(
                (each.tag for each in case if each.tag in (*FAILURES, "skipped")), "passed"
            )
            for case in ElementTree.parse(report).iter("testcase")
        }

    def errors(self) -> Counter[str]:
        lines = self.run("mypy", "--no-error-summary", *self.project.checked).splitlines()
        return Counter(re.sub(r":\d+", "", line) for line in lines if ": error: " in line)

    def migrate(self, *options: str) -> str:
        paths = [*self.project.checked, *(each.name for each in self.folder.glob("tests"))]
        return self.run("swarm_types_tools", "migrate", *paths, *options, statuses=(0,))

    def enable_plugin(self) -> None:
        path, table = self.folder / "pyproject.toml", "[tool.mypy]\n"
        text = path.read_text("utf-8") if path.exists() else ""
        text += "" if table in text else f"\n{table}"
        path.write_text(text.replace(table, f'{table}plugins = ["swarm_types.mypy"]\n'), "utf-8")


def pip(python: Path, command: str, *arguments: str | Path) -> None:
    quiet = "--quiet", "--disable-pip-version-check"
    subprocess.run([python, "-m", "pip", command, *quiet, *arguments], check=True)


def compare(copy: Copy) -> bool:
    """Print what the migration does to `copy`, and tell if all is as it was."""
    print(f"== {copy.folder.name}", flush=True)
    outcomes, errors = copy.outcomes(), copy.errors()
    print(copy.migrate(), end="")
    copy.enable_plugin()
    new_outcomes, new_errors = copy.outcomes(), copy.errors()
    tests = sorted(outcomes.keys() | new_outcomes.keys())
    changes = [
        f"{test}: {outcomes.get(test)}, then {new_outcomes.get(test)}"
        for test in tests
        if outcomes.get(test) != new_outcomes.get(test)
    ]
    changes += new_errors - errors
    changes += copy.migrate("--diff").splitlines()
    changes += [f"{test} fails" for test in tests if new_outcomes.get(test) in FAILURES]
    changes += [] if tests else ["no tests ran: pass --rich-tests"]
    for moment, found, reported in (
        ("before", outcomes, errors),
        ("after", new_outcomes, new_errors),
    ):
        counts = ", ".join(f"{n} {outcome}" for outcome, n in Counter(found.values()).most_common())
        print(f"{moment}: tests {counts or 'none'}; mypy {reported.total()} errors")
    print("\n".join(changes) or "no outcome changed, no new error, a second run changes nothing")
    return not changes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rich-tests",
        type=Path,
        metavar="DIR",
        help="the folder tests/ of rich's repository at v14.3.3, which its sdist lacks",
    )
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        work = Path(name)
        venv.create(work / "env", with_pip=True)
        python = work / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
        pip(python, "install", f"{CHECKOUT}[migrate]", *REQUIREMENTS)
        copies = {project.name: Copy(project, work, python) for project in PROJECTS}
        if arguments.rich_tests:
            shutil.copytree(arguments.rich_tests, copies["rich"].folder / "tests")
        results = list(map(compare, copies.values()))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
