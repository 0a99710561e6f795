"""Migrate many generated programs, and print what has changed in their behaviour."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from .batch import Batch, migrated_numbers

BATCH = 100

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--programs", type=int, default=1000)
parser.add_argument("--seed", type=int, default=0, help="the number of the first program")
arguments = parser.parse_args()
numbers = range(arguments.seed, arguments.seed + arguments.programs)
probes, changed, report = 0, set(), []
for start in range(0, len(numbers), BATCH):
    with TemporaryDirectory() as folder:
        batch = Batch(Path(folder), numbers[start : start + BATCH])
        report += batch.migrate()
        probes += len(batch.before)
        for line in batch.changes():
            print(line)
            changed.add(line.split()[0])
moved = sum(": moved " in line or ": marked " in line for line in report)
left = sum(": left " in line for line in report)
print(
    f"{len(numbers)} programs, {probes} probes; {moved} methods and functions moved, {left} left; "
    f"a method left its class in {len(migrated_numbers(report))} programs; "
    f"{len(changed)} programs behave differently"
)
raise SystemExit(bool(changed))
