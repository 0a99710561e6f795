"""Migrate real projects, and compare their own tests and mypy before and after.

It installs packages and fetches sources with pip, all into a temporary folder. It exits 1 if a
project's tests do not all pass before and after, mypy reports something new, `makemigrations`
detects something else, or a second migration would change a file.
"""

import argparse
import re
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from corpus_copy import FAILURES, Copy
from corpus_projects import PROJECTS

CHECKOUT = Path(__file__).resolve().parent.parent


class State(NamedTuple):
    outcomes: dict[str, str]
    errors: Counter[str]
    pending_migrations: str
    lines: int


def state_of(copy: Copy) -> State:
    return State(copy.outcomes(), copy.errors(), copy.pending_migrations(), copy.lines())


def describe(state: State) -> str:
    counts = Counter(state.outcomes.values()).most_common()
    tests = ", ".join(f"{count} {outcome}" for outcome, count in counts) or "none"
    return f"tests {tests}; mypy {state.errors.total()} errors; {state.lines} lines of source"


def describe_moves(found: int, report: str) -> str:
    verbs = Counter(re.findall(r"(?m)^\S+:\d+: (\w+) ", report))
    return (
        f"scan finds {found} methods and functions; {verbs['moved']} moved, "
        f"{verbs['marked']} marked, {verbs['left']} left in all; "
        f"{verbs['removed']} classes and forwarders removed"
    )


def problems_in_tests(before: dict[str, str], after: dict[str, str]) -> list[str]:
    tests = sorted(before.keys() | after.keys())
    if not tests:
        return ["no tests ran: pass --rich-tests"]
    changed = [
        f"{test}: {before.get(test)}, then {after.get(test)}"
        for test in tests
        if before.get(test) != after.get(test)
    ]
    return changed + [f"{test} fails" for test in tests if after.get(test) in FAILURES]


def problems_in_migrations(before: str, after: str) -> list[str]:
    if not (before and after):
        return ["makemigrations fails"]
    if before != after:
        return [f"makemigrations printed:\n{before}and now prints:\n{after}"]
    return []


def compare(copy: Copy) -> bool:
    """Print what the migration does to `copy`, and tell if all is as it was."""
    print(f"== {copy.project.name} {copy.project.version}", flush=True)
    before, found = state_of(copy), copy.found_methods()
    report = copy.migrate()
    print(report, end="", flush=True)
    copy.enable_plugin()
    after = state_of(copy)
    print(describe_moves(found, report))
    print(f"before: {describe(before)}\nafter: {describe(after)}")

    problems = problems_in_tests(before.outcomes, after.outcomes)
    problems += after.errors - before.errors
    problems += copy.migrate("--diff").splitlines()
    if copy.project.settings:
        changes = problems_in_migrations(before.pending_migrations, after.pending_migrations)
        problems += changes
        if not changes:
            print("makemigrations gives the same before and after")
    print("\n".join(problems) or "no outcome changed, no new error, a second run changes nothing")
    return not problems


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        action="append",
        choices=PROJECTS,
        metavar="NAME",
        help="migrate only this project; may be repeated (%(choices)s)",
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="work in this new folder and keep it; git diff in a project shows its migration",
    )
    parser.add_argument(
        "--rich-tests",
        type=Path,
        metavar="DIR",
        help="the folder tests/ of rich's repository at v14.3.3, which its sdist lacks",
    )
    arguments = parser.parse_args()
    if arguments.keep and any(arguments.keep.glob("*")):
        parser.error(f"{arguments.keep} is not empty")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    results = []
    with TemporaryDirectory() as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        for name in dict.fromkeys(arguments.only or PROJECTS):
            copy = Copy(PROJECTS[name], work, CHECKOUT)
            if name == "rich" and arguments.rich_tests:
                shutil.copytree(arguments.rich_tests, copy.folder / "tests")
            if arguments.keep:
                copy.commit()
            results.append(compare(copy))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
