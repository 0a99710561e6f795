"""Ratios of processor time. Both sides take turns, so that a busy moment falls on both."""

import os
import resource
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time
from timeit import Timer
from typing import NamedTuple

Loop = Callable[[int], float]
"""Does a job some number of times, and returns the seconds that took."""

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("MYPY", "PYTHON", "SWARM_TYPES"))
}
"""The environment for the commands that are timed.

It lacks settings such as PYTHONDONTWRITEBYTECODE, which would slow only an editable install. It
also lacks the variable that makes a child of the benchmark compile.
"""


class Row(NamedTuple):
    what: str
    against: str
    figure: float
    target: float | None = None
    unit: str = "x"

    def __str__(self) -> str:
        digits = 2 if self.unit == "x" else 0
        line = f"{self.what:<50}{self.against:<26}{self.figure:>8.{digits}f}{self.unit}"
        if self.target is None:
            return line
        verdict = "met" if round(self.figure, 2) <= self.target else "MISSED"
        return f"{line}  at most {self.target:g}: {verdict}"


def statement(code: str, **names: object) -> Loop:
    """Return `timeit`'s loop over `code`, with `names` as local variables."""
    setup = "; ".join(f"{name} = given[{name!r}]" for name in names)
    return Timer(code, setup, process_time, {"given": names}).timeit


def function(loop: Callable[[int], object]) -> Loop:
    return lambda count: Timer(partial(loop, count), timer=process_time).timeit(1)


def ratio(subject: Loop, baseline: Loop, rounds: int = 101) -> float:
    """Return the median ratio of `rounds` pairs of runs, each of 4 ms or more."""
    count = 1
    while max(subject(count), baseline(count)) < 0.004:
        count *= 2
    return median(subject(count) / baseline(count) for _ in range(rounds))


def command(
    arguments: Sequence[str | Path], folder: Path, before: Callable[[], object] = lambda: None
) -> Loop:
    """Return a loop over a command. It counts the time of the command's own children too."""

    def run() -> float:
        before()
        start = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(arguments, cwd=folder, env=ENVIRONMENT, capture_output=True)
        end = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode:
            raise SystemExit(f"{arguments} failed:\n{(done.stdout + done.stderr).decode()}")
        return end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime

    return lambda count: sum(run() for _ in range(count))
