"""Every statement that mypy accepts in a typing case also runs.

The statements on which a case expects an error are taken out, and the rest is run while its lines
are traced. So a case must call each of its functions, unless the body is only `...`. Of
the cases that share a file, the first must do that for the file.

An accepted statement that cannot run needs the comment `# Never runs: <reason>` on its first line.
It stays in the program, and the test fails if it does run.
"""

import ast
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

CASES = [
    case
    for path in sorted(Path(__file__).parent.rglob("test_*.yml"))
    for case in yaml.safe_load(path.read_text(encoding="utf-8"))
]

# A `type: ignore` hides an error, unless it is for the note on a plain collection.
REJECTED = re.compile(r"# ER?:|# type: ignore(?!\[swarm-plain-call\])")
NEVER_RUNS = re.compile(r"# Never runs: \S")
NEEDS_COMPILING = re.compile(
    r"disable_error_code = swarm-plain-call|ignore\[swarm-plain-call\]|# N: [^#]* needs compiling"
)

TRACER = """
    import builtins, json, os, sys

    paths = {{os.path.abspath(path): path for path in {paths}}}
    ran: set[tuple[str, int]] = set()

    def trace(frame, event, argument):
        path = paths.get(frame.f_code.co_filename)
        if path and event == "line":
            ran.add((path, frame.f_lineno))
        return trace if path else None

    vars(builtins)["reveal_type"] = lambda value: value
    sys.settrace(trace)
    import {modules}
    sys.settrace(None)
    print(json.dumps(list(ran)))
"""


class Module(NamedTuple):
    """A file of a case, without its rejected statements."""

    text: str
    """It has one statement on each line, so that a trace tells a `def` from its body."""
    must_run: set[int]
    must_not_run: set[int]


class WithoutRejected(ast.NodeTransformer):
    def __init__(self, error_lines):
        self.error_lines = error_lines

    def visit(self, node):
        if isinstance(node, ast.stmt) and own_lines(node) & self.error_lines:
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)


def span(statement):
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return set(range(first, statement.end_lineno + 1))


def own_lines(statement):
    """Return the lines of `statement`, less those of the indented statements inside it."""
    inner = [node for node in statements(statement) if node.lineno > statement.lineno]
    return span(statement).difference(*map(span, inner))


def statements(root):
    return [node for node in ast.walk(root) if isinstance(node, ast.stmt)]


def lines_with(pattern, source):
    return {number for number, line in enumerate(source.splitlines(), 1) if pattern.search(line)}


def has_code(statement):
    """From Python 3.14, an annotation alone runs only if something reads it."""
    is_annotation = isinstance(statement, ast.AnnAssign) and statement.value is None
    return not is_annotation and ast.unparse(statement) not in ("pass", "...")


def accepted_part(path, source, expected_output):
    module = re.escape(path.removesuffix(".py"))
    listed = re.findall(rf"^{module}:(\d+): error:", expected_output, re.M)
    error_lines = lines_with(REJECTED, source) | set(map(int, listed))
    tree = WithoutRejected(error_lines).visit(ast.parse(source))
    text = ast.unparse(tree)
    marked = lines_with(NEVER_RUNS, source)
    must_run, must_not_run = set(), set()
    for old, new in zip(statements(tree), statements(ast.parse(text)), strict=True):
        if has_code(old):
            (must_not_run if old.lineno in marked else must_run).add(new.lineno)
    return Module(text, must_run, must_not_run)


def shared_with_earlier_cases(case):
    earlier = CASES[: CASES.index(case)]
    known = [file for other in earlier for file in other.get("files", ())]
    return [file["path"] for file in case.get("files", ()) if file in known]


def faults_in_running(case, project, traced_elsewhere=()):
    """Run what mypy accepts in `case`. Return the last line of a traceback, or what did not run."""
    files = {"main.py": case["main"]}
    files |= {file["path"]: file.get("content", "") for file in case.get("files", ())}
    modules = {
        path: accepted_part(path, source, case.get("out", ""))
        for path, source in files.items()
        if path.endswith(".py")
    }
    stems = (path.removesuffix(".py").removesuffix("/__init__") for path in modules)
    names = ", ".join(stem.replace("/", ".") for stem in stems)
    project.write(files | {path: module.text for path, module in modules.items()})
    project.write({"tracer.py": TRACER.format(paths=list(modules), modules=names)})

    if NEEDS_COMPILING.search("\n".join([case.get("mypy_config", ""), *files.values()])):
        done = project.swarm_types("run", "tracer.py")
    else:
        done = project.python("tracer.py")
    if done.returncode or done.stderr:
        print(done.stderr)
        return done.stderr.splitlines()[-1:] or [f"exit status {done.returncode}"]

    ran = set(map(tuple, json.loads(done.stdout)))
    faults = []
    for path, module in modules.items():
        must_run = () if path in traced_elsewhere else module.must_run
        for number, line in enumerate(module.text.splitlines(), 1):
            if number in must_run and (path, number) not in ran:
                faults.append(f"{path}:{number} did not run: {line.strip()}")
            if number in module.must_not_run and (path, number) in ran:
                faults.append(f"{path}:{number} ran, against its comment: {line.strip()}")
    return faults


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_every_accepted_statement_runs(case, project):
    if "3, 12" in case.get("skip", "") and sys.version_info < (3, 12):
        pytest.skip("uses the syntax of Python 3.12")
    assert faults_in_running(case, project, shared_with_earlier_cases(case)) == []


@pytest.mark.parametrize(
    ("main", "faults"),
    [
        pytest.param(
            "def size() -> int: return 1",
            ["main.py:2 did not run: return 1"],
            id="function that nobody calls",
        ),
        pytest.param(
            "def size() -> None:\n    1 + ''  # E: Unsupported\n    1 / 0\nsize()",
            ["ZeroDivisionError: division by zero"],
            id="failure beside a rejected statement",
        ),
        pytest.param(
            "reveal_type(1 / 0)  # N: Revealed type",
            ["ZeroDivisionError: division by zero"],
            id="failure on a line with a note",
        ),
        pytest.param(
            "size = 1  # Never runs: it does.",
            ["main.py:1 ran, against its comment: size = 1"],
            id="false comment",
        ),
    ],
)
def test_the_check_finds(main, faults, project):
    assert faults_in_running({"main": main}, project) == faults


def test_the_check_finds_a_call_that_mypy_should_have_rejected(project):
    (case,) = [case for case in CASES if case["case"] == "wrong_chains"]
    lax = case | {"main": case["main"].replace(".where(bool)  # E:", ".where(bool)  #")}
    (fault,) = faults_in_running(lax, project)
    assert fault.startswith("AttributeError: ") and "'where'" in fault
