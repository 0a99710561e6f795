"""On real packages, `migrate` makes each move in the form that `scan` prints, or gives a reason."""

import ast
import json
import re
from pathlib import Path

import pytest

PACKAGES = [
    ("parsel==1.12.1", "parsel", {"swarm-subclass"}),
    ("unidiff==1.0.1", "unidiff", {"swarm-subclass"}),
    ("python-statemachine==3.2.2", "statemachine", {"swarm-function"}),
    ("rich==14.3.3", "rich", {"swarm-static-helper"}),
]
GROUP_MARK = re.compile(r"@(swarm_types\.)?group|@classmethod")


def forms(function):
    """Yield each way in which `scan` could have described this def."""
    marks = [f"@{ast.unparse(one)}".replace("'", '"') for one in function.decorator_list]
    yield from marks[:1]
    if len(parameters := [*function.args.posonlyargs, *function.args.args]) > 1:
        count = sum(isinstance(node, ast.arg) for node in ast.walk(function.args))
        cls, receiver = parameters[:2]
        for text in {receiver.arg, ast.unparse(receiver).replace("'", '"')}:
            head = f"{function.name}({cls.arg}, {text}{', ...' if count > 2 else ''})"
            keyword = "async def" if isinstance(function, ast.AsyncFunctionDef) else "def"
            yield " ".join([*filter(GROUP_MARK.match, marks), keyword, head])


def forms_in(folder):
    trees = [ast.parse(path.read_bytes()) for path in folder.rglob("*.py")]
    kinds = ast.FunctionDef | ast.AsyncFunctionDef
    defs = [node for tree in trees for node in ast.walk(tree) if isinstance(node, kinds)]
    return [form for function in defs for form in forms(function)]


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("requirement", "package", "codes"), PACKAGES, ids=[row[1] for row in PACKAGES]
)
def test_each_finding_is_moved_as_printed_or_left_with_a_reason(
    project, requirement, package, codes
):
    fetched = project.python("-m", "pip", "install", "--no-deps", "--target=.", requirement)
    assert fetched.returncode == 0, fetched.stderr
    findings = json.loads(project.swarm_types("scan", "--format=json", package).stdout)["findings"]
    before = forms_in(project.root / package)
    done = project.swarm_types("migrate", package)
    assert (done.returncode, done.stderr) == (0, "")
    after = forms_in(project.root / package)

    notes = re.findall(r"(?m)^(.+):(\d+): (moved|marked|left) [\w.]+(.*)", done.stdout)
    outcomes = {(Path(file), int(line)): (verb, rest) for file, line, verb, rest in notes}
    applied = []
    for finding in findings:
        for move in finding["moves"]:
            verb, rest = outcomes.pop((Path(finding["file"]), move["line"]))
            if verb == "left":
                assert (move["form"], f": {move['reason']}") == (None, rest)
            else:
                assert move["reason"] is None
                applied.append((finding["code"], move["form"]))
    for _, form in applied:
        assert after.count(form) - before.count(form) == [f for _, f in applied].count(form), form
    assert {code for code, _ in applied} >= codes
    assert {verb for verb, _ in outcomes.values()} <= {"left"}, "only a finding may move"
