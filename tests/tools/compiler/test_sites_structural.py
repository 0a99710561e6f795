"""Compiled calls of structural extensions: what they name, and how `explain` shows them."""

SUMS = """
    from collections.abc import Iterable
    from typing import Protocol, TypedDict
    from swarm_types import extend

    class Priced(Protocol):
        cents: int
    class Event(TypedDict):
        page: str
    class Fee:
        cents = 5

    @extend(Priced, name="total")
    def priced(items: Iterable[Priced]) -> str:
        return f"{len(list(items))} priced"
    @extend(Fee, overrides=priced)
    def of_fees(items: Iterable[Fee]) -> str:
        return "fees"
    @extend(Event | None, name="total")
    def events(items: Iterable[Event | None]) -> str:
        return f"{len(list(items))} events"
"""
MAIN = """
    import json, pickle
    from collections.abc import Iterable
    from lib.sums import Event, Fee, Priced
    from swarm_types import SwarmList

    def through_protocol(items: Iterable[Priced]) -> str:
        return items.total()

    def local() -> str:
        class Toll:
            cents = 1
        return (Toll() for _ in "ab").total()

    none: list[Event] = []
    print(through_protocol([Fee()]), through_protocol(SwarmList[Fee]()), [Fee()].total(), local())
    print(pickle.loads(pickle.dumps(none.total))(), json.loads('[null, {"page": ""}]').total())
"""
PRINTED = "1 priced fees fees 2 priced\n0 events 2 events\n"
FILES = {"lib/__init__.py": "", "lib/sums.py": SUMS, "main.py": MAIN}


def test_built_code_runs_also_after_the_library_moves_and_renames_an_extension(project):
    project.write(FILES)
    done = project.swarm_types("build", "lib", "main.py", "--out", "dist")
    assert done.returncode == 0, done.stderr
    assert project.python("dist/main.py").stdout == PRINTED
    moved = SUMS.replace("def priced", "def renamed").replace("=priced", "=renamed")
    project.write({"dist/lib/_sums.py": moved, "dist/lib/sums.py": "from ._sums import *"})
    done = project.python("dist/main.py")
    assert (done.stderr, done.stdout) == ("", PRINTED)


def test_explain_says_what_the_elements_fit(project):
    project.write(FILES)
    fits = (
        'runs lib.sums.priced, as the element type fits "Priced", and passes over lib.sums.of_fees'
    )
    assert project.swarm_types("explain", "main.py").stdout.splitlines() == [
        f'main.py:7: "total" {fits}',
        f'main.py:12: "total" {fits}',
        'main.py:15: "total" runs lib.sums.of_fees, as the element type is "Fee"',
        'main.py:16: "total" runs lib.sums.events, as the element type fits "Event | None"',
        'main.py:16: "total" is decided by the elements, as the receiver is "Any"',
        "5 calls on plain collections; the elements decide 1",
    ]
