"""What mypy accepts of a structural extension runs, and runs the family that mypy has resolved."""

import json
import re
from collections import Counter, defaultdict
from typing import NamedTuple

import pytest

from .faults import STRUCTURAL_FAULTS
from .structural_programs import Program
from .test_generated import broken_copy

SETTINGS = """
    [tool.mypy]
    plugins = ["swarm_types.mypy"]
    disable_error_code = ["swarm-plain-call"]
"""
# Every module is loaded, so that a caller also meets the extensions that it does not import.
RUNNER = """
    import importlib, json, sys
    {imports}
    results = {{}}
    for module, function in json.loads(sys.argv[1]):
        make = getattr(importlib.import_module(module), function)
        try:
            results[module + "." + function] = sorted({{make(), make()}})
        except (AttributeError, TypeError) as error:
            results[module + "." + function] = [repr(error)]
    print(json.dumps(results))
"""


def check(project, programs):
    """Return the lines with an error, and the revealed label of each line, by file."""
    files = {
        f"{program.name}_{module}.py": "\n".join(lines)
        for program in programs
        for module, lines in program.files.items()
    }
    imports = ", ".join(name.removesuffix(".py") for name in files)
    project.write(files | {"runner.py": RUNNER.format(imports=f"import {imports}")})
    errors, revealed = defaultdict(dict), defaultdict(dict)
    for message in map(json.loads, filter(None, project.mypy("-O", "json", *files))):
        if message["severity"] == "error":
            errors[message["file"]][message["line"]] = message["code"]
        elif label := re.fullmatch(r"Revealed type is \"Literal\['(\w+)'\]\"", message["message"]):
            revealed[message["file"]][message["line"]] = label[1]
    # The compiler refuses a program with errors.
    for name, text in files.items():
        lines = enumerate(text.splitlines(), 1)
        marked = [line + "  # type: ignore" * (at in errors[name]) for at, line in lines]
        project.write({name: "\n".join(marked)})
    return errors, revealed


def run(command, *start, wanted):
    done = command(*start, "runner.py", json.dumps([name.split(".") for name in wanted]))
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


class Verdicts(NamedTuple):
    accepted: dict
    """For each function whose call mypy accepts, the label that it has resolved, in a list."""
    on_swarms: dict
    """Those of them that need no compiling."""
    counts: Counter


def verdicts(project, seeds):
    programs = [Program(seed) for seed in seeds]
    project.configure({"pyproject.toml": SETTINGS}, "mypy", "run")
    errors, revealed = check(project, programs)
    accepted, on_swarms, counts = found = Verdicts({}, {}, Counter())
    for program in programs:
        file = f"{program.name}_caller.py"
        for call in program.calls:
            if codes := [errors[file][line] for line in call.lines if line in errors[file]]:
                counts[codes[0]] += 1
                continue
            name, label = f"{program.name}_caller.{call.function}", revealed[file][call.lines[0]]
            accepted[name] = [label]
            if not call.is_plain:
                on_swarms[name] = [label]
            counts[label.rstrip("0123456789"), call.is_plain, call.is_upcast, call.is_empty] += 1
    return found


@pytest.mark.parametrize(
    "seeds", [range(20), pytest.param(range(20, 60), marks=pytest.mark.slow)], ids=str
)
def test_accepted_calls_run_what_mypy_resolved(project, seeds):
    accepted, on_swarms, counts = verdicts(project, seeds)
    assert run(project.python, wanted=on_swarms) == on_swarms
    assert run(project.swarm_types, "run", wanted=accepted) == accepted
    # Each outcome must occur: on a plain collection or not, upcast or not, and empty or not.
    receivers = [(True, False), (False, False), (False, True)]
    outcomes = [("extension", *one, is_empty) for one in receivers for is_empty in (True, False)]
    outcomes += [("Class", False, False, True), "swarm-definition", "attr-defined"]
    assert [outcome for outcome in outcomes if counts[outcome] < 3] == []


@pytest.mark.slow
@pytest.mark.parametrize("fault", STRUCTURAL_FAULTS)
def test_the_check_fails_if_the_product(project, tmp_path, fault):
    project.env["PYTHONPATH"] = str(broken_copy(tmp_path / "product", *STRUCTURAL_FAULTS[fault]))
    on_swarms = verdicts(project, range(20)).on_swarms
    assert run(project.python, wanted=on_swarms) != on_swarms
