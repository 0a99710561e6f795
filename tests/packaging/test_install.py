"""Installed outside the checkout, in each way that pip offers, the package checks and runs."""

import shutil
import zipfile
from pathlib import Path

import pytest

CONFIG = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\n'
GAME = [
    "Shark alive with 100 hitpoints.",
    "Shark defeated with -9900 hitpoints.",
    "20 herrings taunt their victim.",
]


def is_another_package(name):
    return "swarm" not in name and not name.endswith(".pth")


@pytest.mark.parametrize(
    "how",
    ["wheel", *(pytest.param(how, marks=pytest.mark.slow) for how in ("sdist", "git", "editable"))],
)
def test_installed_package_checks_and_runs_the_game(
    how, source, checkout, project, tmp_path, environment
):
    requirement = {
        "wheel": [f"{next(source.glob('dist/*.whl'))}[mypy]"],
        "sdist": [f"{next(source.glob('dist/*.tar.gz'))}[mypy]"],
        "git": [f"swarm-types[mypy] @ git+file://localhost{source}"],
        "editable": ["--editable", f"{source}[mypy]"],
    }[how]
    made = environment(borrows=is_another_package)
    made.install(*requirement)
    project.configure({"pyproject.toml": CONFIG}, "mypy --strict", "run")
    shutil.copytree(checkout / "examples", project.root, dirs_exist_ok=True)

    located = project.run(made.python, "-c", "import swarm_types as s; print(s.__file__)")
    assert Path(located.stdout).is_relative_to(source if how == "editable" else tmp_path)
    checked = project.run(made.python, "-m", "mypy", "--strict", "game_with_swarms.py")
    assert checked.stdout == "Success: no issues found in 1 source file\n"
    assert project.run(made.python, "game_with_swarms.py").stdout.splitlines() == GAME
    assert project.run(made.bin / "swarm-types", "run", "game.py").stdout.splitlines() == GAME


def test_runtime_installs_and_runs_without_mypy(source, checkout, project, environment):
    made = environment(borrows=lambda name: False)
    made.install(next(source.glob("dist/*.whl")))
    assert "No module named mypy" in project.run(made.python, "-m", "mypy").stderr
    done = project.run(made.python, checkout / "examples/game_with_swarms.py")
    assert done.stdout.splitlines() == GAME


def test_wheel_claims_only_its_own_top_level_names(source):
    names = zipfile.ZipFile(next(source.glob("dist/*.whl"))).namelist()
    packages = {name.partition("/")[0] for name in names if ".dist-info/" not in name}
    packages.remove("swarm_types.pth")
    packages.remove("swarm_types.start")
    assert packages == {"swarm_types", "swarm_types_mypy", "swarm_types_tools", "swarm_groups"}
    assert {f"{package}/py.typed" for package in packages} <= set(names)


def test_group_methods_of_an_installed_typed_package(source, checkout, project, environment):
    made = environment(borrows=is_another_package)
    made.install(next(source.glob("dist/*.whl")))
    (made.packages / "sea").mkdir()
    (made.packages / "sea/py.typed").touch()
    shutil.copy(checkout / "examples/sea.py", made.packages / "sea/__init__.py")
    for result in "1", "22":  # The second time, the package comes from mypy's cache.
        main = (
            f"from sea import *\nfrom swarm_types import *\nSwarm[Fish]([]).swarm_attack({result})"
        )
        project.write({"main.py": main})
        assert project.run(made.python, "-m", "mypy", "main.py").stdout.splitlines()[0] == (
            'main.py:3: error: Argument 1 to "swarm_attack" of "Fish" has incompatible type '
            '"int"; expected "Creature"  [arg-type]'
        )
