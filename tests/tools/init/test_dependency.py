"""swarm-types becomes a dependency by its URL, in the list that the project is installed with."""

import pytest

URL = "git+https://git.example/st@c0ffee"
OURS = f"swarm-types @ {URL}"
PROJECT = '[project]\nname = "shop"\n'
GIT = {"vcs_info": {"vcs": "git", "commit_id": "c0ffee"}}
INSTALL = 'install it by its path or its git URL, as in: pip install "path/to/swarm-types[mypy]"'
NO_CREDENTIALS = "The URL of swarm-types is written without credentials. Your installer needs them."


@pytest.mark.parametrize(
    ("record", "url", "left"),
    [
        ({"url": "https://h.example/s.whl", "archive_info": {}}, "https://h.example/s.whl", []),
        ({"url": "ssh://git@h.example/s", **GIT}, "git+ssh://git@h.example/s@c0ffee", []),
        ({"url": "https://${T}@h.example/s", **GIT}, "git+https://${T}@h.example/s@c0ffee", []),
        (
            {"url": "https://h.example/s", "subdirectory": "a/b", **GIT},
            "git+https://h.example/s@c0ffee#subdirectory=a/b",
            [],
        ),
        *(
            ({"url": url, **GIT}, "git+https://h.example/s@c0ffee", [NO_CREDENTIALS])
            for url in (
                "https://me:secret@h.example/s",
                "https://secret@h.example/s",
                "https://h.example/s?token=secret",
            )
        ),
    ],
)
def test_url_is_that_of_the_running_copy_without_credentials(folder, record, url, left):
    folder.install("swarm-types", record)
    folder.write({"pyproject.toml": PROJECT})
    assert folder.left() == left
    assert folder.toml()["project"]["dependencies"] == [f"swarm-types @ {url}"]
    assert folder.toml()["dependency-groups"] == {"dev": [f"swarm-types[mypy] @ {url}"]}


@pytest.mark.parametrize("uses_uv", [False, True])
def test_editable_copy_stays_so_under_uv(folder, tmp_path, uses_uv):
    path = tmp_path / "my café"
    path.mkdir()
    folder.install("swarm-types", {"url": path.as_uri(), "dir_info": {"editable": True}})
    folder.write({"pyproject.toml": PROJECT} | ({"uv.lock": ""} if uses_uv else {}))
    assert folder.left() == [
        "Other machines need swarm-types at the same path, or a git URL in its place."
    ]
    assert folder.toml()["project"]["dependencies"] == [f"swarm-types @ {path.as_uri()}"]
    sources = {"sources": {"swarm-types": {"path": str(path), "editable": True}}}
    assert folder.toml()["tool"].get("uv") == (sources if uses_uv else None)


def test_copy_of_unknown_or_vanished_origin_is_refused(folder, tmp_path):
    folder.write({"pyproject.toml": PROJECT})
    folder.install("swarm-types")
    assert folder.refusal() == (
        f"swarm-types is not on PyPI, and this copy has no record of where it came from; {INSTALL}"
    )
    wheel = tmp_path / "gone.whl"
    folder.install("swarm-types", {"url": wheel.as_uri(), "archive_info": {}})
    assert folder.refusal() == f"swarm-types was installed from {wheel}, which is gone; {INSTALL}"


def test_project_that_finds_the_bare_name_by_itself_is_warned(folder):
    folder.install("swarm-types")
    folder.write({"pyproject.toml": PROJECT + 'dependencies = ["swarm-types>=0.9"]\n'})
    assert folder.left() == [
        "The project names swarm-types without a URL, and this copy has no record of one. It is "
        "not on PyPI, so see that every installer finds your own copy first."
    ]
    assert folder.toml()["project"]["dependencies"] == ["swarm-types>=0.9"]


def test_every_bare_name_gets_the_url_that_the_project_already_gives(folder):
    theirs = "git+https://h.example/s@v1"
    settings = f"""
        [project]
        dependencies = ["Swarm_Types>=0.9; os_name == 'posix'"]
        optional-dependencies.tools = ["swarm-types @ {theirs}"]
        [dependency-groups]
        dev = [{{ include-group = "a" }}, "swarm-types[migrate]"]
    """
    folder.write({"pyproject.toml": settings})
    folder.init()
    data = folder.toml()
    assert data["project"]["dependencies"] == [f'Swarm_Types @ {theirs} ; os_name == "posix"']
    assert data["dependency-groups"]["dev"][1:] == [f"swarm-types[migrate] @ {theirs}"]


