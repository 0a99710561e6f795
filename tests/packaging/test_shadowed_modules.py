"""Of `store.py` and `store/`, the types come from the one that Python imports."""

import pytest

STOCK = "from fishery import sea\ndef stock() -> list[sea.{}]:\n    return []\n"
CLI = """
    from fishery import depot, store
    from fishery.loose import shed
    def main() -> None:
        print(store.stock().who(), depot.stock().who(), shed.stock().who())
"""
RIGHT, WRONG = STOCK.format("Herring"), STOCK.format("Sardine")
FILES = {
    # A package wins against a file.
    "fishery/store.py": WRONG,
    "fishery/store/__init__.py": RIGHT,
    # A file wins against a folder without `__init__.py`, in a package and in a namespace.
    "fishery/depot.py": RIGHT,
    "fishery/depot/stock.py": WRONG,
    "fishery/loose/shed.py": RIGHT,
    "fishery/loose/shed/stock.py": WRONG,
    "fishery/cli.py": CLI,
    "main.py": "from fishery.cli import main\nmain()\n",
}
EXPECTED = "Herring Herring Herring\n"


@pytest.fixture(autouse=True)
def _rivals(fishery, project):
    fishery(folder="fishery")
    project.write(FILES)


def output(done):
    return done.stdout + done.stderr


@pytest.mark.parametrize("options", [["--editable"], []], ids=["editable", "wheel"])
def test_an_install(options, project, environment):
    made = environment()
    made.install(*options, project.root)
    assert output(project.run(made.bin / "fishery")) == EXPECTED


def test_run(project):
    assert output(project.swarm_types("run", "main.py")) == EXPECTED
    project.write({"late.py": "import importlib\nimportlib.import_module('fishery.cli').main()\n"})
    assert output(project.swarm_types("run", "late.py")) == EXPECTED


def test_build(project):
    assert output(project.swarm_types("build", "fishery", "main.py", "--out", "out")) == ""
    assert output(project.python("out/main.py")) == EXPECTED


def test_a_script_imports_the_package_of_its_own_name(project):
    script = f"{WRONG}import store\nprint(store.stock().who(), stock().who())\n"
    project.write({"store.py": script, "store/__init__.py": RIGHT})
    assert output(project.swarm_types("run", "store.py")) == "Herring Sardine\n"
    paths = "store.py", "store", "fishery"
    assert output(project.swarm_types("build", *paths, "--out", "out")) == ""
    assert output(project.python("out/store.py")) == "Herring Sardine\n"
