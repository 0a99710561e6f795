"""What Python runs as it starts: an import line in a `.pth` file, or from 3.15 a `.start` file."""

import sys

import pytest

CHILD = """
    import subprocess, sys
    subprocess.run([sys.executable, "-W", "error", "-c", "import child"])
"""
CALL = "from fishery.shop import stock\nprint(stock().who())\n"
since_3_15 = pytest.mark.skipif(sys.version_info < (3, 15), reason="needs Python 3.15")


def output(done):
    return done.stdout + done.stderr


def drop_import_lines(environment):
    """Leave the `.pth` files as Python 3.18 will read them."""
    for file in environment.packages.glob("*.pth"):
        lines = file.read_text().splitlines(keepends=True)
        file.unlink()  # It may be a link to our own.
        file.write_text("".join(line for line in lines if not line.startswith("import")))


def test_a_wheel_of_an_earlier_release_works_and_no_wheel_needs_swarm_types(installed, project):
    def remove(pattern):
        for file in installed.packages.glob(pattern):
            file.unlink()

    arguments = str(project.root), [str(project.root / "src")], ["fishery"]
    line = f"import swarm_types_tools.startup as startup; startup.watch_project{arguments!a}\n"
    kept = {file: file.read_bytes() for file in installed.packages.glob("*_editable_fishery.*")}
    assert sorted(file.suffix for file in kept) == [".pth", ".py", ".start"]
    remove("*_editable_fishery.*")
    (installed.packages / "swarm_types_editable_fishery.pth").write_text(line)
    assert output(project.run(installed.bin / "fishery")) == "Herring False\n"

    remove("*swarm_types*.*")
    for file, content in kept.items():
        file.write_bytes(content)
    code = "import importlib.util as util; print(util.find_spec('swarm_types_tools'))"
    assert output(project.run(installed.python, "-W", "error", "-c", code)) == "None\n"


@since_3_15
def test_an_editable_project_needs_no_import_line(installed, project):
    drop_import_lines(installed)
    env = project.env | {"PYTHONWARNINGS": "error"}
    assert output(project.run(installed.bin / "fishery", env=env)) == "Herring False\n"


@since_3_15
def test_a_child_of_run_needs_no_import_line(fishery, project, environment):
    fishery(folder="fishery")
    project.write({"main.py": CHILD, "child.py": CALL})
    made = environment()
    drop_import_lines(made)
    done = project.run(made.python, "-m", "swarm_types_tools", "run", "main.py")
    assert output(done) == "Herring\n"


@since_3_15
def test_every_import_may_be_lazy(installed, project):
    env = project.env | {"PYTHON_LAZY_IMPORTS": "all"}
    main = CHILD.replace("import child", "import child; child.stock")
    # The compiler needs the standard modules of these names.
    shadows = dict.fromkeys(["own/subprocess.py", "own/ast.py"], "raise SystemExit(__file__)\n")
    project.write({"main.py": main, "child.py": CALL, "own/call.py": CALL, **shadows})
    project.write({"own/main.py": "__import__('call')\n"})
    run = "-m", "swarm_types_tools", "run", "--lenient"
    for arguments in ["child.py"], ["-m", "child"], [*run, "main.py"], [*run, "own/main.py"]:
        assert output(project.run(installed.python, *arguments, env=env)) == "Herring\n"
