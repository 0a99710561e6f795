"""Installed outside the checkout, in each way that pip offers, the package checks and runs."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

GAME = [
    "Shark alive with 100 hitpoints.",
    "Shark defeated with -9900 hitpoints.",
    "20 herrings taunt their victim.",
]
PACKAGED = "pyproject.toml", "README.md", "swarm_types", "mypy_plugin", "swarm_types_tools", "stubs"


def run(*command, cwd=None):
    subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True)


@pytest.fixture(scope="module")
def source(tmp_path_factory, checkout):
    """A git repository of the package's sources, with a wheel and an sdist in `dist`."""
    root = tmp_path_factory.mktemp("source")
    for name in PACKAGED:
        copy = shutil.copytree if (checkout / name).is_dir() else shutil.copy
        copy(checkout / name, root / name)
    shutil.copy(checkout / ".gitignore", root)
    run("git", "init", cwd=root)
    run("git", "add", ".", cwd=root)
    run("git", "-c", "user.name=t", "-c", "user.email=t@t.invalid", "commit", "-m", "t", cwd=root)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=root)
    return root


def environment(root, borrows_mypy):
    """Make a virtual environment. It borrows our dependencies, so that it needs no network."""
    venv.create(root)
    (packages,) = root.glob("lib/*/site-packages")
    ours = Path(sysconfig.get_path("purelib"))
    for path in ours.iterdir():
        is_project = "swarm" in path.name or path.suffix == ".pth"
        if path.name.startswith("typing_extensions") or (borrows_mypy and not is_project):
            (packages / path.name).symlink_to(path)
    return root / "bin"


def install(bin_folder, *requirement):
    python = bin_folder / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-index",
        "--no-build-isolation", *requirement)  # fmt: skip


@pytest.mark.parametrize("how", ["wheel", "sdist", "git", "editable"])
def test_installed_package_checks_and_runs_the_game(how, source, checkout, project, tmp_path):
    requirement = {
        "wheel": [f"{next(source.glob('dist/*.whl'))}[mypy]"],
        "sdist": [f"{next(source.glob('dist/*.tar.gz'))}[mypy]"],
        "git": [f"swarm-types[mypy] @ git+file://localhost{source}"],
        "editable": ["--editable", f"{source}[mypy]"],
    }[how]
    commands = environment(tmp_path / "venv", borrows_mypy=True)
    install(commands, *requirement)
    shutil.copytree(checkout / "examples", project.root, dirs_exist_ok=True)

    located = project.run(commands / "python", "-c", "import swarm_types as s; print(s.__file__)")
    assert Path(located.stdout).is_relative_to(source if how == "editable" else tmp_path)
    checked = project.run(commands / "python", "-m", "mypy", "--strict", "game_with_swarms.py")
    assert checked.stdout == "Success: no issues found in 1 source file\n"
    assert project.run(commands / "python", "game_with_swarms.py").stdout.splitlines() == GAME
    assert project.run(commands / "swarm-types", "run", "game.py").stdout.splitlines() == GAME


def test_runtime_installs_and_runs_without_mypy(source, checkout, project, tmp_path):
    commands = environment(tmp_path / "venv", borrows_mypy=False)
    install(commands, next(source.glob("dist/*.whl")))
    assert "No module named mypy" in project.run(commands / "python", "-m", "mypy").stderr
    done = project.run(commands / "python", checkout / "examples/game_with_swarms.py")
    assert done.stdout.splitlines() == GAME


def test_wheel_claims_only_its_own_top_level_names(source):
    names = zipfile.ZipFile(next(source.glob("dist/*.whl"))).namelist()
    packages = {name.partition("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"swarm_types", "swarm_types_mypy", "swarm_types_tools", "swarm_groups"}
    assert {f"{package}/py.typed" for package in packages} <= set(names)


def test_group_methods_of_an_installed_typed_package(source, checkout, project, tmp_path):
    commands = environment(tmp_path / "venv", borrows_mypy=True)
    install(commands, next(source.glob("dist/*.whl")))
    (packages,) = commands.parent.glob("lib/*/site-packages")
    (packages / "sea").mkdir()
    (packages / "sea/py.typed").touch()
    shutil.copy(checkout / "examples/sea.py", packages / "sea/__init__.py")
    for result in "1", "22":  # The second time, the package comes from mypy's cache.
        main = (
            f"from sea import *\nfrom swarm_types import *\nSwarm[Fish]([]).swarm_attack({result})"
        )
        project.write({"main.py": main})
        assert project.run(commands / "python", "-m", "mypy", "main.py").stdout.splitlines()[0] == (
            'main.py:3: error: Argument 1 to "swarm_attack" of "Fish" has incompatible type '
            '"int"; expected "Creature"  [arg-type]'
        )