def test_mypy_goes_into_a_group_that_uv_installs(folder):
    folder.write({"pyproject.toml": PROJECT + '[tool.uv]\ndefault-groups = ["lint"]\n'})
    folder.init()
    assert folder.toml()["dependency-groups"] == {"lint": [f"swarm-types[mypy] @ {URL}"]}


@pytest.mark.parametrize("declared", ["", 'swarm-types = "*"', 'swarm-types = { version = "1" }'])
def test_poetry_gets_its_own_tables(folder, declared):
    folder.write({"pyproject.toml": f'[tool.poetry.dependencies]\npython = "^3.11"\n{declared}'})
    folder.init()
    source = {"git": "https://git.example/st", "rev": "c0ffee"}
    assert folder.toml()["tool"]["poetry"] == {
        "dependencies": {"python": "^3.11", "swarm-types": source},
        "group": {"dev": {"dependencies": {"swarm-types": source | {"extras": ["mypy"]}}}},
    }


def test_hatch_toml_is_told_of_the_url_if_it_has_the_table(folder):
    settings = '[build-system]\nbuild-backend = "hatchling.build"\n' + PROJECT
    folder.write({"pyproject.toml": settings, "hatch.toml": "[metadata]\n"})
    folder.init()
    assert folder.read("hatch.toml") == "[metadata]\nallow-direct-references = true\n"


DYNAMIC = PROJECT + 'dynamic = ["dependencies"]\n'


@pytest.mark.parametrize(
    ("others", "name", "before", "after"),
    [
        ({}, "requirements.txt", "attrs", f"attrs\n{OURS}\n"),
        ({}, "requirements.txt", "swarm-types==0.9  # Why\n", f"{OURS}  # Why\n"),
        ({}, "requirements.txt", "-e ../swarm-types\n", "-e ../swarm-types\n"),
        ({"requirements.txt": ""}, "requirements.in", "", f"{OURS}\n"),
        (
            {
                "pyproject.toml": DYNAMIC
                + '[tool.setuptools.dynamic]\ndependencies.file = ["r.txt"]'
            },
            *("r.txt", "", f"{OURS}\n"),
        ),
        ({"setup.cfg": "[options]\ninstall_requires = file: r.txt"}, "r.txt", "", f"{OURS}\n"),
        (
            {"mypy.ini": "", "setup.py": ""},
            "setup.cfg",
            "[options]\ninstall_requires = a>=1,<2; b\n",
            f"[options]\ninstall_requires =\n    a>=1,<2\n    b\n    {OURS}\n",
        ),
    ],
)
def test_dependency_goes_into_the_file_that_is_installed_from(folder, others, name, before, after):
    folder.write(others | {name: before})
    folder.init()
    assert folder.read(name) == after


def test_setuptools_reads_back_a_url_with_a_percent_sign(folder):
    from setuptools.config.setupcfg import read_configuration

    url = "https://h.example/my%20files/s.whl"
    folder.install("swarm-types", {"url": url, "archive_info": {}})
    folder.write({"setup.cfg": "[metadata]\nname = shop\n"})
    folder.init()
    assert read_configuration("setup.cfg")["options"] == {
        "install_requires": [f"swarm-types @ {url}"]
    }


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": DYNAMIC},
        {"setup.py": "setup(install_requires=[])", "setup.cfg": "[options]\n"},
        {"requirements.txt": "attrs==1 --hash=sha256:00\n"},
    ],
)
def test_dependencies_that_cannot_be_edited_are_left_with_the_line_to_add(folder, files):
    folder.write(files)
    assert folder.left() == [
        f'See that the project depends on "{OURS}". This command cannot edit dependencies that '
        "setup.py or a plugin computes, or that have hashes."
    ]
    assert not any(OURS.encode() in content for content in folder.files().values())


def test_root_of_a_workspace_points_to_its_members(folder):
    folder.write({"pyproject.toml": '[tool.uv.workspace]\nmembers = ["packages/*"]\n'})
    assert folder.left() == [
        "Run this command in each member of the workspace that uses swarm-types."
    ]
    assert folder.toml().keys() == {"tool", "dependency-groups"}
