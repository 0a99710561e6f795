"""After `init`, the README's example passes mypy and runs, with a real pip and a real uv."""

import sys
from pathlib import Path

import pytest

UV = Path(sys.executable).with_name("uv")
PYPROJECT = """
    [build-system]
    requires = ["{}"]
    build-backend = "{}"

    [project]
    name = "shop"
    version = "1"
    requires-python = ">=3.11"
"""
pytestmark = pytest.mark.downloads


def succeeds(project, *command):
    done = project.run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "/swarm-types/" not in done.stdout + done.stderr  # That is its page on an index.
    return done.stdout


@pytest.fixture
def shop(project, example):
    *on_swarms, _ = example.splitlines(keepends=True)
    project.env.pop("VIRTUAL_ENV", None)
    project.write({"src/shop/__init__.py": "", "src/shop/whole.py": example})
    project.write({"src/shop/swarms.py": "".join(on_swarms)})
    return project


def assert_gate_rejects_only_the_last_line(shop, example, *mypy):
    error, summary = shop.run(*mypy, "src").stdout.splitlines()
    assert error.startswith(f"src/shop/whole.py:{len(example.splitlines())}: error: ")
    assert error.endswith("[swarm-plain-call]")
    assert summary == "Found 1 error in 1 file (checked 3 source files)"


def test_with_pip(shop, example, checkout, tmp_path):
    shop.write({"pyproject.toml": PYPROJECT.format("hatchling", "hatchling.build")})
    tools = tmp_path / "venv" / "bin"
    pip = sys.executable, "-m", "pip", "--python", tools / "python", "install", "-vv"
    succeeds(shop, sys.executable, "-m", "venv", "--without-pip", tools.parent)
    succeeds(shop, *pip, f"{checkout}[mypy]")
    succeeds(shop, tools / "swarm-types", "init")
    assert_gate_rejects_only_the_last_line(shop, example, tools / "mypy")
    succeeds(shop, tools / "python", "src/shop/swarms.py")

    succeeds(shop, tools / "swarm-types", "init", "--compile")
    succeeds(shop, *pip, "-e", ".")
    succeeds(shop, tools / "mypy", "src")
    succeeds(shop, tools / "python", "-m", "shop.whole")


def test_with_uv(shop, example, checkout):
    shop.write({"pyproject.toml": PYPROJECT.format("uv_build", "uv_build")})
    run = UV, "run", "-v", "--python", sys.executable
    succeeds(shop, *run, "--with", f"{checkout}[mypy]", "swarm-types", "init")
    assert_gate_rejects_only_the_last_line(shop, example, *run, "mypy")
    succeeds(shop, *run, "python", "-m", "shop.swarms")

    succeeds(shop, *run, "swarm-types", "init", "--compile")
    succeeds(shop, *run, "mypy", "src")
    succeeds(shop, *run, "python", "-m", "shop.whole")
    succeeds(shop, UV, "sync", "-v", "--no-dev", "--no-editable")
    deployed = "import importlib.util, shop.whole; print(importlib.util.find_spec('mypy'))"
    assert succeeds(shop, shop.root / ".venv/bin/python", "-c", deployed) == "None\n"
