"""`init --compile` wraps the backend, and gives the build what may define group methods."""

import pytest

from swarm_types import backend

OURS = "swarm-types @ git+https://git.example/st@c0ffee"
PROJECT = '[project]\nname = "shop"\n'
BACKENDS = {
    "flit": "flit_core.buildapi",
    "hatchling": "hatchling.build",
    "poetry": "poetry.core.masonry.api",
    "setuptools": "setuptools.build_meta",
    "uv": "uv_build",
}
INSTEAD = "leave out --compile and call group methods only on swarms"


def built_with(name, more=""):
    return f'[build-system]\nrequires = ["real>=1"]\nbuild-backend = "{name}"\n{more}\n{PROJECT}'


@pytest.mark.parametrize("wrapper", backend.__all__)
def test_each_backend_is_wrapped(folder, wrapper):
    folder.write({"pyproject.toml": built_with(BACKENDS[wrapper])})
    folder.init("--compile")
    assert folder.toml()["build-system"] == {
        "requires": ["real>=1", OURS],
        "build-backend": f"swarm_types.backend:{wrapper}",
    }


def test_unknown_backend_is_refused_only_for_compiling(folder):
    folder.write({"pyproject.toml": built_with("maturin")})
    assert folder.refusal("--compile") == (
        'cannot wrap the build backend "maturin"; change to one of hatchling.build, '
        f"setuptools.build_meta, flit_core.buildapi, poetry.core.masonry.api, uv_build, "
        f"or {INSTEAD}"
    )
    folder.init()
    assert folder.toml()["project"]["dependencies"] == [OURS]


def test_backend_in_the_project_is_refused(folder):
    folder.write({"pyproject.toml": built_with("hatchling.build", 'backend-path = ["."]')})
    assert folder.refusal("--compile") == (
        'cannot wrap "hatchling.build", as "backend-path" makes it a backend of the project\'s '
        f"own; {INSTEAD}"
    )


@pytest.mark.parametrize(
    "files",
    [
        {"setup.py": "import os\nfrom setuptools import setup"},
        {"setup.cfg": "[metadata]\nname = shop"},
        {"pyproject.toml": PROJECT, "src/shop.py": ""},
        {"pyproject.toml": PROJECT + "[tool.uv]\npackage = true"},
    ],
)
def test_project_that_is_built_by_default_gets_setuptools(folder, files):
    folder.write(files)
    folder.init("--compile")
    assert folder.toml()["build-system"] == {
        "requires": ["setuptools", OURS],
        "build-backend": "swarm_types.backend:setuptools",
    }


def test_setup_py_that_needs_the_legacy_backend_is_refused(folder):
    folder.write({"setup.py": "from shop.about import version", "shop/about.py": ""})
    assert folder.refusal("--compile") == (
        'setup.py imports "shop" from its own folder, which only the legacy backend of setuptools '
        "puts on sys.path; have setup.py add that folder to sys.path, then set build-backend = "
        '"setuptools.build_meta" and requires = ["setuptools"] under [build-system] in '
        "pyproject.toml"
    )


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT, "main.py": ""},
        {"pyproject.toml": PROJECT, "src/main.py": "", "uv.lock": ""},
        {"pyproject.toml": built_with("uv_build") + "[tool.uv]\npackage = false"},
        {
            "pyproject.toml": built_with("poetry.core.masonry.api")
            + "[tool.poetry]\npackage-mode = false"
        },
        {"requirements.txt": ""},
    ],
)
def test_project_that_is_not_installed_is_told_how_to_start(folder, files):
    folder.write(files)
    assert folder.left("--compile")[0] == (
        "The project is not installed as a package, so no backend compiles it. Start it with "
        '"swarm-types run" and its tests with "pytest --swarm", or make it a package with a '
        "[build-system] and run this command again."
    )
    assert not any(b"swarm_types.backend" in content for content in folder.files().values())


def test_build_gets_only_the_dependencies_that_require_swarm_types(folder):
    wheel = {"url": "https://me:secret@h.example/near.whl", "archive_info": {}}
    folder.install("near", wheel, ["swarm-types"])
    folder.install("far", None, ["middle"])
    folder.install("middle", None, ["far", "Swarm_Types>=0.9"])
    folder.install("optional", None, ['swarm-types; extra == "groups"'])
    folder.install("chosen", None, ['swarm-types; extra == "groups"'])
    folder.install("private", {"url": "https://h.example/private.whl"})
    names = '["near>=1", "far<2", "optional", "chosen[groups]", "private", "absent"]'
    folder.write({"pyproject.toml": built_with("uv_build") + f"dependencies = {names}"})
    report = folder.init("--compile").splitlines()
    assert folder.toml()["build-system"]["requires"] == [
        *("real>=1", OURS),
        *("near @ https://h.example/near.whl", "far<2", "chosen[groups]"),
    ]
    assert "- build with far, as it requires swarm-types and so may define group methods" in report
    assert (
        "- Not installed here: absent. If one of them defines group methods, install it and run "
        "this command again."
    ) in report


def test_member_that_a_build_requirement_needs_is_taken_from_the_workspace(folder):
    core = folder.root / "packages" / "core"
    folder.install("middle", None, ["core"])
    folder.install("core", {"url": core.as_uri(), "dir_info": {}}, ["swarm-types"])
    settings = 'dependencies = ["middle"]\n[tool.uv.workspace]\nmembers = ["packages/*"]\n'
    folder.write({"pyproject.toml": built_with("uv_build") + settings, "packages/core/a.py": ""})
    folder.init("--compile")
    assert folder.toml()["build-system"]["requires"][2:] == ["middle", f"core @ {core.as_uri()}"]
    assert folder.toml()["tool"]["uv"]["sources"] == {"core": {"workspace": True}}


def test_computed_dependencies_are_read_from_the_installed_project(folder):
    folder.write({"setup.py": ""})
    assert (
        'If a dependency defines group methods, add it to "requires" in [build-system].'
        in folder.left("--compile")
    )
    folder.install("shop", {"url": folder.root.as_uri(), "dir_info": {}}, ["near"])
    folder.install("near", None, ["swarm-types"])
    folder.init("--compile")
    assert folder.toml()["build-system"]["requires"] == ["setuptools", OURS, "near"]
