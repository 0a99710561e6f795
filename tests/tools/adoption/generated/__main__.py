"""Migrate many generated programs, and print what has changed in their behaviour."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from .batch import KINDS, Batch, migrated_numbers

BATCH = 100


def compare(kind, numbers, folder, django_stubs):
    """Print the changed probes and a summary, and tell if all programs behave as they did."""
    probes, changed, report = 0, set(), []
    for start in range(0, len(numbers), BATCH):
        root = folder / f"{kind}-{numbers[start]}"
        root.mkdir(parents=True)
        batch = Batch(root, numbers[start : start + BATCH], kind, django_stubs)
        report += batch.migrate()
        probes += len(batch.before)
        unloaded = [line for line in batch.before if "fails to load" in line]
        for line in unloaded + batch.changes():
            print(line)
            changed.add(line.split()[0])
    moved = sum(": moved " in line or ": marked " in line for line in report)
    removed = sum(": removed " in line for line in report)
    left = sum(": left " in line for line in report)
    print(
        f"{kind}: {len(numbers)} programs, {probes} probes; {moved} methods and functions moved, "
        f"{left} left, {removed} classes and forwarders removed; "
        f"a method left its class in {len(migrated_numbers(report))} programs; "
        f"{len(changed)} programs behave differently",
        flush=True,
    )
    return not changed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=1000, help="how many of each kind")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first program")
    parser.add_argument("--kind", choices=KINDS, help="run only this kind")
    parser.add_argument("--django-stubs", action="store_true", help="give mypy Django's plugin")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the programs here, to read")
    arguments = parser.parse_args()
    numbers = range(arguments.seed, arguments.seed + arguments.programs)
    kinds = [arguments.kind] if arguments.kind else KINDS
    with TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        results = [compare(kind, numbers, folder, arguments.django_stubs) for kind in kinds]
    return int(not all(results))


raise SystemExit(main())
