"""Two threads give the same results wherever one of them is interrupted by the other.

Threads that merely start together seldom switch at the line that matters. So the first job stops
before each line of the runtime in turn, and the second job runs in the gap.
"""

import sys
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from threading import Event, RLock
from typing import TypeVar

import pytest

from swarm_types import Swarm, SwarmList, _classes, _lookup, extend, groupmethod

E = TypeVar("E")
MOST_VISITS = 2
"""Later rounds of a loop are not interrupted."""


class WatchedLock:
    """Stands in for the runtime's lock, and tells when a thread has to wait for it."""

    def __init__(self):
        self._lock = RLock()
        self.has_stopped = Event()

    def __enter__(self):
        if not self._lock.acquire(blocking=False):
            self.has_stopped.set()
            self._lock.acquire()

    def __exit__(self, *_):
        self._lock.release()


class NoLock(WatchedLock):
    def __enter__(self): ...
    def __exit__(self, *_): ...


def traced(job, before_line):
    """Run `job`, and call `before_line` for each line of the runtime and of its weak tables."""
    visits = Counter()

    def trace(frame, event, _):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in ("swarm_types", "weakref"):
            return None
        place = frame.f_code, frame.f_lineno
        visits[place] += event == "line"
        if event == "line" and visits[place] <= MOST_VISITS:
            before_line((*place, visits[place]))
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        return job()
    finally:
        sys.settrace(earlier)


def outcome_at(gap, scenario, lock, pool):
    """Return the outcome of `scenario` if its second job runs at `gap`, or else after the first."""
    first, second, outcome = scenario()
    started = []

    def second_until_it_stops():
        try:
            return second()
        finally:
            lock.has_stopped.set()

    def before_line(line):
        if line == gap:
            lock.has_stopped.clear()
            started.append(pool.submit(second_until_it_stops))
            lock.has_stopped.wait()

    try:
        return outcome(traced(first, before_line), started[0].result() if started else second())
    except Exception as error:
        return repr(error)


@pytest.fixture
def outcomes(monkeypatch):
    """Returns the outcomes of a scenario, for all the lines at which it can be interrupted."""

    def run(scenario, lock):
        for module in _lookup, _classes:
            monkeypatch.setattr(module, "lock", lock)
        lines = []
        traced(scenario()[0], lines.append)
        with ThreadPoolExecutor(1) as pool:
            return {outcome_at(line, scenario, lock, pool) for line in lines}

    return run


def new_fish():
    class Fish:
        @groupmethod
        def who(cls, school):
            return cls

    return Fish


def extension_during_a_first_lookup():
    fish = new_fish()

    def outcome(swarm, _):
        return hasattr(swarm, "late") and "late" in dir(type(swarm))

    return SwarmList[fish], lambda: extend(fish, name="late")(lambda school: None), outcome


def override_during_a_first_call():
    fish = new_fish()
    herring = type("Herring", (fish,), {})
    base = extend(fish, name="late")(lambda school: False)
    swarm = SwarmList[herring]()

    def override():
        extend(herring, overrides=base)(lambda school: True)

    return lambda: swarm.late(), override, lambda *_: swarm.late()


def two_first_swarms_of_a_class_with_a_hook():
    fish = new_fish()

    class Shoal(deque[E], Swarm[E]):
        def __init_subclass__(cls): ...

    written = vars(Shoal)["__init_subclass__"]

    def outcome(one, other):
        is_restored = vars(Shoal)["__init_subclass__"] is written
        return is_restored and type(one) is type(other) and one.who() is fish

    def make():
        return Shoal[fish]()

    return make, make, outcome


def one_name_defined_twice():
    fish = new_fish()

    def define(function):
        try:
            return bool(extend(fish, name="late")(function))
        except TypeError:
            return False

    def one(school): ...
    def other(school): ...

    return lambda: define(one), lambda: define(other), lambda *done: sum(done) == 1


SCENARIOS = [
    extension_during_a_first_lookup,
    override_during_a_first_call,
    two_first_swarms_of_a_class_with_a_hook,
    one_name_defined_twice,
]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_interruption_ends_well(outcomes, scenario):
    assert outcomes(scenario, WatchedLock()) == {True}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_some_interruption_ends_badly_without_the_lock(outcomes, scenario):
    assert outcomes(scenario, NoLock()) > {True}
