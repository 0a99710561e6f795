"""Scan five real projects, and draw a seeded sample of the findings.

It fetches pinned wheels with pip. It prints each project's totals, then each sampled finding
with its label in docs/scan-sample.tsv, then the precision. It exits 1 if a label is missing.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

LABELS = Path(__file__).resolve().parent.parent / "docs" / "scan-sample.tsv"
SEED = 3
SIZE = 50


class Project(NamedTuple):
    name: str
    version: str
    scanned: str


PROJECTS = [
    Project("rich", "14.3.3", "rich"),
    Project("textual", "8.2.8", "textual"),
    Project("sqlfluff", "4.5.0", "sqlfluff"),
    Project("pip", "26.3.1", "pip/_internal"),  # pip/_vendor is other projects, and rich again.
    Project("prompt_toolkit", "3.0.53", "prompt_toolkit"),
]
HELD_OUT = [
    Project("black", "25.1.0", "black"),
    Project("mypy", "1.20.2", "mypy"),
    Project("poetry", "2.1.3", "poetry"),
    Project("pylint", "3.3.7", "pylint"),
    Project("sphinx", "8.2.3", "sphinx"),
]
"""Projects that the rules were not tuned on. Whoever tunes on these must choose new ones."""

# Whatever else is installed must not change the findings. textual builds on rich.
CONFIG = """\
[mypy]
python_version = 3.11
platform = linux
no_site_packages = True
mypy_path = ../rich
explicit_package_bases = True
exclude = ^mypy/typeshed/
"""


class Finding(NamedTuple):
    location: str
    code: str
    message: str


def fetch(project: Project, folder: Path) -> None:
    if not folder.exists():
        options = "--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile"
        wanted = "--only-binary=:all:", f"--target={folder}", f"{project.name}=={project.version}"
        subprocess.run([sys.executable, "-m", "pip", "install", *options, *wanted], check=True)
    (folder / "mypy.ini").write_text(CONFIG, "utf-8")


def scan(project: Project, folder: Path) -> list[Finding]:
    command = sys.executable, "-P", "-m", "swarm_types_tools", "scan", "--format=json"
    start = time.perf_counter()
    done = subprocess.run(
        [*command, project.scanned], cwd=folder, stdout=subprocess.PIPE, check=False
    )
    if not done.stdout:
        sys.exit(f"the scan of {project.name} failed")
    report = json.loads(done.stdout)
    print(
        f"{project.name} {project.version}: {len(report['findings'])} findings; "
        f"{report['movable_lines']} of {report['lines']} lines ({report['share']:.1%}) "
        f"could move; {time.perf_counter() - start:.0f} s",
        flush=True,
    )
    return [
        Finding(f"{Path(each['file']).as_posix()}:{each['line']}", each["code"], each["message"])
        for each in report["findings"]
    ]


def judge(findings: list[Finding], seed: int) -> bool:
    """Print a sample of `findings` with its labels, and tell if it has them all."""
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        known = {(row["location"], row["code"]): row["label"] for row in rows}
    sample = sorted(random.Random(seed).sample(findings, min(SIZE, len(findings))))
    labels = [known.get((each.location, each.code), "unlabelled") for each in sample]
    for each, label in zip(sample, labels, strict=True):
        print(each.location, each.code, label, each.message, sep="\t")
    if missing := labels.count("unlabelled"):
        print(f"{missing} of {len(sample)} findings have no label in {LABELS.name}")
    else:
        right = labels.count("true")
        print(f"Precision: {right} of {len(sample)} ({right / len(sample):.0%}), model-labelled")
    return not missing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=SEED, help="of the sample (default: %(default)s)"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the sources here, to read")
    parser.add_argument("--held-out", action="store_true", help="scan five other projects")
    arguments = parser.parse_args()
    findings: list[Finding] = []
    with TemporaryDirectory() as temporary:
        for project in HELD_OUT if arguments.held_out else PROJECTS:
            folder = (arguments.keep or Path(temporary)) / project.name
            fetch(project, folder)
            findings += scan(project, folder)
    return int(not judge(findings, arguments.seed))


if __name__ == "__main__":
    sys.exit(main())
