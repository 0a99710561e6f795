"""Measure the recall and the precision of `scan` on projects that its rules were not tuned on.

It fetches pinned wheels with pip. It prints each project's totals, then the labelled collection
classes that the scan misses, then a seeded sample of the findings with their labels. It exits 1 if
a label is missing.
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

DOCS = Path(__file__).resolve().parent.parent / "docs" / "evidence"
SEED = 3
SIZE = 100


class Project(NamedTuple):
    name: str
    version: str
    scanned: str


WITH_CLASSES = [
    Project("django-tables2", "3.0.1", "django_tables2"),
    Project("unidiff", "1.0.1", "unidiff"),
    Project("wagtail-localize", "1.15", "wagtail_localize"),
    Project("wiki", "0.13.0", "wiki"),
    Project("django-postman", "4.6", "postman"),
    Project("django-tasks-db", "0.13.0", "django_tasks_db"),
    Project("pyperf", "2.11.0", "pyperf"),
    Project("django-shop", "1.2.4", "shop"),
    Project("python-statemachine", "3.2.2", "statemachine"),
    Project("robotframework", "7.5.1", "robot/model"),
    Project("plotnine", "0.15.9", "plotnine"),
    Project("pyquil", "4.22.0", "pyquil"),
    Project("ufoLib2", "0.19.1", "ufoLib2"),
    Project("django-viewflow", "2.4.0", "viewflow/workflow"),
]
"""Their candidate classes are labelled. Whoever tunes the rules on them must choose new ones."""
WITH_FUNCTIONS = [
    Project("graphql-core", "3.3.2", "graphql"),
    Project("pdm", "2.29.4", "pdm"),
    Project("pytest", "9.2.0", "_pytest"),
    Project("tox", "4.71.1", "tox"),
]
"""Large and fully annotated, so that the sample has functions too."""

# Whatever else is installed must not change the findings.
CONFIG = """\
[mypy]
python_version = 3.11
platform = linux
no_site_packages = True
explicit_package_bases = True
"""


class Finding(NamedTuple):
    location: str
    code: str
    element: str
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
        f"{project.name} {project.version}: {len(report['findings'])} findings in "
        f"{report['lines']} lines; {time.perf_counter() - start:.0f} s",
        flush=True,
    )
    return [
        Finding(f"{Path(f['file']).as_posix()}:{f['line']}", f["code"], f["element"], f["message"])
        for f in report["findings"]
    ]


def labels(name: str) -> list[dict[str, str]]:
    with (DOCS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def recall(findings: list[Finding]) -> None:
    elements = {finding.location: finding.element.rpartition(".")[2] for finding in findings}
    wanted = [row for row in labels("scan-classes.tsv") if row["label"] == "true"]
    for row in wanted:
        if (element := elements.get(row["location"], "missed")) != row["element"]:
            print(row["location"], row["class"], row["element"], element, sep="\t")
    found = sum(row["location"] in elements for row in wanted)
    exact = sum(elements.get(row["location"]) == row["element"] for row in wanted)
    print(
        f"Recall: {found} of {len(wanted)} ({found / len(wanted):.0%}), model-labelled; "
        f"{exact} with the labelled element class"
    )


def judge(findings: list[Finding], seed: int) -> bool:
    """Print a sample of `findings` with its labels, and tell if it has them all."""
    known = {(row["location"], row["code"]): row["label"] for row in labels("scan-sample.tsv")}
    sample = sorted(random.Random(seed).sample(findings, min(SIZE, len(findings))))
    verdicts = [known.get((finding.location, finding.code), "unlabelled") for finding in sample]
    for finding, label in zip(sample, verdicts, strict=True):
        print(finding.location, finding.code, label, finding.message, sep="\t")
    if missing := verdicts.count("unlabelled"):
        print(f"{missing} of {len(sample)} findings have no label in scan-sample.tsv")
    else:
        right = verdicts.count("true")
        print(f"Precision: {right} of {len(sample)} ({right / len(sample):.0%}), model-labelled")
    return not missing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=SEED, help="of the sample (default: %(default)s)"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the sources here, to read")
    arguments = parser.parse_args()
    findings: list[Finding] = []
    with TemporaryDirectory() as temporary:
        for project in *WITH_CLASSES, *WITH_FUNCTIONS:
            folder = (arguments.keep or Path(temporary)) / project.name
            fetch(project, folder)
            findings += scan(project, folder)
    recall(findings)
    return int(not judge(findings, arguments.seed))


if __name__ == "__main__":
    sys.exit(main())
