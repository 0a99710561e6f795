"""The memory of `swarm-types migrate`, as mypy rejects more and more of its moves."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import ENVIRONMENT, Row

# The largest of the command's processes. Besides the command itself, only one runs at a time.
_PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "swarm_types_tools", "migrate", "."], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _peak_memory(rejected: int) -> int:
    """Migrate a list subclass whose methods a protocol needs, which only mypy can know."""
    heads = [f"    def size{index}(self) -> int:" for index in range(rejected)]
    with TemporaryDirectory() as folder:
        Path(folder, "sized.pyi").write_text(
            "from typing import Protocol\nclass Sized(Protocol):\n"
            + "".join(f"{head} ...\n" for head in heads)
        )
        Path(folder, "sea.py").write_text(
            "from sized import Sized\nclass Fish: ...\nclass Shoal(list[Fish]):\n"
            + "".join(f"{head} return len(self)\n" for head in heads)
            + "sized: Sized = Shoal()\n"
        )
        command = [sys.executable, "-c", _PEAK]
        *report, peak = subprocess.check_output(command, cwd=folder, env=ENVIRONMENT).splitlines()
    if sum(b"mypy would report" in line for line in report) != rejected:
        raise SystemExit(f"mypy has not rejected all {rejected} moves: {report}")
    return int(peak)


def rows() -> Iterator[Row]:
    ratio = _peak_memory(60) / _peak_memory(1)
    yield Row("peak memory with 60 rejected moves", "with 1", ratio, 1.1)
