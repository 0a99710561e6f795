"""The programs in examples/ pass strict mypy and print what they should."""

import shutil

import pytest

GAME = """\
Shark alive with 100 hitpoints.
Shark defeated with -9900 hitpoints.
20 herrings taunt their victim.
"""

UNDER_PLAIN_PYTHON = {
    "game_with_swarms.py": GAME,
    "game_with_menu.py": """\
3 selected, each a Creature:
  damage(points)        method        Lose some hitpoints.
2 selected, each a Fish:
  attack(target)        method        Attack alone, in vain.
  damage(points)        method        Lose some hitpoints.
  swarm_attack(target)  group method  Attack together, for the square of the school's size.
2 selected, each a Herring:
  attack(target)        method        Attack alone, in vain.
  damage(points)        method        Lose some hitpoints.
  swarm_attack(target)  group method  Attack together, then gloat.
  taunt_victim()        group method  Gloat.
Shark alive with 5 hitpoints.
Fish defeated with 0 hitpoints.
""",
    "invoice.py": """\
Net                67.67
Tax at 7%           3.02
Tax at 19%          4.66
Due                75.35
""",
    "syntax_tree.py": """\
Product
  Sum
    1
    2
  14
7
6 nodes evaluate to [42, 7]
""",
}


@pytest.fixture
def examples(project, checkout):
    for path in (checkout / "examples").glob("*.py"):
        shutil.copy(path, project.root)
    return project


def outcome(done):
    return done.returncode, done.stdout, done.stderr


def test_every_example_is_run_here(checkout):
    found = {path.name for path in (checkout / "examples").glob("*.py")}
    assert found == {"sea.py", "game.py", *UNDER_PLAIN_PYTHON}


def test_examples_pass_strict_mypy_and_only_the_plain_game_needs_compiling(examples):
    lines = examples.mypy("--strict", ".")
    assert {(line.split(":")[0], line.split(": ")[1]) for line in lines} == {("game.py", "note")}


@pytest.mark.parametrize("name", UNDER_PLAIN_PYTHON)
def test_example_runs_under_plain_python(examples, name):
    assert outcome(examples.python(name)) == (0, UNDER_PLAIN_PYTHON[name], "")


def test_plain_game_runs_compiled(examples):
    assert outcome(examples.swarm_types("run", "game.py")) == (0, GAME, "")


def test_plain_game_runs_under_plain_python_only_once_built(examples):
    unbuilt = examples.python("game.py").stderr.splitlines()[-1]
    assert unbuilt == "AttributeError: 'list' object has no attribute 'swarm_attack'"
    built = examples.swarm_types("build", "game.py", "sea.py", "--out", "built")
    assert built.returncode == 0, built.stderr
    assert outcome(examples.python("built/game.py")) == (0, GAME, "")


def test_django_example_passes_its_gate_and_runs(project, checkout):
    shutil.copytree(checkout / "examples/django_shop", project.root, dirs_exist_ok=True)
    assert (
        project.python("-m", "mypy", ".").stdout == "Success: no issues found in 4 source files\n"
    )
    printed = "Paid: 2 orders\nAnn has paid: 1200\nRush: 0 orders, to go today\nBo has paid: 500\n"
    assert outcome(project.python("main.py")) == (0, printed, "")


def test_fastapi_example_passes_its_gate_and_runs(project, checkout):
    shutil.copytree(checkout / "examples/fastapi_shop", project.root, dirs_exist_ok=True)
    assert project.mypy(".") == []
    printed = (
        'page=1 [{"id":1,"total":1500},{"id":2,"total":0}]\n'
        'page=2 [{"id":3,"total":800}]\n'
        'only_deposits=true [{"id":4,"total":500}]\n'
    )
    assert outcome(project.python("main.py")) == (0, printed, "")
