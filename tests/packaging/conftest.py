"""The package as it is distributed, and a user's project that is built with our backend."""

import shutil
import subprocess
import sys

import pytest

PACKAGED = [
    *("pyproject.toml", "README.md", "swarm_types.pth", "swarm_types.start"),
    *("swarm_types", "mypy_plugin", "swarm_types_tools", "stubs"),
]


def run(*command, cwd=None):
    subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True)


@pytest.fixture(scope="session")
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


BACKENDS = {
    "hatchling": "hatchling",
    "setuptools": "setuptools",
    "flit": "flit_core",
    "poetry": "poetry-core",
    "uv": "uv_build",
}
PYPROJECT = """
    [build-system]
    requires = ["{distribution}", "swarm-types"]
    build-backend = "swarm_types.backend:{backend}"

    [project]
    name = "fishery"
    version = "1.0"
    description = "Fish"
    requires-python = ">=3.11"
    dependencies = ["swarm-types"]
    scripts = {{ fishery = "fishery.cli:main" }}

    [tool.mypy]
    plugins = ["swarm_types.mypy"]
"""
MODULES = {
    "__init__.py": "",
    "sea.py": """
        from typing import Self
        from swarm_types import Group, group

        class Fish:
            @group
            @classmethod
            def who(cls, school: Group[Self], suffix: str = "") -> str:
                return cls.__name__ + suffix

        class Herring(Fish): ...
        class Sardine(Fish): ...
    """,
    "shop.py": "from . import sea\ndef stock() -> list[sea.Herring]:\n    return []\n",
    "cli.py": """
        import sys
        from .shop import stock
        not_clean: int = ""
        def main() -> None:
            print(stock().who(), "mypy" in sys.modules)
    """,
}


@pytest.fixture
def fishery(project):
    """Writes the package `fishery` into the project. Its script prints "Herring False"."""

    def write(backend="hatchling", folder="src/fishery"):
        settings = PYPROJECT.format(backend=backend, distribution=BACKENDS[backend])
        project.write({f"{folder}/{name}": text for name, text in MODULES.items()})
        project.write({"pyproject.toml": settings, ".gitignore": ".mypy_cache\n"})

    return write


@pytest.fixture
def installed(fishery, project, environment):
    """An environment in which `fishery` is installed for editing."""
    fishery()
    made = environment()
    made.install("--editable", project.root)
    return made


@pytest.fixture(
    params=[
        pytest.param(name, marks=() if name == "hatchling" else pytest.mark.slow)
        for name in BACKENDS
    ]
)
def backend(request):
    return request.param
