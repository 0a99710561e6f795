"""The settings of pyright, ty, pyrefly and ruff, with the stub and the copy of typeshed."""

import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from swarm_types_tools.editors import typeshed
from swarm_types_tools.editors.stubs import file as stub_file

TOOLS = Path(sys.executable).parent
COPY = ".swarm-types/typeshed"
PROJECT = '[project]\nname = "shop"\nversion = "1"\n'
DECORATORS = ["swarm_types.groupmethod", "swarm_types.groupproperty"]


def built_with(backend):
    return f'[build-system]\nrequires = []\nbuild-backend = "{backend}"\n{PROJECT}'


@pytest.fixture
def described(folder, monkeypatch):
    """A project that has its stub, and a copy of typeshed with one file in place of thousands."""
    monkeypatch.setattr(typeshed.contents, "of_copy", lambda _: {"stdlib/builtins.pyi": b""})
    folder.write({stub_file.PATH: stub_file.HEADER + stub_file.PLAIN})
    return folder


@pytest.mark.parametrize(
    "files",
    [
        {
            "pyrightconfig.json": '{\n  // Ours.\n  "include": ["src"],\n}\n',
            "ty.toml": "[rules]\n",
            "pyrefly.toml": "[errors]\n",
        },
        pytest.param({}, marks=pytest.mark.slow),
    ],
    ids=["files of their own", "pyproject.toml"],
)
def test_real_checkers_then_check_a_call_on_a_plain_collection(project, example, files):
    tables = "[tool.pyright]\n[tool.ty]\n[tool.pyrefly]\n"
    wrong = "[Order(1)].total().upper()\n"
    project.write({"pyproject.toml": PROJECT + tables, "src/shop.py": example + wrong} | files)
    done = project.swarm_types("init", "--compile")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith(
        '- Commit typings/swarm_groups.pyi. Run "swarm-types stubs --plain src" when a group '
        "method changes, and in a fresh clone.\n"
    )
    project.env |= {"VIRTUAL_ENV": sys.prefix, "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}
    for checker, *arguments in (
        ["pyright", "--pythonpath", sys.executable],
        ["ty", "check", "--output-format=concise"],
        ["pyrefly", "check", "--output-format=min-text"],
    ):
        output = project.run(TOOLS / checker, *arguments).stdout
        (error,) = (line for line in output.splitlines() if "shop.py:" in line)
        assert f"shop.py:{len(example.splitlines()) + 1}:" in error
        assert "upper" in error and "int" in error


def test_syntax_error_in_the_code_keeps_everything_from_being_written(project):
    project.write({"pyproject.toml": "[tool.ty]\n", "main.py": "def"})
    done = project.swarm_types("init", "--compile")
    first, error, *_, last = done.stderr.splitlines()
    assert (done.returncode, first) == (2, "swarm-types: error: cannot write the stub for editors:")
    assert error.startswith("main.py:1: error: ")
    assert (
        last == 'Correct that, or first run "swarm-types stubs --plain" on folders of your choice'
    )
    assert {path.name for path in project.root.glob("[!.]*")} == {"main.py", "pyproject.toml"}
    assert (project.root / "pyproject.toml").read_text() == "[tool.ty]\n"


def test_diff_writes_no_copy(described):
    described.write({"pyproject.toml": "[tool.ty]\n"})
    before = described.files()
    _, _, report = described.run("--compile", "--diff")
    assert f"Would write {COPY} (from pyright's)" in report.splitlines()
    assert described.files() == before


@pytest.mark.parametrize(
    ("files", "tables"),
    [
        ({"requirements-dev.txt": "pyright==1\ntyper"}, {"pyright": {"typeshedPath": COPY}}),
        (
            {".pre-commit-config.yaml": "hooks:\n  - id: basedpyright"},
            {"basedpyright": {"typeshedPath": COPY, "ignore": ["typings"]}},
        ),
        (
            {"pyproject.toml": '[dependency-groups]\nlint = ["ty>=1"]'},
            {"ty": {"environment": {"typeshed": COPY, "extra-paths": ["typings"]}}},
        ),
        ({}, {}),
    ],
)
def test_checker_that_the_project_only_installs_gets_a_table(described, files, tables):
    described.write({"pyproject.toml": PROJECT} | files)
    described.init("--compile")
    assert {name: one for name, one in described.toml()["tool"].items() if name != "mypy"} == tables
    assert (described.root / COPY).exists() == bool(tables)


@pytest.mark.parametrize(
    ("files", "sentence"),
    [
        (
            {"requirements-dev.txt": "pyrefly"},
            'For pyrefly, run "pyrefly init", and then this command again.',
        ),
        (
            {"pyrightconfig.json": '{"extends": "a/b.json"}', "a/b.json": '{"typeshedPath": "t"}'},
            'pyright has the typeshed "t". For calls on plain collections, set typeshedPath to '
            f'"{COPY}" in pyrightconfig.json.',
        ),
        (
            {"pyrightconfig.json": '{"stubPath": "stubs"}'},
            'pyright looks for stubs in "stubs". Link swarm_groups.pyi there.',
        ),
    ],
)
def test_choice_of_the_project_is_not_overruled(described, files, sentence):
    described.write({"pyproject.toml": PROJECT} | files)
    assert sentence in described.left("--compile")


def test_project_with_sqlalchemy_gets_the_search_path_for_its_results(described):
    settings = (
        'dependencies = ["SQLAlchemy[asyncio]>=2"]\n[tool.pyright]\n[tool.ty]\n[tool.pyrefly]'
    )
    described.write({"pyproject.toml": PROJECT + settings, "src/shop.py": ""})
    described.init("--compile")
    tools, libraries = described.toml()["tool"], f"{COPY}/libraries"
    assert tools["pyright"]["extraPaths"] == ["src", libraries]
    assert tools["ty"]["environment"]["extra-paths"] == ["typings", libraries]
    assert tools["pyrefly"]["search-path"] == [libraries]


def test_search_paths_that_pyright_inherits_are_not_replaced(described):
    files = {"pyrightconfig.json": '{"extends": "b.json"}', "b.json": '{"extraPaths": ["lib"]}'}
    described.write({"pyproject.toml": f'{PROJECT}dependencies = ["sqlmodel"]'} | files)
    sentence = f'Add "{COPY}/libraries" to the extraPaths that pyright inherits.'
    assert sentence in described.left("--compile")
    assert "extraPaths" not in described.read("pyrightconfig.json")


def test_settings_of_a_whole_workspace_are_left_to_its_root(described, monkeypatch):
    described.write({"ty.toml": "", "a/pyproject.toml": PROJECT})
    monkeypatch.chdir("a")
    assert described.left("--compile")[-1] == (
        'ty reads ../ty.toml. Run "swarm-types stubs --plain" in that folder, and add the settings '
        "that it prints."
    )
    assert described.read("ty.toml") == ""


def built(folder, backend, hook):
    code = f"import {backend} as backend; backend.{hook}('dist')"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    (path,) = (folder.root / "dist").iterdir()
    return path


def test_copy_stays_out_of_hatchlings_sdist(described):
    described.write({"pyproject.toml": built_with("hatchling.build") + "[tool.ty]", "shop.py": ""})
    described.init("--compile")
    with tarfile.open(built(described, "hatchling.build", "build_sdist")) as sdist:
        assert {name.removeprefix("shop-1/") for name in sdist.getnames()} == {
            *(".gitignore", "PKG-INFO", "pyproject.toml"),
            *("shop.py", "typings/swarm_groups.pyi"),
        }


@pytest.mark.parametrize(
    ("module", "more"),
    [("shop/a/b.py", ""), ("shop.py", ""), ("shop/a.py", "[tool.setuptools.packages.find]")],
)
def test_setuptools_does_not_take_the_stubs_folder_for_a_package(described, module, more):
    settings = built_with("setuptools.build_meta") + f"[tool.ty]\n{more}"
    described.write({"pyproject.toml": settings, module: ""})
    described.init("--compile")
    with zipfile.ZipFile(built(described, "setuptools.build_meta", "build_wheel")) as wheel:
        assert [name for name in wheel.namelist() if ".dist-info" not in name] == [module]


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[tool.ruff]\nlint.select = ["N"]\nline-length = 100'},
        {"pyproject.toml": '[tool.ruff]\nselect = ["N"]\n[tool.ruff.pep8-naming]'},
        {"pyproject.toml": "[tool.ruff]", "ruff.toml": '[lint]\nextend-select = ["N805"]'},
        {"ruff.toml": "", ".ruff.toml": '[lint]\nselect = ["N8"]\nignore = ["N"]'},
        {"ruff.toml": 'extend = "base.toml"', "base.toml": '[lint]\nselect = ["N"]'},
    ],
)
def test_ruff_no_longer_asks_for_self(folder, example, files):
    def complains():
        command = TOOLS / "ruff", "check", "--no-cache", "--output-format=json", "shop.py"
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.stdout.startswith("["), done.stderr
        return '"N805"' in done.stdout

    folder.write({"pyproject.toml": PROJECT, "shop.py": example} | files)
    assert complains()
    folder.init()
    assert not complains()


def test_ruff_keeps_the_decorators_that_it_inherits(folder):
    base = '[lint]\nselect = ["ALL"]\npep8-naming.classmethod-decorators = ["a.b"]'
    folder.write({"pyproject.toml": '[tool.ruff]\nextend = "base.toml"', "base.toml": base})
    folder.init()
    naming = folder.toml()["tool"]["ruff"]["lint"]["pep8-naming"]
    assert naming == {"classmethod-decorators": ["a.b", *DECORATORS]}


@pytest.mark.parametrize("lint", ["", 'select = ["E", "NPY"]', 'select = ["N"]\nignore = ["N805"]'])
def test_ruff_without_such_a_rule_is_left_alone(folder, lint):
    folder.write({"pyproject.toml": PROJECT, "ruff.toml": f"[lint]\n{lint}"})
    folder.init()
    assert folder.read("ruff.toml") == f"[lint]\n{lint}"
