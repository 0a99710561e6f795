"""What the runtime costs apart from calls: a view, the import, and many classes."""

import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any

from swarm_types import Swarm, SwarmList, group

from .measure import ENVIRONMENT, Loop, Row, function, ratio, statement
from .sea import Fish

_IMPORT = "from time import process_time as now; start = now(); import {}; print(now() - start)"


def _bytes_per_view(items: list[Fish], count: int = 10_000) -> float:
    views = [Swarm[Fish](items)] * count
    tracemalloc.start()
    for index in range(count):
        views[index] = Swarm[Fish](items)
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size // count


def _importing(module: str) -> Loop:
    arguments = [sys.executable, "-c", _IMPORT.format(module)]
    run = partial(subprocess.check_output, arguments, env=ENVIRONMENT)
    return lambda count: sum(float(run()) for _ in range(count))


def _define_and_call(size: int, count: int) -> None:
    """Define `size` classes, each with a group method of its own, and call each on a swarm."""
    mark: Any = group
    for _ in range(count):
        methods = {f"m{index}": classmethod(lambda cls, school: None) for index in range(size)}
        classes = {name: type(name, (Fish,), {name: mark(body)}) for name, body in methods.items()}
        for name, cls in classes.items():
            getattr(SwarmList(of=cls), name)()


def _views() -> Iterator[Row]:
    few, many = [Fish()], [Fish()] * 10_000_000
    yield Row("a view of 10,000,000 elements", "", _bytes_per_view(many), 64, " bytes")
    big, small = (statement("Swarm[F](xs)", Swarm=Swarm, F=Fish, xs=xs) for xs in (many, few))
    yield Row("making that view", "a view of 1 element", ratio(big, small))


def rows() -> Iterator[Row]:
    yield from _views()
    figure = ratio(_importing("swarm_types"), _importing("typing_extensions"), rounds=31)
    yield Row("import swarm_types", "import typing_extensions", figure, 1.5)
    big, small = (function(partial(_define_and_call, size)) for size in (2000, 200))
    yield Row("defining and calling 2,000 classes", "200 classes", ratio(big, small, 11), 12)
