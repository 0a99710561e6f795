"""After an editable install with our backend, the project compiles as it is imported."""

import pytest

SARDINES = "from . import sea\ndef stock() -> list[sea.Sardine]:\n    return []\n"
MAIN = "from fishery.cli import main; main()"


@pytest.fixture
def installed(fishery, project, environment):
    fishery()
    made = environment()
    made.install("--editable", project.root)
    return made


def output(done):
    return done.stdout + done.stderr


@pytest.mark.parametrize("folder", ["src/fishery", "fishery"])
def test_each_backend_follows_an_edit(backend, folder, fishery, project, environment):
    fishery(backend, folder)
    if (backend, folder) == ("uv", "fishery"):
        with (project.root / "pyproject.toml").open("a") as settings:
            settings.write('[tool.uv.build-backend]\nmodule-root = ""\n')
    made = environment()
    made.install("--editable", project.root)
    assert output(project.run(made.bin / "fishery", cwd=made.bin)) == "Herring False\n"
    project.write({f"{folder}/shop.py": SARDINES})
    assert output(project.run(made.python, "-c", MAIN, cwd=made.bin)) == "Sardine False\n"


def test_the_usual_tools_get_compiled_code(installed, project):
    test = """
        from fishery import cli, shop
        def test_it():
            cli.main()
            assert shop.stock().who() == "Cod"
    """
    project.write({"tests/test_it.py": test, "src/fishery/__main__.py": MAIN})

    def shown(*arguments, **options):
        return output(project.run(installed.python, "-m", *arguments, **options))

    assert shown("fishery") == "Herring False\n"
    assert "AssertionError: assert 'Herring' == 'Cod'" in shown("pytest")
    commands = "break fishery/cli.py:5\ncontinue\nnext\n"
    stop = 'main()\n-> print(stock().who(), "mypy" in sys.modules)\n(Pdb) Herring False\n'
    assert f"src/fishery/cli.py(5){stop}" in shown("pdb", "-m", "fishery", input=commands)
    env = project.env | {"IPYTHONDIR": str(project.root.parent / "ipython")}
    assert "Herring False\n" in shown("IPython", "-c", MAIN, env=env)


def test_a_script_that_imports_the_project_is_compiled(installed, project):
    script = "import sys, helper\nfrom fishery.shop import stock\nprint(stock().who(), sys.argv)\n"
    helper = "from fishery import sea\nprint([sea.Fish()].who())\n"
    project.write({"scripts/report.py": script, "scripts/helper.py": helper})
    done = project.run(installed.python, "scripts/report.py", "-x")
    assert output(done) == "Fish\nHerring ['scripts/report.py', '-x']\n"


def test_another_script_in_the_projects_folder_starts_no_mypy(installed, project):
    project.write({"scripts/other.py": "import json\nprint(json.dumps('fishery'))\n"})
    env = project.env | {"MYPY_CACHE_DIR": "own"}
    assert output(project.run(installed.python, "scripts/other.py", env=env)) == '"fishery"\n'
    assert not (project.root / "own").exists()


def test_a_new_package_needs_no_new_install(installed, project):
    project.write({"src/market/__init__.py": "from fishery import shop\nprint(shop.stock().who())"})
    assert output(project.run(installed.python, "-c", "import market")) == "Herring\n"


def test_an_error_in_a_group_call_stops_only_the_import_of_its_module(installed, project):
    project.write({"src/fishery/bad.py": "from . import shop\nshop.stock().who(1)\n"})
    done = project.run(installed.python, "-c", f"{MAIN}; import fishery.bad")
    assert done.stdout == "Herring False\n"
    assert done.stderr.splitlines()[-2:] == [
        "ImportError: fishery.bad cannot be compiled:",
        'src/fishery/bad.py:2: error: Argument 1 to "who" of "Fish" has incompatible type "int"; '
        'expected "str"  [arg-type]',
    ]


def test_a_python_that_does_not_import_the_project_loads_no_compiler(installed, project):
    code = "import json, sys; print(*sorted(n for n in sys.modules if n.startswith('swarm')))"
    loaded = output(project.run(installed.python, "-c", code))
    assert loaded == "swarm_types_tools swarm_types_tools.gate swarm_types_tools.startup\n"


def test_a_project_that_python_imports_as_it_starts(installed, project):
    project.write({"src/sitecustomize.py": "import fishery.shop\n"})
    assert output(project.run(installed.bin / "fishery")) == "Herring False\n"


def test_an_environment_without_mypy_is_told_what_to_do(fishery, project, environment):
    fishery()
    made = environment(borrows=lambda name: not name.startswith("mypy"))
    made.install("--no-deps", "--editable", project.root)
    assert project.run(made.bin / "fishery").stderr.splitlines()[-1] == (
        "ImportError: fishery is installed for editing, and needs mypy to be compiled; add "
        '"swarm-types[mypy]" to the development dependencies, or install the project compiled, '
        "as with: uv sync --no-editable"
    )
